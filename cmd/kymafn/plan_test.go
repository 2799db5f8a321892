package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/grpc"

	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// changes runs a plan, and returns a line for each change in its JSON.
func changes(t *testing.T, code exitCode, args ...string) (lines []string) {
	t.Helper()
	var out struct{ Changes []preview.Change }
	if err := json.Unmarshal([]byte(kymafn(t, anXR, append([]string{"plan", "-", "--output", "json"}, args...)...).want(t, code).out), &out); err != nil || out.Changes == nil {
		t.Fatalf("cannot read the changes: %v", err)
	}
	for _, c := range out.Changes {
		words := []string{string(c.Action), c.Kind, c.Name, c.Entry, c.Cause}
		if c.Kind == "InstanceMapping" {
			words[2] = c.Detail[strings.LastIndex(c.Detail, "/")+1:]
		}
		for _, f := range c.Fields {
			words = append(words, f.Path, f.From, f.To)
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

// rendered returns a file with what render prints for an input.
func rendered(t *testing.T, composition string) string {
	t.Helper()
	return file(t, "observed.yaml", kymafn(t, anXR, "render", "-", composition).want(t, 0).out)
}

func TestPlanOfAnEdit(t *testing.T) {
	db := func(fields string) string { return "instances: {db: {" + aPlan + ", " + fields + "}}\n" }
	const (
		bound   = "bindings: {app: {instance: db, credentialsRotationPolicy: {enabled: true}}}\n"
		mapping = "mappings: {db: {instance: db, adminCredentialsSecretRef: {name: admin}, targetNamespace: %s}}"
		copied  = "deliveries: {app: {binding: app, keys: {%s}, secret: {name: app-copy, namespace: shop}}}"
	)
	for name, tc := range map[string]struct {
		before, after string
		code          exitCode
		want          []string
	}{
		"None":              {db("") + bound + fmt.Sprintf(copied, "U: user") + "\n" + fmt.Sprintf(mapping, "a"), "", 0, nil},
		"NewKeyOfTheSame":   {db(""), "instances: {database: {name: db, " + aPlan + "}}", 0, nil},
		"DefaultWrittenOut": {db(""), db("externalName: db, shared: false"), 0, nil},
		"Rename": {db(""), "instances: {database: {" + aPlan + "}}", exitDeletes,
			[]string{"Create ServiceInstance database instance-database", "Delete ServiceInstance db instance-db EntryRemoved"}},
		"ProtectedRename": {db("deletionProtection: true"), "instances: {database: {" + aPlan + "}}", exitChanges,
			[]string{"Create ServiceInstance database instance-database", "Refuse ServiceInstance db instance-db DeletionProtected"}},
		"TurnedOff": {db("") + bound, db("when: false") + bound, exitDeletes,
			[]string{"Delete ServiceBinding app binding-app TurnedOff", "Delete ServiceInstance db instance-db TurnedOff"}},
		"Orphaned": {db(""), db("when: false, deletionPolicy: Orphan"), exitChanges, []string{"Orphan ServiceInstance db instance-db"}},
		"Adopted":  {"instances: {other: {" + aPlan + "}}", "instances: {other: {" + aPlan + "}, db: {adopt: true, " + aPlan + "}}", exitChanges, []string{"Adopt ServiceInstance db instance-db"}},
		"Fields": {db("parameters: {memory: 32, password: hunter2, pin: 1, gone: true}"), db("labels: {tier: gold}, parameters: {memory: 64, password: hunter3, pin: 2}"), exitChanges,
			[]string{`Update ServiceInstance db instance-db metadata.labels.tier "gold" spec.parameters.gone true spec.parameters.memory 32 64 spec.parameters.password spec.parameters.pin`}},
		"Null": {db(""), db("parameters: {size: null}"), exitChanges, []string{"Update ServiceInstance db instance-db spec.parameters.size null"}},
		"Safeguards": {db("deletionProtection: true, deletionPolicy: Orphan"), db("deletionProtection: false"), exitChanges,
			[]string{"Update ServiceInstance db instance-db deletionPolicy Orphan Delete deletionProtection true false"}},
		"Immutable": {db(""), db("name: other"), exitChanges, []string{"Refuse ServiceInstance other instance-db ImmutableFieldChanged"}},
		"MissingValue": {db("") + bound, db(`when: "${{ environment.on }}"`) + bound, exitChanges,
			[]string{"Refuse ServiceInstance db instance-db InputNotFound"}},
		"Remapped": {db("") + fmt.Sprintf(mapping, "a"), db("") + fmt.Sprintf(mapping, "b"), exitDeletes,
			[]string{"Create InstanceMapping b mapping-db", "Delete InstanceMapping a mapping-db Replaced"}},
		"MoreKeys": {db("") + bound + fmt.Sprintf(copied, "U: user"), db("") + bound + fmt.Sprintf(copied, "U: user, P: password"), exitChanges,
			[]string{"Update Secret app-copy delivery-app data.P"}},
		"Rotate": {db("") + bound + fmt.Sprintf(copied, "P: password"), db("") + strings.Replace(bound, "db,", "db, rotate: now,", 1) + fmt.Sprintf(copied, "P: password"), exitChanges,
			[]string{"Update ServiceBinding app binding-app rotate", "Update Secret app-copy delivery-app data.P"}},
	} {
		for where, top := range map[string]string{"Remote": onKyma, "Local": "namespace: shop\n"} {
			t.Run(name+"/"+where, func(t *testing.T) {
				before := composition(t, top+tc.before)
				after := before
				if tc.after != "" {
					after = composition(t, top+tc.after)
				}
				if diff := cmp.Diff(tc.want, changes(t, tc.code, after, "-o", rendered(t, before)), cmpopts.SortSlices(strings.Compare)); diff != "" {
					t.Errorf("-want, +got:\n%s", diff)
				}
			})
		}
	}
}

func TestPlanAsText(t *testing.T) {
	const dir = examples + "cap-app/"
	next := edited(t, edited(t, dir+"composition.yaml", "        destination: {instance: destination}\n", ""), "servicePlanName: application", "servicePlanName: broker")
	got := kymafn(t, "", "plan", dir+"xr.yaml", next, "--xrd", dir+"xrd.yaml", "-o", dir+"observed.yaml", "-e", dir+"required.yaml").want(t, exitDeletes)
	const want = `CAPApp shop:
  ~ Update ServiceInstance shop/xsuaa in kyma [instance-xsuaa]: spec.servicePlanName "application" -> "broker"
  - Delete ServiceBinding shop/destination in kyma [binding-destination]: EntryRemoved

Assumed:
  ProviderConfig kyma exists, and reaches a cluster with the BTP operator

Plan: 1 to update, 1 to delete.
`
	if diff := cmp.Diff(want, got.out); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestPlanWithTheResourcesOfTheCluster(t *testing.T) {
	const exported = "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: %s, namespace: shop}, spec: {serviceOfferingName: hana-cloud, servicePlanName: free}}\n---\n"
	input := composition(t, onKyma+"instances: {db: {adopt: true, "+aPlan+"}, taken: {"+aPlan+"}, typo: {adopt: true, "+aPlan+"}}")
	want := []string{
		"Create ServiceInstance typo instance-typo", "Adopt ServiceInstance db instance-db",
		`Update ServiceInstance db instance-db spec.servicePlanName "free" "hana"`, "Refuse ServiceInstance taken instance-taken AlreadyExists",
	}
	if diff := cmp.Diff(want, changes(t, exitChanges, input, "--remote-resources", file(t, "kyma.yaml", fmt.Sprintf(exported+exported, "db", "taken")))); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestPlanMissesNoDelete(t *testing.T) {
	composed := func(name, body string) string {
		return fmt.Sprintf("---\n{metadata: {name: %s, annotations: {crossplane.io/composition-resource-name: %[1]s}}, %s}\n", name, body)
	}
	const object = "apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {forProvider: {manifest: {%s, metadata: {name: shop}}}}"
	observed := composed("a", "apiVersion: v1, kind: Namespace") + composed("b", fmt.Sprintf(object, "apiVersion: v1, kind: Namespace")) +
		composed("c", "apiVersion: helm.crossplane.io/v1beta1, kind: Release") + composed("d", "apiVersion: helm.crossplane.io/v1beta1, kind: Release, spec: {deletionPolicy: Orphan}") +
		composed("e", fmt.Sprintf(object, "apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance")+", status: {conditions: [{type: Ready, status: 'True'}]}") +
		composed("d2", strings.Replace(fmt.Sprintf(object, "apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance"), "spec: {", "spec: {deletionPolicy: Orphan, ", 1)) +
		composed("f", "apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease") +
		composed("g", strings.Replace(fmt.Sprintf(object, "apiVersion: v1, kind: Namespace"), "spec: {", "spec: {deletionPolicy: Orphan, ", 1))
	want := []string{
		"Delete Namespace a a NoLongerComposed", "Delete Namespace shop b NoLongerComposed", "Delete Release c c NoLongerComposed",
		"Delete ServiceInstance shop e NoLongerComposed", "Delete HelmRelease f f NoLongerComposed",
	}
	if diff := cmp.Diff(want, changes(t, exitDeletes, composition(t, onKyma), "-o", file(t, "observed.yaml", observed))); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}

	// The export lacks what the XR refers to.
	db, empty := composition(t, onKyma+"instances: {db: {"+aPlan+"}}"), composition(t, onKyma)
	xr, _, _ := strings.Cut(strings.TrimPrefix(kymafn(t, anXR, "render", "-", db, "-x").want(t, 0).out, "---\n"), "---\n")
	kymafn(t, xr, "plan", "-", empty, "-o", file(t, "none.yaml", "{apiVersion: v1, kind: List, items: []}")).want(t, exitError, "App shop has composed Object shop-instance-db-")
	kymafn(t, anXR, "plan", "-", empty, "-o", file(t, "some.yaml", strings.Replace(xr, " uid:", " selfLink:", 1)+composed("a", "apiVersion: v1, kind: ConfigMap"))).want(t, exitError, "App shop has composed Object")
	kymafn(t, xr, "render", "-", empty).want(t, 0)

	// The edit moves the XR to another revision.
	moved := strings.Replace(anXR, "size: 2", "crossplane: {compositionUpdatePolicy: Manual, compositionRevisionRef: {name: app}}", 1)
	kymafn(t, moved, "plan", "-", "-o", rendered(t, db), "-e", edited(t, empty, "kind: Composition", "kind: CompositionRevision")).want(t, exitDeletes)
}

func TestPlanSeesWhatHoldsUpAnEarlierDelete(t *testing.T) {
	const (
		top     = "namespace: shop\n"
		service = "---\n{apiVersion: services.cloud.sap.com/v1, kind: %s, metadata: {name: hdi, namespace: shop%s}, spec: {%s}}\n"
	)
	all := kymafn(t, anXR, "render", "-", composition(t, top+"instances: {db: {"+aPlan+"}, hdi: {dependsOn: [instances.db], "+aPlan+"}}")).want(t, 0).out
	rest := slices.DeleteFunc(strings.Split(all, "---\n"), func(d string) bool {
		return strings.Contains(d, "resource-name: instance-hdi\n") || strings.Contains(d, "\nkind: App\n")
	})
	going := fmt.Sprintf(service, "ServiceInstance", ", deletionTimestamp: '2026-01-01T00:00:00Z'", aPlan)
	args := []string{"plan", "-", composition(t, top), "-o", file(t, "observed.yaml", strings.Join(rest, "---\n")), "-e"}

	kymafn(t, anXR, append(args, file(t, "free.yaml", going))...).want(t, exitDeletes)
	kymafn(t, anXR, append(args, file(t, "bound.yaml", going+fmt.Sprintf(service, "ServiceBinding", "", "serviceInstanceName: hdi")))...).want(t, exitChanges)
}

func TestPlanPicksTheRevisionThatCrossplaneWould(t *testing.T) {
	const (
		refs     = "compositionRef: {name: app}, compositionRevisionRef: {name: app}, "
		manual   = `"compositionUpdatePolicy": "Manual"`
		selector = `"compositionRevisionSelector": {"matchLabels": {"channel": "stable"}}`
	)
	db, latest := composition(t, onKyma+"instances: {db: {"+aPlan+"}}"), composition(t, onKyma)
	revision := edited(t, db, "kind: Composition", "kind: CompositionRevision")
	_, composed, _ := strings.Cut(strings.TrimPrefix(kymafn(t, anXR, "render", "-", db).want(t, 0).out, "---\n"), "---\n")
	_, uid, _ := strings.Cut(composed, " uid: ")
	uid, _, _ = strings.Cut(uid, "\n")

	for name, tc := range map[string]struct {
		applied, next string
		want          exitCode
	}{
		"ManualStays":       {manual, manual, 0},
		"ManualRemoved":     {manual, "", exitDeletes},
		"SelectorStays":     {selector, selector, 0},
		"SelectorRemoved":   {selector, "", exitDeletes},
		"ServerSideStays":   {manual, manual, 0},
		"ServerSideLeftOut": {manual, "", exitError},
	} {
		for form, spec := range map[string]string{"Legacy": `{%s}`, "V2": `{"crossplane": {%s}}`} {
			t.Run(name+form, func(t *testing.T) {
				const xr = "{apiVersion: example.org/v1, kind: App, metadata: {name: shop, %s}, spec: %s}\n"
				meta := fmt.Sprintf(`uid: %s, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": `+spec+`}'}`, uid, tc.applied)
				if strings.HasPrefix(name, "ServerSide") {
					owned := strings.Replace(fmt.Sprintf(spec, `"f:compositionUpdatePolicy": {}`), "crossplane", "f:crossplane", 1)
					meta = fmt.Sprintf(`uid: %s, managedFields: [{manager: flux, operation: Apply, fieldsV1: {"f:spec": %s}}]`, uid, owned)
				}
				now := fmt.Sprintf(xr, meta, fmt.Sprintf(spec, refs+tc.applied))
				next := fmt.Sprintf(xr, "", "{size: 3, "+fmt.Sprintf(spec, tc.next)[1:])
				kymafn(t, next, "plan", "-", "-o", file(t, "observed.yaml", now+"---\n"+composed), "-e", revision, "-e", latest).want(t, tc.want)
			})
		}
	}
}

// template is another function, which desires its input's resources once it has what it requires.
type template struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (template) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	rsp := &fnv1.RunFunctionResponse{Desired: &fnv1.State{Resources: map[string]*fnv1.Resource{}}, Context: req.GetContext()}
	input := sim.From(req.GetInput())
	if message := input.Text("fails"); message != "" {
		rsp.Results = []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Message: message}}
	}
	if name := input.Text("environment"); name != "" {
		selector := &fnv1.ResourceSelector{ApiVersion: "apiextensions.crossplane.io/v1beta1", Kind: "EnvironmentConfig", Match: &fnv1.ResourceSelector_MatchName{MatchName: name}}
		rsp.Requirements = &fnv1.Requirements{ExtraResources: map[string]*fnv1.ResourceSelector{"env": selector}}
		for _, item := range req.GetExtraResources()["env"].GetItems() { //nolint:staticcheck // Functions that use the older name must work too.
			rsp.Context = sim.Object{"apiextensions.crossplane.io/environment": sim.From(item.GetResource())["data"]}.Struct()
		}
	}
	for name := range input.Map("resources") {
		o := input.Map("resources." + name)
		if o.Text("kind") == "ConfigMap" {
			o.Set("data.time", time.Now().String())
		}
		rsp.Desired.Resources[name] = &fnv1.Resource{Resource: o.Struct(), Ready: fnv1.Ready_READY_TRUE}
	}
	return rsp, nil
}

func TestOtherSteps(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	fnv1.RegisterFunctionRunnerServiceServer(server, template{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	functions := file(t, "functions.yaml", fmt.Sprintf(
		"{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: template, annotations: {render.crossplane.io/runtime-development-target: %q}}}", listener.Addr()))
	after := func(template, services string) string {
		return edited(t, composition(t, onKyma+services), "  pipeline:\n", "  pipeline:\n  - {step: first, functionRef: {name: template}, input: {apiVersion: example.org/v1, "+template+"}}\n")
	}

	handWritten := after(`resources: {clock: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop}},
    nested: {apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: XKymaServiceInstance, metadata: {name: nested}, spec: {}},
    database: {apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {providerConfigRef: {name: kyma}, forProvider: {manifest: {
    apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: db, namespace: shop}, spec: {`+aPlan+`}}}}}}`, "")
	observed := file(t, "observed.yaml", kymafn(t, anXR, "render", "-", handWritten, functions).want(t, 0).out)
	const nested = "Delete XKymaServiceInstance nested nested NoLongerComposed"
	for input, want := range map[string][]string{
		"":                                 {"Delete ServiceInstance db database NoLongerComposed", nested},
		"instances: {db: {" + aPlan + "}}": {"Adopt ServiceInstance db instance-db", nested},
	} {
		if diff := cmp.Diff(want, changes(t, exitDeletes, composition(t, onKyma+input), "-o", observed)); diff != "" {
			t.Errorf("%q: -want, +got:\n%s", input, diff)
		}
	}
	changes(t, 0, handWritten, functions, "-o", observed)

	environment := file(t, "env.yaml", "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: eu}, data: {plan: free}}")
	kymafn(t, anXR, "render", "-", after("environment: eu", "instances: {db: {serviceOfferingName: a, servicePlanName: '${{ environment.plan }}'}}"), functions, "-e", environment).
		want(t, 0, "servicePlanName: free")

	// None of these may give an empty plan.
	kymafn(t, anXR, "plan", "-", after("fails: no such field", ""), functions, "-o", observed).want(t, exitError, `composition.yaml:7: the step "first" fails: no such field`)
	kymafn(t, anXR, "plan", "-", handWritten, "-o", observed).want(t, exitError, `composition.yaml:7: cannot run the step "first": no file has the Function "template"`)
	server.Stop()
	kymafn(t, anXR, "plan", "-", handWritten, functions, "-o", observed).want(t, exitError, "cannot call template at 127.0.0.1:")
}

func TestPlanOfAClaimThatMovesOn(t *testing.T) {
	claim, class := examples+"catalog/claim.yaml", examples+"catalog/xsuaa.yaml"
	observed := file(t, "observed.yaml", kymafn(t, "", "render", claim, "-e", class).want(t, 0).out)
	changed := edited(t, class, "servicePlanName: application", "servicePlanName: broker")
	stays := kymafn(t, "", "plan", claim, "-o", observed, "-e", changed).want(t, 0, "set spec.classRevision to ")

	revision := regexp.MustCompile(`classRevision to (\w+)`).FindStringSubmatch(stays.out + stays.err)[1]
	moving := edited(t, claim, "  parameters:", "  classRevision: "+revision+"\n  parameters:")
	kymafn(t, "", "plan", moving, "-o", observed, "-e", changed).want(t, exitChanges, "Update ServiceInstance team-a/login", "servicePlanName")
}
