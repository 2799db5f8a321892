package reply

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// What a desired resource weighs once it comes back in a request, in bytes. Its
// manifest is repeated in managedFields and in an Object's status, and controllers
// add conditions and metadata of their own.
const (
	repeats        = 3
	objectOverhead = 3584
	otherOverhead  = 768

	// These are for resources that are not declared yet.
	typicalResource = 8 << 10
	typicalUsage    = 3328
)

// checkSize adds a fault if Crossplane would refuse the response, or if the server
// would refuse the requests that follow from it. That would be for good: the function
// is not called again, so no edit could remove a resource. An XR that does not grow
// is let through, as its request has just arrived.
func checkSize(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse, p *plan.Plan, grows bool, maxRequest int) {
	size, observed := measure(rsp.GetContext())+measure(rsp.GetDesired().GetComposite().GetResource()), 0
	for _, r := range rsp.GetDesired().GetResources() {
		own, overhead := measure(r.GetResource()), otherOverhead
		if object.Is(kube.RefOf(r.GetResource())) {
			overhead = objectOverhead
		}
		size, observed = size+own, observed+repeats*own+overhead
	}
	// The quick measure is an upper bound, and the exact one is slow.
	if size > plan.MaxResponse {
		size = proto.Size(rsp)
	}

	const advice = "or spread the entries over several composite resources"
	if size > plan.MaxResponse {
		p.Faults.Add(field.NewPath("input"), "the response would have %d KiB, and Crossplane accepts %d: use smaller parameters, %s", size>>10, plan.MaxResponse>>10, advice)
		return
	}
	if !grows {
		return
	}
	request := measure(req.GetInput()) + max(observed, p.Outlook.Resources*typicalResource+p.Outlook.Usages*typicalUsage)
	if request > maxRequest {
		p.Faults.Add(field.NewPath("input"), "once all is created, a request would have about %d KiB, and the function accepts %d: use fewer dependencies or smaller parameters, %s", request>>10, maxRequest>>10, advice)
	}
}

func measure(s *structpb.Struct) int {
	_, size := wire.Measure(structpb.NewStructValue(s))
	return size
}
