package scenario

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const reloadAnnotation = "metadata.annotations[example.org/reload]"

func TestAnnotationsFollowTheDelivery(t *testing.T) {
	for _, kind := range []struct{ field, name string }{{"secret", "Secret"}, {"configMap", "ConfigMap"}} {
		for where, cluster := range map[string]string{
			"Here":     "",
			"There":    ", cluster: {providerConfigRef: {name: east}}",
			"Selected": ", clusterSelector: {matchLabels: {role: edge}}",
		} {
			t.Run(kind.name+where, func(t *testing.T) {
				c := newCourier(t, "jobs: {binding: db, keys: {HOST: host}, allowPlaintext: true, "+kind.field+": {name: copy, namespace: jobs"+cluster+"}}")
				in := c.join("east")
				if where == "Here" {
					in = c.w.Plane
				}
				c.ready()
				key, annotations := kind.name+" jobs/copy", "deliveries.jobs."+kind.field+".annotations"
				uid := in.Objects[key].Text("metadata.uid")

				c.input().Set(annotations, sim.Object{"example.org/reload": "${{ xr.metadata.name }}"})
				c.ready()
				wantField(t, in.Objects[key], reloadAnnotation, "shop")

				c.w.Kyma.Failure = refusedDial
				c.reports("ClusterUnreachable")
				wantField(t, in.Objects[key], reloadAnnotation, "shop")

				c.w.Kyma.Failure = ""
				c.input().Set(annotations, nil)
				c.ready()
				wantField(t, in.Objects[key], reloadAnnotation, "null")
				wantField(t, in.Objects[key], "metadata.uid", "'"+uid+"'")
			})
		}
	}
}

func TestClaimsAndClassesAnnotateTheirCopies(t *testing.T) {
	w := sim.New()
	class := addClass(t, w, stackClass)
	editClass(t, class, "provisioner.services.deliveries.audit", "{binding: db, secret: {name: of-class, annotations: {example.org/reload: '${{ claim.name }}'}}}")
	const deliveries = "deliveries: {jobs: {secret: {name: of-claim, annotations: {example.org/reload: '${{ as written }}'}}}}"
	claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}, "+deliveries)
	settleReady(t, w, class, claim)
	wantField(t, w.Plane.Objects["Secret team-a/of-class"], reloadAnnotation, "db")
	wantField(t, w.Plane.Objects["Secret team-a/of-claim"], reloadAnnotation, "'${{ as written }}'")

	binding := teamClaim(t, w, "KymaServiceBinding", "app", "forProvider: {serviceInstanceName: db}, "+strings.ReplaceAll(deliveries, "of-claim", "of-binding"))
	settleReady(t, w, binding)
	wantField(t, w.Plane.Objects["Secret team-a/of-binding"], reloadAnnotation, "'${{ as written }}'")

	binding.Object.Set("spec.deliveries.jobs.secret.annotations", sim.Object{"crossplane.io/composition-resource-name": "terms"})
	settleWith(t, w, binding, "InvalidInput", "spec.deliveries.jobs.secret.annotations[crossplane.io/composition-resource-name]: is reserved")
}

func TestWhichAnnotationsACopyMayHave(t *testing.T) {
	const reserved = "]: is reserved for "
	for key, c := range map[string]struct{ value, want string }{
		"crossplane.io/paused":                             {want: reserved + "Crossplane"},
		"usage.crossplane.io/deletion-attempt-with-policy": {want: reserved + "Crossplane"},
		"kyma.fn.crossplane.io/entry":                      {want: reserved + "Crossplane"},
		"owner.kyma.fn.crossplane.io/0123":                 {want: reserved + "Crossplane"},
		"kubernetes.io/service-account.name":               {want: reserved + "the tokens"},
		"kubectl.kubernetes.io/last-applied-configuration": {want: reserved + "kubectl"},
		"a/b/c":                     {want: "annotations[a/b/c]: is not a valid annotation"},
		"large":                     {value: strings.Repeat("a", 252<<10), want: "deliveries.jobs.secret.annotations: has 258053 bytes"},
		"notcrossplane.io/paused":   {value: "true"},
		"kubernetes.io/description": {value: "Any text, on\ntwo lines."},
		"Example.org/Owner":         {value: "shop"},
	} {
		t.Run(key, func(t *testing.T) {
			courier := newCourier(t, "jobs: {binding: db, "+toJobsHere+"}")
			courier.input().Set("deliveries.jobs.secret.annotations", sim.Object{key: c.value})
			if c.want != "" {
				courier.reports("InvalidInput", c.want)
				return
			}
			courier.ready()
			if got := courier.w.Plane.Objects["Secret jobs/copy"].Map("metadata.annotations")[key]; got != c.value {
				t.Errorf("want %q on the copy, got %v", c.value, got)
			}
		})
	}
}
