package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const operatorAPI = "/apis/services.cloud.sap.com/v1"

// planeWithOneInstance returns the kubeconfig of an API server that has only the operator's
// kinds, and one instance. Its user may list that only in the namespace shop, if limited is set.
func planeWithOneInstance(t *testing.T, limited bool) (kubeconfig string) {
	const instances = `{"apiVersion": "services.cloud.sap.com/v1", "kind": "ServiceInstanceList", "items": [{
		"metadata": {"namespace": "shop", "name": "db", "annotations": {"kyma.fn.crossplane.io/entry": "instance-db"},
			"ownerReferences": [{"apiVersion": "example.org/v1", "kind": "App", "name": "app", "uid": "1", "controller": true}]},
		"spec": {"serviceOfferingName": "hana-cloud", "servicePlanName": "hana"},
		"status": {"instanceID": "id", "conditions": [{"type": "Ready", "status": "True"}, {"type": "Succeeded", "status": "True"}]}}]}`
	answers := map[string]string{
		operatorAPI:                       `{"kind": "APIResourceList", "resources": [{"name": "serviceinstances", "kind": "ServiceInstance", "namespaced": true}]}`,
		operatorAPI + "/serviceinstances": instances,
		operatorAPI + "/namespaces/shop/serviceinstances": instances,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch answer, known := answers[r.URL.Path]; {
		case !known:
			w.WriteHeader(http.StatusNotFound)
		case limited && r.URL.Path == operatorAPI+"/serviceinstances":
			http.Error(w, "no rights", http.StatusForbidden)
		default:
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, answer) // The command reports an answer that is cut short.
		}
	}))
	t.Cleanup(server.Close)
	return file(t, "kubeconfig", "{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: '"+server.URL+"'}}]}")
}

func TestGet(t *testing.T) {
	const (
		table = "OWNER         ENTRY        KIND      CLUSTER        NAMESPACE  NAME  OFFERING    PLAN  INSTANCE-ID  POLICY  PROTECTION  STATE\n" +
			"App/shop/app  instance-db  instance  control-plane  shop       db    hana-cloud  hana  id           Delete  -           Ready\n"
		note = "cannot list ServiceInstance.services.cloud.sap.com outside the namespace shop (forbidden): rows may be missing\n"
	)
	for name, tc := range map[string]struct {
		limited bool
		args    []string
		want    result
	}{
		"Table":    {want: result{out: table}},
		"Filtered": {args: []string{"-n", "shop", "--cluster", "control-plane"}, want: result{out: table}},
		"Nothing":  {args: []string{"--namespace", "jobs"}, want: result{err: "Found no instance, binding or mapping in the namespace jobs.\n"}},
		"NothingAsJSON": {
			args: []string{"-o", "json", "--cluster", "prod"},
			want: result{out: "[]\n", err: "Found no instance, binding or mapping in the cluster prod.\n"},
		},
		"UnknownFormat":    {args: []string{"-o", "yaml"}, want: result{code: exitError, err: `--output must be one of "table","json" but got "yaml"` + "\n"}},
		"LimitedNamespace": {limited: true, args: []string{"-n", "shop"}, want: result{out: table, err: note}},
		"LimitedAndNothing": {
			limited: true, args: []string{"-n", "shop", "--cluster", "prod"},
			want: result{err: note + "Found no instance, binding or mapping in the namespace shop in the cluster prod, in what could be read.\n"},
		},
		"Forbidden": {limited: true, want: result{
			code: exitError,
			err:  "cannot list ServiceInstance.services.cloud.sap.com: no rights. Rows would be missing: ask for that right, or set --namespace to see what your rights allow\n",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			got := kymafn(t, "", slices.Concat([]string{"get", "--kubeconfig", planeWithOneInstance(t, tc.limited)}, tc.args)...)
			if diff := cmp.Diff(tc.want, got, cmp.AllowUnexported(result{})); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}
