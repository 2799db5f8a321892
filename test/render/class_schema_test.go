package render

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAClassTakesDeletionProtection(t *testing.T) {
	var classes []document
	for name, value := range map[string]string{"boolean": "true", "expression": "'${{ parameters.protected }}'"} {
		classes = append(classes, parseDocument(t, `
apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: ClusterInstanceClass
metadata: {name: `+name+`}
spec: {provisioner: {services: {publish: {binding: db}, deletionProtection: `+value+`}}}`))
	}
	got := cliFaults(t, "../../configuration/clusterinstanceclasses/definition.yaml", classes)
	if diff := cmp.Diff(map[string]string{"boolean": "", "expression": ""}, got); diff != "" {
		t.Errorf("faults: -want, +got:\n%s", diff)
	}
}
