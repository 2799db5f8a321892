package controlplane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const compositionAPI = "apiextensions.crossplane.io/v1"

// checkRevision checks that a new XR would get a Composition as it is now. An XR
// uses the latest CompositionRevision, which Crossplane makes a moment later.
func (c *Cluster) checkRevision(ctx context.Context, name string) error {
	composition, revisions := &unstructured.Unstructured{}, &unstructured.UnstructuredList{}
	composition.SetAPIVersion(compositionAPI)
	composition.SetKind("Composition")
	revisions.SetAPIVersion(compositionAPI)
	revisions.SetKind("CompositionRevisionList")
	if err := errors.Join(
		c.Client.Get(ctx, client.ObjectKey{Name: name}, composition),
		c.Client.List(ctx, revisions, client.MatchingLabels{"crossplane.io/composition-name": name}),
	); err != nil {
		return err
	}
	if len(revisions.Items) == 0 {
		return errors.New("there is none")
	}

	latest := slices.MaxFunc(revisions.Items, func(a, b unstructured.Unstructured) int { return cmp.Compare(revisionNumber(a), revisionNumber(b)) })
	unstructured.RemoveNestedField(latest.Object, "spec", "revision")
	if !reflect.DeepEqual(latest.Object["spec"], composition.Object["spec"]) {
		return fmt.Errorf("the latest, %s, has another spec", latest.GetName())
	}
	// Crossplane reads revisions from a cache, which lags behind the API server. It
	// has this one once it has checked its pipeline.
	conditions, _, _ := unstructured.NestedSlice(latest.Object, "status", "conditions")
	for _, item := range conditions {
		if condition, _ := item.(map[string]any); condition["type"] == "ValidPipeline" && condition["observedGeneration"] == latest.GetGeneration() {
			return nil
		}
	}
	return fmt.Errorf("the pipeline of %s is not checked yet", latest.GetName())
}

func revisionNumber(revision unstructured.Unstructured) int64 {
	number, _, _ := unstructured.NestedInt64(revision.Object, "spec", "revision")
	return number
}
