package btp

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// The operator writes no status for a spec that needs no call to BTP, so an instance's
// conditions can stay behind its generation for good. The hash in its status tells.

// hashedSpec is the JSON that the operator hashes. The order of the fields is that of
// ServiceInstanceSpec in https://github.com/SAP/sap-btp-service-operator/tree/main/api/v1.
type hashedSpec struct {
	Offering       string                     `json:"serviceOfferingName"`
	Plan           string                     `json:"servicePlanName"`
	DataCenter     string                     `json:"dataCenter,omitempty"`
	PlanID         string                     `json:"servicePlanID,omitempty"`
	ExternalName   string                     `json:"externalName,omitempty"`
	Shared         bool                       `json:"shared"`
	Parameters     v1beta1.JSON               `json:"parameters,omitzero"`
	ParametersFrom []v1beta1.ParametersSource `json:"parametersFrom,omitempty"`
	Watch          *bool                      `json:"watchParametersFromChanges,omitempty"`
	CustomTags     []string                   `json:"customTags,omitempty"`
	UserInfo       *struct {
		Username string              `json:"username,omitempty"`
		UID      string              `json:"uid,omitempty"`
		Groups   []string            `json:"groups,omitempty"`
		Extra    map[string][]string `json:"extra,omitempty"`
	} `json:"userInfo,omitempty"`
	Credentials string `json:"btpAccessCredentialsSecret,omitempty"`
}

// specWasSent reports whether an instance's spec is the one that the operator last sent to BTP.
func specWasSent(live *structpb.Struct) bool {
	sent := wire.String(live, "status", "hashedSpec")
	if sent == "" {
		return false
	}
	spec := wire.Read[hashedSpec](wire.Struct(live, "spec"))
	spec.Shared = false
	text, err := json.Marshal(spec)
	sum := sha256.Sum256(text)
	return err == nil && hex.EncodeToString(sum[:]) == sent
}

// catchUp gives an instance's conditions what the operator would write if it looked again.
func (s *status) catchUp() {
	if !specWasSent(s.live) || wire.Get(s.live, "status", "forceReconcile").GetBoolValue() {
		return
	}
	s.refused = kube.Annotation(s.live, stored.AnnotationUpdateFailed) == wire.String(s.live, "status", "hashedSpec")
	if !s.refused && (s.last.Reason == reasonThrottled || s.failedOnParameters() && !watchesParameters(s.live)) {
		s.last = kube.Condition{Status: "True"}
	}
	s.last.Current, s.ready.Current = true, true
}

// parameterFaults are the operator's words for a parametersFrom that it cannot read.
var parameterFaults = []string{`ecrets "`, `Secret "`, "duplicate entry for parameter", "unmarshal parameters", "is marked for deletion"}

// failedOnParameters reports whether an update failed before it was sent.
func (s status) failedOnParameters() bool {
	fromBroker := strings.Contains(s.last.Message, "update failed:")
	return s.last.Reason == reasonUpdateFailed && !fromBroker && slices.ContainsFunc(parameterFaults, func(words string) bool { return strings.Contains(s.last.Message, words) })
}

// updateWasSent reports whether BTP itself has failed an instance's update, which the operator never repeats.
func (s status) updateWasSent() bool {
	return s.ref.Kind == InstanceKind.Kind && s.last.Reason == reasonUpdateFailed && (s.refused || !s.failedOnParameters()) && wire.String(s.live, "status", "operationURL") == ""
}

func watchesParameters(live *structpb.Struct) bool {
	return wire.Get(live, "spec", "watchParametersFromChanges").GetBoolValue()
}
