package fake

import "strings"

// Canary is part of every secret credential value, so a leak can be searched for.
const Canary = "canary-7f3a9c51e2"

const (
	offeringHANACloud = "hana-cloud"
	offeringContainer = "hana"
	planAdminAPI      = "admin-api-access"
	planReference     = "reference-instance"
	subaccountID      = "5ab0acc0-0000-4000-8000-000000000001"
)

// catalog has the plans of each offering.
var catalog = map[string][]string{
	offeringHANACloud:      {"hana", "hana-free", planAdminAPI},
	offeringContainer:      {"hdi-shared", "schema"},
	"xsuaa":                {"application", "broker", "apiaccess", planReference},
	"destination":          {"lite"},
	"connectivity":         {"lite", "connectivity_proxy"},
	"cloud-logging":        {"dev", "standard", "large"},
	"enterprise-messaging": {"default"},
	"html5-apps-repo":      {"app-host", "app-runtime"},
	"objectstore":          {"standard", planReference},
	"postgresql-db":        {"free", "standard", "premium"},
	"service-manager":      {"subaccount-admin", "subaccount-audit", "container"},
}

// credentials have the shape of the offering's, and differ for each binding.
func (b *BTP) credentials(in *instance, bindingID string) map[string]any {
	uaa := map[string]any{
		"url":          b.url,
		"clientid":     clientID(bindingID),
		"clientsecret": secretValue("clientsecret", bindingID),
	}
	switch {
	case in.plan == planAdminAPI:
		return map[string]any{"baseurl": strings.TrimPrefix(b.url, "https://"), "uaa": uaa}
	case in.offering == offeringHANACloud:
		return map[string]any{"host": in.id + ".hana.example.org", "port": "443", "uaa": uaa}
	case in.offering == offeringContainer:
		host := in.databaseID + ".hana.example.org"
		return map[string]any{
			"database_id":  in.databaseID,
			"host":         host,
			"port":         "443",
			"url":          "jdbc:sap://" + host + ":443?encrypt=true",
			"schema":       "SCHEMA_" + in.id[:8],
			"user":         "RT_" + bindingID[:8],
			"password":     secretValue("password", bindingID),
			"hdi_user":     "DT_" + bindingID[:8],
			"hdi_password": secretValue("hdi-password", bindingID),
			"certificate":  "-----BEGIN CERTIFICATE-----\nc3RhbmQtaW4=\n-----END CERTIFICATE-----\n",
		}
	default:
		return map[string]any{
			"url":          "https://" + in.offering + ".example.org",
			"port":         443,
			"clientid":     uaa["clientid"],
			"clientsecret": uaa["clientsecret"],
			"username":     "user-" + bindingID[:8],
			"password":     secretValue("password", bindingID),
			"uaa":          uaa,
		}
	}
}

func clientID(bindingID string) string { return "sb-" + bindingID }

func secretValue(purpose, bindingID string) string {
	return purpose + "-" + Canary + "-" + bindingID
}
