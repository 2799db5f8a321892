package fake

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A caller calls a BTP's handler with a token.
type caller struct {
	*BTP
	t       *testing.T
	handler http.Handler
	token   string
}

func newCaller(t *testing.T, delay time.Duration) caller {
	b := NewBTP(delay)
	return caller{BTP: b, t: t, handler: b.Handler("https://btp.example.org"), token: OperatorClientID}
}

// want checks the status of an answer, and that its body has the text.
func (c caller) want(status int, text, method, path string, body any) (answer Resource, location string) {
	c.t.Helper()
	req, rsp := httptest.NewRequestWithContext(c.t.Context(), method, path, bytes.NewReader(encode(body))), httptest.NewRecorder()
	req.Header.Set("Authorization", "Bearer "+c.token)
	if c.handler.ServeHTTP(rsp, req); rsp.Code != status || !strings.Contains(rsp.Body.String(), text) {
		c.t.Fatalf("%s %s: want %d with %q, got %d: %s", method, path, status, text, rsp.Code, rsp.Body)
	}
	_ = json.Unmarshal(rsp.Body.Bytes(), &answer) // Not every answer is a Resource.
	return answer, rsp.Header().Get("Location")
}

func inShop(name, planID string, parameters map[string]any) Resource {
	return Resource{Name: name, PlanID: planID, Parameters: parameters, Labels: map[string][]string{LabelCluster: {"kyma"}, LabelNamespace: {"shop"}, LabelName: {name}}}
}

func (c caller) create(name, planID string, parameters map[string]any) Resource {
	c.t.Helper()
	created, _ := c.want(http.StatusCreated, "", http.MethodPost, InstancesPath, inShop(name, planID, parameters))
	return created
}

func (c caller) bindTo(instance Resource) Resource {
	c.t.Helper()
	request := inShop(instance.Name, "", nil)
	request.InstanceID = instance.ID
	bound, _ := c.want(http.StatusCreated, Canary, http.MethodPost, BindingsPath, request)
	return bound
}

func TestCatalog(t *testing.T) {
	c := newCaller(t, 0)
	plans := func(plan string) string {
		return PlansPath + "?fieldQuery=" + url.QueryEscape("catalog_name eq '"+plan+"' and service_offering_id in ('xsuaa')")
	}
	c.want(http.StatusOK, `"id":"xsuaa/broker"`, http.MethodGet, plans("broker"), nil)
	c.want(http.StatusOK, `"items":null`, http.MethodGet, plans("lite"), nil)
	c.want(http.StatusBadRequest, "is not shared", http.MethodPost, InstancesPath, inShop("a", "xsuaa/"+planReference, nil))
	c.want(http.StatusBadRequest, "does not support instance sharing", http.MethodPatch, InstancesPath+"/"+c.create("b", "destination/lite", nil).ID, Resource{Shared: new(true)})
	c.token = "another"
	c.want(http.StatusUnauthorized, "", http.MethodGet, plans("broker"), nil)
}

func TestOfferEverything(t *testing.T) {
	c := newCaller(t, 0)
	offering := OfferingsPath + "?fieldQuery=" + url.QueryEscape("catalog_name eq 'jobscheduler'")
	plan := PlansPath + "?fieldQuery=" + url.QueryEscape("catalog_name eq 'lite' and service_offering_id in ('jobscheduler')")
	c.want(http.StatusOK, `"items":null`, http.MethodGet, offering, nil)
	c.want(http.StatusOK, `"items":null`, http.MethodGet, plan, nil)

	c.OfferEverything()
	c.want(http.StatusOK, `"id":"jobscheduler"`, http.MethodGet, offering, nil)
	c.want(http.StatusOK, `"id":"jobscheduler/lite"`, http.MethodGet, plan, nil)
	instance := c.create("jobs", "jobscheduler/lite", nil)
	c.bindTo(instance)
	c.want(http.StatusOK, `"shared":true`, http.MethodPatch, InstancesPath+"/"+instance.ID, Resource{Shared: new(true)})
}

func TestCredentialsFollowTheOffering(t *testing.T) {
	for planID, want := range map[string]string{
		"saas-registry/application": "appName clientid clientsecret saas_registry_url url xsappname",
		"service-manager/container": "clientid clientsecret sm_url url xsappname",
		"auditlog/standard":         "password url user",
		"auditlog/oauth2":           "uaa url",
		"auditlog/premium":          "uaa url",
	} {
		c := newCaller(t, 0)
		c.want(http.StatusOK, planID, http.MethodGet, PlansPath+"?fieldQuery="+url.QueryEscape("id eq '"+planID+"'"), nil)
		credentials := c.bindTo(c.create("a", planID, nil)).Credentials
		if got := strings.Join(slices.Sorted(maps.Keys(credentials)), " "); got != want {
			t.Errorf("%s: want the keys %q, got %q", planID, want, got)
		}
	}
}

func TestAsynchronousOperation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCaller(t, time.Minute)
		search := InstancesPath + "?" + url.Values{
			"fieldQuery": {"name eq 'a' and context/clusterid eq 'kyma' and context/namespace eq 'shop'"}, "labelQuery": {"_k8sname eq 'a'"},
		}.Encode()
		mend := c.Fail(Create, Instance, "shop", "a", "quota exceeded")
		for _, want := range []struct{ end, found string }{{"quota exceeded", `"items":null`}, {Succeeded, `"ready":true`}} {
			_, location := c.want(http.StatusAccepted, "", http.MethodPost, InstancesPath, inShop("a", "destination/lite", nil))
			c.want(http.StatusOK, InProgress, http.MethodGet, location, nil)
			c.want(http.StatusOK, InProgress, http.MethodGet, search, nil)
			time.Sleep(time.Minute)
			c.want(http.StatusOK, want.end, http.MethodGet, location, nil)
			c.want(http.StatusOK, want.found, http.MethodGet, search, nil)
			mend()
		}
	})
}

func TestInjectedFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCaller(t, 0)
		picked, other := InstancesPath+"/"+c.create("a", "destination/lite", nil).ID, InstancesPath+"/"+c.create("b", "destination/lite", nil).ID
		fault, start := &Fault{Verb: Read, Kind: Instance, Namespace: "shop", Name: "a", Status: http.StatusBadGateway, Latency: time.Hour}, time.Now()
		mend := c.Inject(fault)
		c.want(http.StatusBadGateway, "Bad Gateway", http.MethodGet, picked, nil)
		c.want(http.StatusOK, "", http.MethodGet, other, nil)
		mend()
		c.want(http.StatusOK, "", http.MethodGet, picked, nil)
		if waited := time.Since(start); waited != time.Hour || c.Hits(fault) != 1 {
			t.Errorf("the fault struck %d times, for %s", c.Hits(fault), waited)
		}
	})
}

func TestRecord(t *testing.T) {
	c := newCaller(t, 0)
	mend := c.Fail(Create, Instance, "shop", "a", "quota exceeded")
	for range 3 {
		c.want(http.StatusBadRequest, "quota exceeded", http.MethodPost, InstancesPath, inShop("a", "destination/lite", nil))
	}
	mend()
	in := c.create("a", "destination/lite", nil)
	bound := c.bindTo(in)
	c.want(http.StatusBadRequest, "still has bindings", http.MethodDelete, InstancesPath+"/"+in.ID, nil)
	c.want(http.StatusOK, "", http.MethodDelete, BindingsPath+"/"+bound.ID, nil)
	c.want(http.StatusOK, "", http.MethodDelete, InstancesPath+"/"+in.ID, nil)

	want := []string{
		"create ServiceInstance a (failed)", "create ServiceInstance a", "create ServiceBinding a",
		"delete ServiceInstance a (failed)", "delete ServiceBinding a", "delete ServiceInstance a",
	}
	if diff := cmp.Diff(want, c.Record().In("shop").Strings()); diff != "" {
		t.Errorf("Record(): -want, +got:\n%s", diff)
	}
	if other := c.Record().In("other"); len(other) != 0 || c.Exists(in.ID) {
		t.Errorf("the instance exists, or another namespace has calls:\n%s", other)
	}
}

// asAdminOf returns a caller with the token of a new binding of admin-api-access.
func (c caller) asAdminOf(name string, technical bool) (caller, Resource) {
	bound := c.bindTo(c.create(name, offeringHANACloud+"/"+planAdminAPI, map[string]any{"technicalUser": technical}))
	c.token = clientID(bound.ID)
	return c, bound
}

func TestContainerNeedsMapping(t *testing.T) {
	for name, tc := range map[string]struct {
		primary   string
		secondary *string
		mapped    bool
	}{
		"Namespace":      {"kyma", new("shop"), true},
		"WholeCluster":   {"kyma", nil, true},
		"Alias":          {"alias", new("shop"), true},
		"EmptyNamespace": {"kyma", new(""), false},
		"OtherNamespace": {"kyma", new("jobs"), false},
		"OtherCluster":   {"other", new("shop"), false},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCaller(t, 0)
			c.AliasClusterID("shop", "alias")
			database, _ := c.AddDatabase("shop")
			admin, _ := c.asAdminOf("admin", true)
			admin.want(http.StatusCreated, "", http.MethodPost, MappingsPath(database), MappingTarget{Platform: platformKubernetes, PrimaryID: tc.primary, SecondaryID: tc.secondary})
			parameters := map[string]any{"database_id": database}
			if !tc.mapped {
				c.want(http.StatusBadRequest, "is not mapped", http.MethodPost, InstancesPath, inShop("hdi", "hana/hdi-shared", parameters))
				return
			}
			hdi, id := c.create("hdi", "hana/hdi-shared", parameters), c.Mappings(database)[0]
			admin.want(http.StatusOK, "", http.MethodDelete, MappingsPath(database)+"?primaryID="+id.PrimaryID+"&secondaryID="+id.SecondaryID, nil)
			c.want(http.StatusBadRequest, "is not mapped", http.MethodDelete, InstancesPath+"/"+hdi.ID, nil)
		})
	}
}

func TestAdminCredentials(t *testing.T) {
	c := newCaller(t, 0)
	database, _ := c.AddDatabase("shop")
	admin, bound := c.asAdminOf("admin", true)
	login := func(secret string) string {
		return "/oauth/token?" + url.Values{"client_id": {admin.token}, "client_secret": {secret}}.Encode()
	}
	c.want(http.StatusOK, admin.token, http.MethodPost, login(secretValue("clientsecret", bound.ID)), nil)
	c.want(http.StatusUnauthorized, "", http.MethodPost, login("wrong"), nil)
	admin.want(http.StatusNotFound, "", http.MethodGet, MappingsPath("other"), nil)
	human, _ := c.asAdminOf("human", false)
	human.want(http.StatusForbidden, "", http.MethodGet, MappingsPath(database), nil)

	c.want(http.StatusOK, "", http.MethodPatch, BindingsPath+"/"+bound.ID, Renaming{Name: "admin-old"})
	admin.want(http.StatusOK, "", http.MethodGet, MappingsPath(database), nil)
	c.RevokeRotated("shop", "admin")
	admin.want(http.StatusUnauthorized, "", http.MethodGet, MappingsPath(database), nil)
}
