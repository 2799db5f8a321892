package standin

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func wantError(t *testing.T, reason string, err error, part string) {
	t.Helper()
	if (err == nil) != (part == "") || (err != nil && !strings.Contains(err.Error(), part)) {
		t.Fatalf("%s: got error %v, want %q", reason, err, part)
	}
}

func TestLayOut(t *testing.T) {
	si := &serviceInstance{Spec: instanceSpec{Offering: "xsuaa", Plan: "broker"}, Status: operatorStatus{InstanceID: "id"}}
	si.Spec.ExternalName = "auth"
	credentials := map[string]any{"password": "007", "uaa": map[string]any{"url": "u"}}

	const added = `"metaDataProperties":[{"name":"instance_guid","format":"text"},{"name":"instance_name","format":"text"},` +
		`{"name":"label","format":"text"},{"name":"plan","format":"text"},{"name":"type","format":"text"}]}`
	withInfo := func(data map[string]string) map[string]string {
		maps.Copy(data, map[string]string{"instance_guid": "id", "instance_name": "auth", "label": "xsuaa", "plan": "broker", "type": "xsuaa"})
		return data
	}
	flat := withInfo(map[string]string{
		"password": "007", "uaa": `{"url":"u"}`,
		".metadata": `{"credentialProperties":[{"name":"password","format":"text"},{"name":"uaa","format":"json"}],` + added,
	})

	for name, tc := range map[string]struct {
		spec    bindingSpec
		want    map[string]string
		wantErr string
	}{
		"Default": {want: flat},
		"SecretKey": {spec: bindingSpec{SecretKey: new("all")}, want: withInfo(map[string]string{
			"all":       `{"password":"007","uaa":{"url":"u"}}`,
			".metadata": `{"credentialProperties":[{"name":"all","container":true,"format":"json"}],` + added,
		})},
		"SecretRootKey": {spec: bindingSpec{SecretRootKey: new("root")}, want: map[string]string{
			"root": `{"instance_guid":"id","instance_name":"auth","label":"xsuaa","password":"007","plan":"broker","type":"xsuaa","uaa":"{\"url\":\"u\"}"}`,
		}},
		"Template": {
			spec: bindingSpec{SecretTemplate: "stringData:\n  PASSWORD: {{ quote .credentials.password }}\n  PLAN: {{ .instance.plan }}"},
			want: map[string]string{"PASSWORD": "007", "PLAN": "broker"},
		},
		"TemplateWithoutData":  {spec: bindingSpec{SecretTemplate: "metadata: {labels: {a: b}}"}, want: flat},
		"TemplateOfMissingKey": {spec: bindingSpec{SecretTemplate: "{{ .credentials.token }}"}, wantErr: `no entry for key "token"`},
	} {
		t.Run(name, func(t *testing.T) {
			secret, err := layOut(&serviceBinding{Spec: tc.spec}, si, credentials)
			wantError(t, "layOut", err, tc.wantErr)
			if err != nil {
				return
			}
			got := map[string]string{}
			for key, value := range secret.Data {
				got[key] = string(value)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("layOut(): -want, +got:\n%s", diff)
			}
		})
	}
}
