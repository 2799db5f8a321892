package hana

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// admin is the JSON that provider-hana reads from one key of one Secret.
type admin struct {
	BaseURL string `json:"baseurl"`
	UAA     struct {
		URL          string `json:"url"`
		ClientID     string `json:"clientid"`
		ClientSecret string `json:"clientsecret"`
	} `json:"uaa"`

	hasCertificate bool
}

// AdminCredentials finds the admin API's credentials in a Secret of any known
// layout, and returns them as provider-hana wants them. If key is set, only
// that key is searched.
func AdminCredentials(data credentials.Data, key string) ([]byte, *reason.Problem) {
	layouts := []credentials.Data{data}
	keys := data.Keys()
	if key != "" {
		if data[key] == nil {
			return nil, reason.Problemf(reason.AdminCredentialsIncomplete, "the admin Secret has no key %q, only %s: correct the key, or leave it out", key, data.Describe())
		}
		layouts, keys = []credentials.Data{nil}, []string{key}
	}
	// secretKey, secretRootKey and provider-btp's __raw pack all into one key.
	for _, k := range keys {
		if packed := credentials.Fields(data[k]); packed != nil {
			layouts = append(layouts, packed)
		}
	}

	best := adminIn(layouts[0])
	for _, layout := range layouts[1:] {
		if a := adminIn(layout); len(a.missing()) < len(best.missing()) {
			best = a
		}
	}
	missing := best.missing()
	if missing == nil {
		encoded, _ := json.Marshal(best) // Strings always encode.
		return encoded, nil
	}
	advice := "Bind an instance of the plan admin-api-access that has technicalUser: true"
	if best.hasCertificate {
		advice = "provider-hana cannot use a certificate: create the binding with a client secret"
	}
	return nil, reason.Problemf(reason.AdminCredentialsIncomplete, "the admin Secret lacks %s; it has %s. %s", strings.Join(missing, ", "), data.Describe(), advice)
}

func adminIn(data credentials.Data) admin {
	uaa := credentials.Fields(data["uaa"])
	// provider-btp lifts the fields of uaa to the top, or joins their names.
	get := func(name string) string {
		text := func(value []byte) string { return strings.TrimSpace(string(value)) }
		if uaa != nil {
			return text(uaa[name])
		}
		return cmp.Or(text(data["uaa."+name]), text(data["uaa_"+name]), text(data[name]))
	}
	var a admin
	a.UAA.URL, a.UAA.ClientID, a.UAA.ClientSecret = get("url"), get("clientid"), get("clientsecret")
	a.hasCertificate = get("certificate") != ""

	// One SAP guide calls it url, but a flattened url is the UAA's.
	base := strings.TrimSpace(string(data["baseurl"]))
	if url := strings.TrimSpace(string(data["url"])); base == "" && url != a.UAA.URL {
		base = url
	}
	if _, host, ok := strings.Cut(base, "://"); ok {
		base = host
	}
	a.BaseURL = strings.TrimRight(base, "/")
	return a
}

func (a admin) missing() []string {
	var names []string
	for _, f := range []struct{ name, value string }{
		{"baseurl", a.BaseURL}, {"uaa.url", a.UAA.URL}, {"uaa.clientid", a.UAA.ClientID}, {"uaa.clientsecret", a.UAA.ClientSecret},
	} {
		if f.value == "" {
			names = append(names, f.name)
		}
	}
	return names
}
