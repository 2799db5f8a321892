package model

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A sabotage spoils a response: its condition, or the resources that it desires.
type sabotage func(req *fnv1.RunFunctionRequest, condition *fnv1.Condition, desired map[string]sim.Object)

const patience = 1500

// A rule that can never fail would pass for one that the function keeps.
func TestRulesNoticeSabotage(t *testing.T) {
	for kind, spoil := range map[string]sabotage{
		"deletes what is named":                 dropWhile("InputNotFound", "instance-"),
		"replaces silently":                     dropWhile("ImmutableFieldChanged", "instance-"),
		"deletes before the successor is ready": replaceAtOnce,
		"deletes out of order":                  dropUsages,
		"deletes an orphan":                     setEverywhere("ServiceInstance", "metadata.ownerReferences", nil),
		"deletes a shared mapping":              setEverywhere("InstanceMapping", "spec.deletionPolicy", "Delete"),
		"leaks a credential":                    setEverywhere("Secret", "kind", "ConfigMap"),
		"teardown leaves a resource":            setEverywhere("Object", "spec.deletionPolicy", "Orphan"),
		"waits without a cause":                 neverAvailable,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			honest := function(t)
			f := sabotaged(honest, spoil)
			for seed := range uint64(patience) {
				q := generate(seed)
				// Few sequences share a mapping, and to play all the others takes long.
				if kind == "deletes a shared mapping" && !slices.ContainsFunc(q.scenes, secondXRMaps) {
					continue
				}
				if failed := newPlay(q, f).run(); failed != nil && failed.kind == kind && newPlay(q, honest).run() == nil {
					return
				}
			}
			t.Errorf("none of %d sequences notices it", patience)
		})
	}
}

func TestRulesOfProtectionNoticeSabotage(t *testing.T) {
	for kind, spoil := range map[string]sabotage{
		"deletes a protected instance":    armAndDrop,
		"makes a protected instance anew": setEverywhere("Object", "spec.forProvider.manifest.metadata.uid", nil),
		"lets a protected XR be deleted":  dropUsages,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := sabotaged(function(t), spoil)
			for seed := range uint64(patience) {
				if failed := newPlay(generateProtected(seed), f).run(); failed != nil && failed.kind == kind {
					return
				}
			}
			t.Errorf("none of %d sequences notices it", patience)
		})
	}
}

func armAndDrop(req *fnv1.RunFunctionRequest, condition *fnv1.Condition, desired map[string]sim.Object) {
	setEverywhere("Object", "spec.deletionPolicy", "Delete")(req, condition, desired)
	dropWhile("DeletionProtected", "instance-")(req, condition, desired)
}

func secondXRMaps(s scene) bool {
	return slices.ContainsFunc(s.apps[1].entries, func(e entry) bool { return e.kind == mapping })
}

func sabotaged(f sim.Function, spoil sabotage) sim.Function {
	return func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		rsp, err := f(ctx, req)
		if err != nil || sim.Fatal(rsp) != "" {
			return rsp, err
		}
		desired := map[string]sim.Object{}
		for name, r := range rsp.GetDesired().GetResources() {
			desired[name] = r.GetResource().AsMap()
		}
		spoil(req, rsp.GetConditions()[0], desired)
		spoilt := map[string]*fnv1.Resource{}
		for name, o := range desired {
			spoilt[name] = &fnv1.Resource{Resource: o.Struct(), Ready: rsp.GetDesired().GetResources()[name].GetReady()}
		}
		rsp.Desired = &fnv1.State{Composite: rsp.GetDesired().GetComposite(), Resources: spoilt}
		return rsp, nil
	}
}

// dropWhile drops the observed resources whose name has the prefix, Usages
// included, for as long as the XR has that reason.
func dropWhile(reason, prefix string) sabotage {
	return func(req *fnv1.RunFunctionRequest, condition *fnv1.Condition, desired map[string]sim.Object) {
		maps.DeleteFunc(desired, func(name string, _ sim.Object) bool {
			return condition.GetReason() == reason && strings.HasPrefix(name, prefix) && req.GetObserved().GetResources()[name] != nil
		})
	}
}

func setEverywhere(kind, path string, v any) sabotage {
	return func(_ *fnv1.RunFunctionRequest, _ *fnv1.Condition, desired map[string]sim.Object) {
		for _, o := range desired {
			if o["kind"] == kind {
				o.Set(path, v)
			}
		}
	}
}

func replaceAtOnce(req *fnv1.RunFunctionRequest, _ *fnv1.Condition, desired map[string]sim.Object) {
	observed := req.GetObserved().GetResources()
	for name, o := range desired {
		if o["kind"] == "InstanceMapping" && observed[name] == nil {
			maps.DeleteFunc(desired, func(name string, o sim.Object) bool { return o["kind"] == "InstanceMapping" && observed[name] != nil })
		}
	}
}

func dropUsages(_ *fnv1.RunFunctionRequest, _ *fnv1.Condition, desired map[string]sim.Object) {
	maps.DeleteFunc(desired, func(_ string, o sim.Object) bool { return strings.HasSuffix(o.Text("kind"), "Usage") })
}

func neverAvailable(_ *fnv1.RunFunctionRequest, condition *fnv1.Condition, _ map[string]sim.Object) {
	condition.Reason = "Waiting"
}
