package fake

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Canary is part of every secret credential value, so a leak can be searched for.
const Canary = "canary-7f3a9c51e2"

const (
	offeringHANACloud = "hana-cloud"
	offeringContainer = "hana"
	offeringAuditLog  = "auditlog"
	offeringRegistry  = "saas-registry"
	offeringManager   = "service-manager"
	planAdminAPI      = "admin-api-access"
	planReference     = "reference-instance"
	subaccountID      = "5ab0acc0-0000-4000-8000-000000000001"
	auditLogURL       = "https://api.auditlog.example.org"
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
	offeringManager:        {"subaccount-admin", "subaccount-audit", "container"},
	offeringRegistry:       {"application", "service"},
	offeringAuditLog:       {"standard", "oauth2", "premium"},
}

// OfferEverything entitles the subaccount to any plan of any offering, in the
// catalog or not.
func (b *BTP) OfferEverything() {
	defer b.lock()()
	b.offersEverything = true
}

func (b *BTP) hasOffering(name string) bool {
	return catalog[name] != nil || b.offersEverything && name != ""
}

func (b *BTP) hasPlan(offering, plan string) bool {
	return slices.Contains(catalog[offering], plan) || b.offersEverything && offering != "" && plan != ""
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
	case in.offering == offeringRegistry:
		appName, _ := in.parameters["appName"].(string)
		return oauthClient(uaa, in, map[string]any{"saas_registry_url": "https://saas-manager.example.org", "appName": cmp.Or(appName, in.externalName)})
	case in.offering == offeringManager:
		return oauthClient(uaa, in, map[string]any{"sm_url": "https://service-manager.example.org"})
	case in.offering == offeringAuditLog && in.plan == "standard":
		return map[string]any{"url": auditLogURL, "user": "user-" + bindingID[:8], "password": secretValue("password", bindingID)}
	case in.offering == offeringAuditLog:
		return map[string]any{"url": auditLogURL, "uaa": uaa}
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

// oauthClient is for the offerings whose credentials have the OAuth client at the top, and not under uaa.
func oauthClient(uaa map[string]any, in *instance, credentials map[string]any) map[string]any {
	maps.Copy(credentials, uaa)
	credentials["xsappname"] = in.id + "!b1|" + in.offering + "!b1"
	return credentials
}

func clientID(bindingID string) string { return "sb-" + bindingID }

func secretValue(purpose, bindingID string) string {
	return purpose + "-" + Canary + "-" + bindingID
}
