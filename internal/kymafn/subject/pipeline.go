package subject

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// The annotations by which crossplane render reaches a function that is running.
const (
	annotationRuntime = "render.crossplane.io/runtime"
	annotationTarget  = "render.crossplane.io/runtime-development-target"
	defaultTarget     = "localhost:9443"
)

// A Step is one of a pipeline.
type Step struct {
	Name string
	// Written is the step in its Composition, and Input its input, which may have no Object.
	Written, Input source.Document
	// Other calls another function. It is nil for a step of this one.
	Other sim.Function
	// Required is what is fetched before the first call.
	Required map[string]*fnv1.ResourceSelector
	// Credentials has the Secrets that the step is given, by name.
	Credentials map[string]kube.Ref
}

// A writtenStep mirrors Crossplane's PipelineStep.
type writtenStep struct {
	Step        string   `json:"step"`
	FunctionRef kube.Ref `json:"functionRef"`
	Credentials []struct {
		Name      string   `json:"name"`
		SecretRef kube.Ref `json:"secretRef"`
	} `json:"credentials"`
	Requirements struct {
		RequiredResources []struct {
			kube.Ref        `json:",inline"`
			RequirementName string            `json:"requirementName"`
			MatchLabels     map[string]string `json:"matchLabels"`
		} `json:"requiredResources"`
	} `json:"requirements"`
}

// Functions reaches the functions of other steps. It is safe for concurrent use.
type Functions struct {
	Documents []source.Document
	// Annotations override those of all Documents.
	Annotations map[string]string
	// Timeout bounds each call.
	Timeout time.Duration

	mutex       sync.Mutex
	connections map[string]*grpc.ClientConn
}

// Close ends the connections.
func (f *Functions) Close() {
	for _, c := range f.connections {
		_ = c.Close() // Nothing is under way.
	}
}

// Pipeline returns the steps of a Composition or of one of its revisions.
func (f *Functions) Pipeline(composition source.Document) ([]Step, error) {
	var steps []Step
	for i, o := range composition.List("spec.pipeline") {
		d, written := composition.Within(fmt.Sprintf("spec.pipeline[%d]", i)), wire.Read[writtenStep](o.Struct())
		step := Step{Name: written.Step, Written: d, Input: d.Within("input"), Required: written.required(), Credentials: map[string]kube.Ref{}}
		for _, c := range written.Credentials {
			if c.SecretRef.Name != "" {
				step.Credentials[c.Name] = kube.SecretRef(c.SecretRef.Namespace, c.SecretRef.Name)
			}
		}
		// The name counts too, so that a typo in the input's type is reported as one.
		if !isOurs(cmp.Or(step.Input.Text("apiVersion"), composition.Text("spec.compositeTypeRef.apiVersion"))) && !strings.HasSuffix(written.FunctionRef.Name, "function-kyma") {
			var err error
			if step.Other, err = f.reach(written.FunctionRef.Name); err != nil {
				return nil, d.At("functionRef").Errorf("cannot run the step %q: %w", step.Name, err)
			}
		}
		steps = append(steps, step)
	}
	if steps == nil {
		return nil, composition.At("spec.pipeline").Errorf("the Composition has no steps: list them in spec.pipeline")
	}
	return steps, nil
}

func isOurs(apiVersion string) bool { return strings.HasPrefix(apiVersion, v1alpha1.Group+"/") }

func (s writtenStep) required() map[string]*fnv1.ResourceSelector {
	all := map[string]*fnv1.ResourceSelector{}
	for _, r := range s.Requirements.RequiredResources {
		selector := &fnv1.ResourceSelector{ApiVersion: r.APIVersion, Kind: r.Kind, Namespace: &r.Namespace}
		selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: r.MatchLabels}}
		if r.Name != "" {
			selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: r.Name}
		}
		all[r.RequirementName] = selector
	}
	return all
}

func (f *Functions) reach(name string) (sim.Function, error) {
	target, err := f.targetOf(name)
	if err != nil {
		return nil, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.connections == nil {
		f.connections = map[string]*grpc.ClientConn{}
	}
	if f.connections[target] == nil {
		connection, err := grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()))
		if err != nil {
			return nil, fmt.Errorf("cannot use the address %q of %s: %w", target, name, err)
		}
		f.connections[target] = connection
	}
	client := fnv1.NewFunctionRunnerServiceClient(f.connections[target])
	return func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		ctx, cancel := context.WithTimeout(ctx, f.Timeout)
		defer cancel()
		rsp, err := client.RunFunction(ctx, req)
		if err != nil {
			return nil, fmt.Errorf("cannot call %s at %s (%s): see that it runs there, with --insecure", name, target, status.Convert(err).Message())
		}
		return rsp, nil
	}, nil
}

func (f *Functions) targetOf(name string) (string, error) {
	const advice = "start it with --insecure, and give it the annotation " + annotationTarget + " with its address"
	for _, d := range f.Documents {
		if d.Ref().Name != name {
			continue
		}
		annotations := map[string]string{}
		maps.Copy(annotations, wire.Read[map[string]string](d.Map("metadata.annotations").Struct()))
		maps.Copy(annotations, f.Annotations)
		if annotations[annotationTarget] == "" && annotations[annotationRuntime] != "Development" {
			return "", fmt.Errorf("the Function %s at %s has no address, and kymafn starts no container: %s", name, d.At(""), advice)
		}
		return cmp.Or(annotations[annotationTarget], defaultTarget), nil
	}
	return "", fmt.Errorf("no file has the Function %q: add a file with it to the arguments, %s", name, advice)
}
