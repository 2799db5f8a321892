//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
)

const (
	kindsVersion = "kyma.fn.crossplane.io/v1alpha1"
	// teamNamespace holds a scenario's claims. Its kubeconfig is in $NS, which
	// makes that the platform team's.
	teamNamespace = "$NS-team"
	anAdminAPI    = "serviceOfferingName: hana-cloud, servicePlanName: admin-api-access, parameters: {technicalUser: true}"
)

// A form is the apiVersion in which a team writes its kinds.
type form string

const (
	asClaims     form = kindsVersion
	asNamespaced form = "kyma.m.fn.crossplane.io/v1alpha1"
)

func inEachForm(t *testing.T, scenario func(t *testing.T, in form)) {
	t.Parallel()
	t.Run("Claim", func(t *testing.T) { scenario(t, asClaims) })
	t.Run("Namespaced", func(t *testing.T) { scenario(t, asNamespaced) })
}

// grant lets teamNamespace use any service in a namespace. A claim needs no list for that.
func (f form) grant(namespace string) string {
	services := map[form]string{asNamespaced: ", services: [{offering: '*', plans: ['*', admin-api-access]}]"}[f]
	return "[{claimNamespaces: [$NS-team], namespaces: [" + namespace + "]" + services + "}]"
}

// short turns the short name of a claim into the form's.
func (f form) short(name string) string { return map[form]string{asNamespaced: "m"}[f] + name }

// A team is a user who holds only Kubernetes' edit role, in one namespace.
type team struct {
	*kit.Cluster
	s         *kit.Scenario
	namespace string
	form      form
}

func newTeam(s *kit.Scenario, namespace string) team { return asClaims.team(s, namespace) }

func (f form) team(s *kit.Scenario, namespace string) team {
	s.AddNamespace(namespace)
	s.ControlPlane.Apply(fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: edit, namespace: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: %[1]s}]`, namespace))
	t := team{Cluster: s.ControlPlane.As("developer-of-"+namespace, s.Expand(namespace)), s: s, namespace: namespace, form: f}
	// The role takes a moment to reach the authorizer.
	s.Eventually(t.Resource(kindsVersion, "ClassClaim", "none").In(namespace).Gone())
	return t
}

func (t team) manifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %s}\nspec: %s", t.form, kind, name, t.namespace, spec)
}

// in returns the same team, writing another form.
func (t team) in(f form) team {
	t.form = f
	return t
}

// kubeconfig is for the team's own kubectl.
func (t team) kubeconfig() string {
	return t.Kubeconfig("developer-of-"+t.namespace, t.s.Expand(t.namespace))
}

// applyExample applies a shipped example, which is in the namespaced form, in the team's.
func (t team) applyExample(path string, replacements ...string) *kit.Resource {
	return t.ApplyFile("../../example/"+path, append(replacements, string(asNamespaced), string(t.form), "team-a", t.namespace)...)
}

func (t team) claim(kind, name, spec string) *kit.Resource {
	return t.Apply(t.manifest(kind, name, spec))
}

func (t team) secret(name string) *kit.Resource { return t.Secret(name).In(t.namespace) }

// mappedClaims are the claims that map a database into a team's namespace.
type mappedClaims struct{ database, admin, binding, mapping *kit.Resource }

// mapDatabase makes those claims, and waits until they are ready. The connection is
// YAML for their specs, and empty for Crossplane's own cluster.
func (t team) mapDatabase(connection string) mappedClaims {
	c := mappedClaims{
		database: t.claim("KymaServiceInstance", "hana", "{"+connection+" forProvider: {"+aDatabase+"}}"),
		admin:    t.claim("KymaServiceInstance", "admin", "{"+connection+" forProvider: {"+anAdminAPI+"}}"),
		binding:  t.claim("KymaServiceBinding", "admin", "{"+connection+" forProvider: {serviceInstanceName: admin}}"),
		mapping:  t.claim("KymaInstanceMapping", "hana", "{forProvider: {"+connection+" serviceInstanceRef: {name: hana}, adminBindingRef: {name: admin}}}"),
	}
	t.s.Eventually(c.database.Ready(), c.admin.Ready(), c.binding.Ready(), c.mapping.Ready())
	return c
}

// register makes the KymaCluster $NS for a new connection, with grants in YAML.
func register(s *kit.Scenario, grants string) (*kit.Connection, *kit.Resource) {
	connection := s.Connect("$NS", controlplane.RoleManage)
	return connection, s.ControlPlane.Apply(`
apiVersion: ` + kindsVersion + `
kind: KymaCluster
metadata: {name: $NS}
spec:
  kymaConnectionRef: {secretRef: {name: $NS, namespace: $NS}}
  grants: ` + grants)
}

// installHANA makes the database hana and the binding hana-admin by hand.
func installHANA(c *kit.Cluster) (database, admin *kit.Resource) {
	manifest := func(kind, name, spec string) string {
		return fmt.Sprintf("apiVersion: services.cloud.sap.com/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s", kind, name, spec)
	}
	c.Apply(manifest("ServiceInstance", "hana-admin", "{"+anAdminAPI+"}"))
	return c.Apply(manifest("ServiceInstance", "hana", "{"+aDatabase+"}")),
		c.Apply(manifest("ServiceBinding", "hana-admin", "{serviceInstanceName: hana-admin}"))
}

// blames checks that a claim is not ready, for a reason and with a next step.
func blames(r *kit.Resource, reason string, parts ...string) kit.Check {
	return r.Has("ServicesReady", "False", reason, parts...)
}

// mappedTo checks the namespaces that a database is mapped into.
func mappedTo(s *kit.Scenario, database *kit.Resource, namespaces ...string) kit.Check {
	return func() error {
		var got []string
		for _, m := range s.BTP.Mappings(database.Field("status.instanceID")) {
			got = append(got, m.SecondaryID)
		}
		if got, want := strings.Join(got, ","), s.Expand(strings.Join(namespaces, ",")); got != want {
			return fmt.Errorf("%s is mapped to [%s], want [%s]", database, got, want)
		}
		return nil
	}
}

// prints checks what kubectl get prints, as the administrator.
func prints(s *kit.Scenario, args string, parts ...string) kit.Check {
	return func() error {
		out, err := s.ControlPlane.Kubectl(context.Background(), strings.Fields(s.Expand(args))...)
		line := strings.Join(strings.Fields(out), " ")
		for _, part := range parts {
			if err == nil && !strings.Contains(line, s.Expand(part)) {
				return fmt.Errorf("kubectl %s prints no %q:\n%s", args, part, out)
			}
		}
		return err
	}
}
