package hana

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/reason"
)

type secretText = map[string]string

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func secretData(text secretText) credentials.Data {
	data := credentials.Data{}
	for key, value := range text {
		data[key] = []byte(value)
	}
	return data
}

// adminLayouts returns the same credentials in each known layout.
func adminLayouts(clientSecret string) map[string]secretText {
	const host, url, id = "api.example.org", "https://uaa.example.org", "client"
	uaa := secretText{"url": url, "clientid": id, "clientsecret": clientSecret, "tenantid": "t"}
	whole := asJSON(map[string]any{"baseurl": host, "uaa": uaa})
	flat := secretText{"baseurl": host, "uaa": asJSON(uaa), "plan": "admin-api-access"}
	return map[string]secretText{
		"Default":       flat,
		"SecretKey":     {"credentials": whole, ".metadata": `{"credentialProperties":[]}`, "tags": `["hana"]`},
		"SecretRootKey": {"all": asJSON(flat)},
		"Lifted":        {"baseurl": host, "url": url, "clientid": id, "clientsecret": clientSecret},
		"Dotted":        {"baseurl": host, "uaa.url": url, "uaa.clientid": id, "uaa.clientsecret": clientSecret},
		"Underscored":   {"baseurl": host, "uaa_url": url, "uaa_clientid": id, "uaa_clientsecret": clientSecret},
		"Raw":           {"__raw": whole, "baseurl": host},
		"URLWithScheme": {"url": "https://" + host + "/\n", "uaa": asJSON(uaa)},
		"FromAnEditor":  {"credentials.json": "\ufeff" + whole + "\r\n"},
	}
}

func wantAdmin(t *testing.T, layout string, text secretText, clientSecret string) {
	t.Helper()
	want := `{"baseurl":"api.example.org","uaa":{"url":"https://uaa.example.org","clientid":"client","clientsecret":` + asJSON(clientSecret) + `}}`
	got, problem := AdminCredentials(secretData(text), "")
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s: %v: -want, +got:\n%s", layout, problem, diff)
	}
}

func TestAdminCredentialsInEveryLayout(t *testing.T) {
	const clientSecret = `a$b="c\d`
	for layout, text := range adminLayouts(clientSecret) {
		wantAdmin(t, layout, text, clientSecret)
	}
}

func TestAdminCredentialsIncomplete(t *testing.T) {
	cases := map[string]struct {
		text      secretText
		key, want string
	}{
		"Empty":       {want: "lacks baseurl, uaa.url, uaa.clientid, uaa.clientsecret; it has no keys"},
		"NoSuchKey":   {text: secretText{"a": "b"}, key: "c", want: `has no key "c", only the keys a`},
		"OtherKey":    {text: adminLayouts("s")["SecretKey"], key: "tags", want: "lacks baseurl"},
		"OnlyUAAsURL": {text: secretText{"url": "u", "clientid": "i", "clientsecret": "s"}, want: "lacks baseurl;"},
		"Certificate": {text: secretText{"baseurl": "h", "uaa": `{"url": "u", "clientid": "i", "certificate": "c"}`}, want: "cannot use a certificate"},
		"BrokenJSON":  {text: secretText{"baseurl": "h", "uaa": `{"url": "u", "clientid"`}, want: "lacks uaa.url"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, problem := AdminCredentials(secretData(tc.text), tc.key)
			if got != nil || problem.Reason != reason.AdminCredentialsIncomplete || !strings.Contains(problem.Message, tc.want) {
				t.Errorf("want only a problem with %q, got %s and %v", tc.want, got, problem)
			}
		})
	}
}

// FuzzAdminCredentials puts any value under any key of each layout, and also
// uses it as the client secret.
func FuzzAdminCredentials(f *testing.F) {
	const canary = "canary-value"
	for _, text := range adminLayouts(canary) {
		for key, value := range text {
			f.Add(key, value, false)
			f.Add(key, value[:len(value)/2], true)
		}
	}
	f.Fuzz(func(t *testing.T, key, value string, onlyThatKey bool) {
		if secret := strings.TrimSpace(string([]rune(value))); secret != "" {
			for layout, text := range adminLayouts(secret) {
				wantAdmin(t, layout, text, secret)
			}
		}

		for layout, text := range adminLayouts(canary) {
			text[key] = value
			got, problem := AdminCredentials(secretData(text), map[bool]string{true: key}[onlyThatKey])
			if problem != nil {
				if got != nil || strings.Contains(problem.Message, canary) && !strings.Contains(key, canary) {
					t.Errorf("%s: a value came with the problem %v", layout, problem)
				}
				continue
			}
			var a admin
			if err := json.Unmarshal(got, &a); err != nil || a.missing() != nil {
				t.Errorf("%s: provider-hana cannot use %s: %v", layout, got, err)
			}
		}
	})
}
