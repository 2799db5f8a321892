package scenario

import (
	"context"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// emitting returns a template that writes its manifests from the request.
func emitting(t *testing.T, manifests func(observed *fnv1.State) map[string]string) sim.Step {
	return sim.Step{Function: func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		resources := map[string]sim.Object{}
		for name, text := range manifests(req.GetObserved()) {
			resources[name] = parse(t, "{apiVersion: services.cloud.sap.com/v1, "+text+"}")
		}
		return sim.Desire(resources).Function(ctx, req)
	}}
}

func wrappedInstance(name, spec string) string {
	return "kind: ServiceInstance, metadata: {name: " + name + "}, spec: {" + spec + "}"
}

func wrappedBinding(name string) string {
	return "kind: ServiceBinding, metadata: {name: " + name + "}, spec: {serviceInstanceName: " + name + "}"
}

func TestWrappedEntriesCanBeReadAndNamed(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		template := emitting(l.t, func(*fnv1.State) map[string]string {
			return map[string]string{"My DB": wrappedInstance("db", hanaPlan), "admin": wrappedInstance("admin", adminPlan), "admin-key": wrappedBinding("admin")}
		})
		l.xr.Steps = []sim.Step{template, services(l.t, via+`wrap: true
instances: {hdi: {`+containerPlan+`, parameters: {database_id: "${{ instances['My DB'].id }}"}}}
bindings: {db: {instance: My DB}}
mappings: {db: {instance: My DB, adminBinding: admin-key}}
deliveries: {admin: {binding: admin-key, secret: {name: copy, namespace: shop}}}
status: {secret: "${{ bindings['admin-key'].secretName }}"}`)}
		l.ready().shows("status.secret", "admin")
		if got, want := c.Objects["ServiceInstance shop/hdi"].Text("spec.parameters.database_id"), c.Objects[shopDB].Text("status.instanceID"); got != want || l.Plane.Objects["Secret shop/copy"] == nil {
			l.t.Errorf("want the copy, and the database %s in the container, got %q", want, got)
		}
		l.sawInAnyOrder("create "+shopDB, "create ServiceInstance shop/admin", "create ServiceBinding shop/admin", "create ServiceBinding shop/db",
			"create "+l.mapping(c, "shop"), "create ServiceInstance shop/hdi")
	})
}

func TestTemplateReadsTheInstanceID(t *testing.T) {
	for name, id := range map[string]func(*fnv1.State) string{
		"FromTheStatus": func(s *fnv1.State) string { return sim.From(s.GetComposite().GetResource()).Text("status.databaseID") },
		"FromTheAnnotation": func(s *fnv1.State) string {
			return sim.From(s.GetResources()["db"].GetResource()).Text("metadata.annotations[kyma.fn.crossplane.io/instance-id]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				template := emitting(l.t, func(observed *fnv1.State) map[string]string {
					manifests := map[string]string{"db": wrappedInstance("db", hanaPlan)}
					if id := id(observed); id != "" {
						manifests["hdi"], manifests["hdi-key"] = wrappedInstance("hdi", containerPlan+", parameters: {database_id: "+id+"}"), wrappedBinding("hdi")
					}
					return manifests
				})
				// The input names what the template emits only later.
				l.xr.Steps = []sim.Step{template, services(l.t, via+`wrap: true
deliveries: {hdi: {binding: hdi-key, secret: {name: copy, namespace: shop}}}
status: {databaseID: "${{ instances.db.id }}", container: "${{ instances.hdi.name }}"}`)}
				l.ready().saw("create "+shopDB, "create ServiceInstance shop/hdi", "create ServiceBinding shop/hdi").shows("status.container", "hdi")
				if got, want := c.Objects["ServiceInstance shop/hdi"].Text("spec.parameters.database_id"), c.Objects[shopDB].Text("status.instanceID"); got != want {
					l.t.Errorf("want the database %s in the container, got %q", want, got)
				}
				l.Kyma.Failure = kymaRefuses
				l.settled().Kyma.Failure = ""
				l.ready().saw()
			})
		})
	}
}

func TestMissingWrappedEntryRetiresNothing(t *testing.T) {
	for _, names := range []string{"bindings: {app: {instance: db}}", `status: {id: "${{ instances.db.id }}"}`, `bindings: {app: {forEach: [], instance: db}}`} {
		l := begin(t, app("shop"))
		emits := func(name string) life {
			template := emitting(t, func(*fnv1.State) map[string]string { return map[string]string{name: wrappedInstance(name, hanaPlan)} })
			l.xr.Steps = []sim.Step{template, services(t, viaKyma+"wrap: true\n"+names)}
			return l
		}
		emits("db").ready()
		emits("dbs").reports("InputNotFound", "waits for instances.db, which neither this input nor an earlier step has", `did you mean "dbs"?`).spares(shopDB)
	}
}

func TestTemplateCallsAWrappedResourceUnready(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		ready := fnv1.Ready_READY_FALSE
		template := emitting(l.t, func(*fnv1.State) map[string]string {
			return map[string]string{"db": wrappedInstance("db", hanaPlan), "key": wrappedBinding("db")}
		})
		l.xr.Steps = []sim.Step{{Function: func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			rsp, err := template.Function(ctx, req)
			rsp.GetDesired().GetResources()["db"].Ready = ready
			return rsp, err
		}}, services(l.t, via+"wrap: true")}
		l.reports("Waiting", "resources[db]: an earlier step calls it not ready").saw("create "+shopDB, "create ServiceBinding shop/db")
		if l.xr.Ready() {
			l.t.Error("want the XR unready")
		}
		ready = fnv1.Ready_READY_UNSPECIFIED
		l.ready()
	})
}
