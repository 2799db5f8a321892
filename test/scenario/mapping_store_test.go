package scenario

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	adminEntries = "instances: {admin: {" + adminPlan + "}}\nbindings: {admin: {instance: admin}}\n"
	fromEntry    = "adminBinding: admin"
	fromRef      = "adminBindingRef: {name: admin}"
	// ownSource is for mappings that each name their source. It changes nothing.
	ownSource = "isDefault: false"

	adminSource = "metadata.annotations[kyma.fn.crossplane.io/admin-source]"
)

// teams returns mappings of one database, each into the namespace of its key. A key may
// be followed by a comma and further fields.
func teams(source string, keys ...string) string {
	var mappings []string
	for _, text := range keys {
		key, fields, _ := strings.Cut(text, ",")
		mappings = append(mappings, fmt.Sprintf("%s: {serviceInstanceID: db-id, targetNamespace: %[1]s, %s, %s}", key, source, fields))
	}
	return "mappings: {" + strings.Join(mappings, ", ") + "}\n"
}

func into(team string) string { return "mapping db-id/" + sim.ClusterID + "/" + team }

// withAdmin gives a cluster the admin binding shop/admin, which no XR manages.
func (l life) withAdmin(c *sim.Cluster) life {
	c.Install(parse(l.t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: admin}, spec: {"+adminPlan+"}}"))
	c.Install(parse(l.t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {namespace: shop, name: admin}, spec: {serviceInstanceName: admin}}"))
	l.settled().Record = nil
	return l
}

// withTeams returns a ready life whose mappings read a remote admin binding.
func withTeams(t *testing.T, keys ...string) life {
	l := begin(t, app("shop"))
	l.withAdmin(l.Kyma).becomes(viaKyma + teams(fromRef, keys...)).ready().Record = nil
	return l
}

// adminSecrets lists the Secrets of the control plane that the XR has put credentials in.
func (l life) adminSecrets() []string {
	var keys []string
	for _, secret := range l.Plane.All("Secret") {
		if strings.Contains(secret.Text("metadata.name"), "-of-mapping-") {
			keys = append(keys, secret.Key())
		}
	}
	return keys
}

func (l life) keepsAdminIn(secrets int) life {
	l.t.Helper()
	if got := l.adminSecrets(); len(got) != secrets {
		l.t.Errorf("want %d Secrets with admin credentials, got %d: %q", secrets, len(got), got)
	}
	return l
}

func (l life) mappingInto(team string) sim.Object {
	l.t.Helper()
	all := l.Plane.All("InstanceMapping")
	i := slices.IndexFunc(all, func(o sim.Object) bool { return sim.MappingOf(o) == into(team) })
	if i < 0 {
		l.t.Fatalf("there is no mapping into %s", team)
	}
	return all[i]
}

// rotationReaches rotates the admin binding, and checks that the mappings get the new credentials.
func (l life) rotationReaches(c *sim.Cluster, teams ...string) life {
	l.t.Helper()
	credentials := func(team string) string {
		return string(adminSecretOf(l.World, l.mappingInto(team)).Data()["credentials"])
	}
	before := credentials(teams[0])
	l.Rotate(c, c.Objects["ServiceBinding shop/admin"])
	l.settled().Record = nil
	for _, team := range teams {
		if got := credentials(team); got == before || !strings.Contains(got, sim.Canary) {
			l.t.Errorf("the mapping into %s has missed the rotation: %s", team, got)
		}
	}
	return l
}

// undisturbed plays a change round by round. In each, the mappings into the teams keep
// their spec, and all Secrets with admin credentials and their readers stay.
func (l life) undisturbed(change func(), teams ...string) life {
	l.t.Helper()
	state := func() map[string]any {
		all := map[string]any{}
		for _, team := range teams {
			all[team] = l.mappingInto(team).Copy().Map("spec")
		}
		for name, o := range l.xr.Composed() {
			if o.Get(adminSource) != nil {
				all[name] = o.Deleting()
			}
		}
		return all
	}
	before := state()
	change()
	for round := range 15 {
		if err := l.Round(); err != nil {
			l.t.Fatal(err)
		}
		if diff := cmp.Diff(before, state()); diff != "" {
			l.t.Fatalf("round %d: -before, +after:\n%s", round, diff)
		}
	}
	return l.settled()
}

func TestMappingsShareTheirAdminStore(t *testing.T) {
	for name, source := range map[string]string{"Entry": fromEntry, "Binding": fromRef, "Secret": fromVault} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				l.Plane.Put(vaultSecret())
				if source == fromEntry {
					via += adminEntries
				} else {
					l.withAdmin(c)
				}
				// A remote binding's Secret first has to be brought to the control plane.
				want := 1
				if c == l.Kyma && source != fromVault {
					want = 2
				}
				l.becomes(via + teams(source, "b", "c", "d", "e")).ready().keepsAdminIn(want)
				l.undisturbed(func() { l.becomes(via + teams(source, "a", "b", "c", "d", "e", "f")) }, "b", "c", "d", "e").ready().keepsAdminIn(want)

				if err := l.Delete(l.xr); err != nil {
					l.t.Fatal(err)
				}
				if left := l.settled().keepsAdminIn(0).Mappings(); left != nil {
					l.t.Errorf("the teardown has left %q", left)
				}
			})
		})
	}
}

func TestOnlyEqualSourcesShareAStore(t *testing.T) {
	for name, tc := range map[string]struct {
		fields  string
		secrets int
	}{
		"SameBindingByRef": {fromRef, 2},
		"DefaultWritten":   {fromEntry + ", credentialsSecretNamespace: crossplane-system", 2},
		"OtherNamespace":   {fromEntry + ", credentialsSecretNamespace: other", 4},
		"OtherKeys":        {fromEntry + ", adminSecretKeys: [baseurl, uaa]", 4},
		"OtherSource":      {fromVault, 3},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			l.Plane.Put(vaultSecret())
			l.becomes(viaKyma + adminEntries + teams(ownSource, "a, "+fromEntry, "b, "+tc.fields)).ready().keepsAdminIn(tc.secrets)
		})
	}
}

func TestAdminStoreOutlastsItsMaker(t *testing.T) {
	for name, tc := range map[string]struct {
		keys   []string
		reason string
		calls  []string
	}{
		"Removed":   {[]string{"b", "c"}, "Available", []string{"delete " + into("a")}},
		"TurnedOff": {[]string{"a, when: '${{ false }}'", "b", "c"}, "Available", []string{"delete " + into("a")}},
		"Held":      {[]string{"a, adminSecretKeys: ['${{ environment.gone }}']", "b", "c"}, "InputNotFound", nil},
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				l.withAdmin(c).becomes(via + teams(fromRef, "a", "b", "c")).ready().Record = nil
				l.undisturbed(func() { l.becomes(via + teams(fromRef, tc.keys...)) }, "b", "c")
				l.reports(tc.reason).saw(tc.calls...).rotationReaches(c, "b", "c")

				l.undisturbed(func() { l.becomes(via + teams(fromRef, "a", "b", "c", "d")) }, "b", "c").ready()
			})
		})
	}
}

func TestHeldMappingKeepsAStoreThatItHasNotMade(t *testing.T) {
	t.Run("SourceKnown", func(t *testing.T) {
		l := withTeams(t, "a", "b")
		l.undisturbed(func() { l.becomes(viaKyma + teams(fromRef, "b, isDefault: '${{ environment.gone }}'")) }, "b")
		l.reports("InputNotFound").saw("delete "+into("a")).rotationReaches(l.Kyma, "b")
	})
	t.Run("KeyUnknown", func(t *testing.T) {
		l := withTeams(t, "a", "b")
		l.undisturbed(func() { l.becomes(viaKyma + teams(fromRef, "a", "b, adminSecretKeys: ['${{ environment.gone }}']")) }, "a", "b")
		l.reports("InputNotFound").rotationReaches(l.Kyma, "a", "b")
	})
	t.Run("SourceUnknown", func(t *testing.T) {
		l := withTeams(t, "a", "b").becomes(viaKyma + teams(fromRef, "b")).ready()
		l.undisturbed(func() { l.becomes(viaKyma + teams(fromRef, "b, cluster: {kymaClusterRef: {name: gone}}")) }, "b").reports("KymaClusterNotFound")
	})
}

// provider-hana needs the credentials to delete a mapping.
func TestAdminStoreGoesAfterItsLastMapping(t *testing.T) {
	for name, leave := range map[string]func(life){
		"Retirement": func(l life) { l.becomes(viaKyma) },
		"Teardown": func(l life) {
			if err := l.Delete(l.xr); err != nil {
				l.t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := withTeams(t, "a", "b")
			last := l.mappingInto("b")
			l.Stalled[last.Key()] = true
			leave(l)
			if l.settled().saw("delete " + into("a")); adminSecretOf(l.World, last) == nil {
				t.Error("the Secret has gone before the last mapping")
			}
			clear(l.Stalled)
			l.settled().saw("delete " + into("b")).keepsAdminIn(0).composes()
		})
	}
}

func TestMappingLeavesAStoreForAnother(t *testing.T) {
	for moves, stays := range map[string]string{"a": "b", "b": "a"} {
		t.Run(moves, func(t *testing.T) {
			l := withTeams(t, "a", "b")
			l.Plane.Put(vaultSecret())
			secret := func(team string) string { return adminSecretOf(l.World, l.mappingInto(team)).Key() }
			first := secret(stays)

			l.becomes(viaKyma + teams(ownSource, moves+", "+fromVault, stays+", "+fromRef)).ready().saw().keepsAdminIn(3)
			if secret(stays) != first || secret(moves) == first {
				t.Errorf("want only %s to leave %s, got %s and %s", moves, first, secret(moves), secret(stays))
			}
			l.rotationReaches(l.Kyma, stays).becomes(viaKyma + teams(fromVault, "a", "b")).ready().saw().keepsAdminIn(1)
		})
	}
}

// A store keeps its last credentials when its source is gone, and those may have been revoked.
func TestMappingJoinsNoStoreWhoseSourceIsGone(t *testing.T) {
	l := withTeams(t)
	vault := l.Plane.Put(vaultSecret())
	l.becomes(viaKyma + teams(fromVault, "a", "b")).ready()
	l.becomes(viaKyma + teams(ownSource, "a, "+fromRef, "b, "+fromVault)).ready().Record = nil
	delete(l.Plane.Objects, vault.Key())
	l.undisturbed(func() { l.becomes(viaKyma + teams(fromVault, "a", "b", "c")) }, "a", "b").reports("AdminCredentialsIncomplete").saw()
}

func TestStepsShareAnAdminStore(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		want := map[*sim.Cluster]int{l.Plane: 1, l.Kyma: 2}[c]
		l.withAdmin(c).becomes(via+teams(fromRef, "a", "b"), via+teams(fromRef, "c")).ready().keepsAdminIn(want)
		l.undisturbed(func() { l.becomes(via+teams(fromRef, "c"), via+teams(fromRef, "b"), via+teams(fromRef, "a")) }, "a", "b", "c").ready()
		l.undisturbed(func() { l.becomes(via+teams(fromRef, "c"), via) }, "c").ready().rotationReaches(c, "c")
		l.becomes(via, via).ready().keepsAdminIn(0)
	})
}

func TestAdminStoreIsReadAtTheShortestInterval(t *testing.T) {
	const fast, slow = "a, pollInterval: 30s", "b, pollInterval: 1h"
	for name, inputs := range map[string][]string{
		"FastFirst":     {viaKyma + teams(fromRef, fast, slow)},
		"FastLast":      {viaKyma + teams(fromRef, slow, "c, pollInterval: 30s")},
		"InEarlierStep": {viaKyma + teams(fromRef, fast), viaKyma + teams(fromRef, slow)},
		"InLaterStep":   {viaKyma + teams(fromRef, slow), viaKyma + teams(fromRef, fast)},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, o := range withTeams(t).becomes(inputs...).ready().Plane.All("Object") {
				if o.Get("spec.writeConnectionSecretToRef") != nil {
					got = append(got, o.Text("metadata.annotations[crossplane.io/poll-interval]"))
				}
			}
			if diff := cmp.Diff([]string{"20s"}, got); diff != "" {
				t.Errorf("the poll intervals of the readers: -want, +got:\n%s", diff)
			}
		})
	}
}

// The admin binding does not exist yet, so there is only a reader and no InstanceMapping.
func TestWaitingMappingsShareAStore(t *testing.T) {
	l := begin(t, app("shop"))
	l.becomes(viaKyma + teams(fromRef, "c")).reports("ServiceBindingNotFound")
	l.undisturbed(func() { l.becomes(viaKyma + teams(fromRef, "b", "c")) })
	l.undisturbed(func() { l.becomes(viaKyma + teams(fromRef, "a", "b")) })
	l.withAdmin(l.Kyma).ready().keepsAdminIn(2)
}

// Format version 1 gave each mapping a store, and no annotation to find it by.
func TestMappingsKeepTheStoresThatTheyHave(t *testing.T) {
	l := withTeams(t, "a")
	hide := func() {
		for _, o := range l.xr.Composed() {
			o.Set(adminSource, nil)
		}
	}
	// The new mapping comes first, and cannot find a store without the annotation.
	hide()
	l.becomes(viaKyma + teams(fromRef, "0a", "a"))
	for range 10 {
		if err := l.Round(); err != nil {
			t.Fatal(err)
		}
		hide()
	}
	l.keepsAdminIn(4)
	before := l.adminSecrets()
	if diff := cmp.Diff(before, l.ready().adminSecrets()); diff != "" {
		t.Errorf("the Secrets: -before, +after:\n%s", diff)
	}
	l.undisturbed(func() { l.becomes(viaKyma + teams(fromRef, "0a", "a", "b")) }, "0a", "a").ready().rotationReaches(l.Kyma, "0a", "a", "b")
}

// A team can edit the Secrets in its namespace, and must not get another source's credentials by that.
func TestEditedAnnotationMakesNoAdminStore(t *testing.T) {
	l := withTeams(t, "a")
	l.Plane.Put(vaultSecret())
	source := adminSecretOf(l.World, l.mappingInto("a")).Text(adminSource)
	inShop := "b, " + fromVault + ", credentialsSecretNamespace: shop"
	l.becomes(viaKyma + teams(ownSource, inShop)).ready()

	edited := adminSecretOf(l.World, l.mappingInto("b"))
	edited.Set(adminSource, source)
	l.becomes(viaKyma + teams(ownSource, inShop, "c, "+fromRef)).ready()
	if got := adminSecretOf(l.World, l.mappingInto("c")); !strings.HasPrefix(got.Key(), "Secret crossplane-system/shop-credentials-of-mapping-c-") {
		t.Errorf("want a store that c has made, got %s", got.Key())
	}
}

// Crossplane allows six calls in a reconcile.
func TestSharingAStoreTakesNoFurtherCall(t *testing.T) {
	most := func(keys ...string) int {
		l, calls := withTeams(t, keys[0]).becomes(viaKyma+teams(fromRef, keys...)), map[int]int{}
		run, round := l.xr.Steps[0].Function, 0
		l.xr.Steps[0].Function = func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			calls[round]++
			return run(ctx, req)
		}
		for ; round < 10; round++ {
			if err := l.Round(); err != nil {
				t.Fatal(err)
			}
		}
		return slices.Max(slices.Collect(maps.Values(calls)))
	}
	if alone, shared := most("a"), most("a", "b", "c", "d"); shared > alone {
		t.Errorf("one mapping takes %d calls, and four take %d", alone, shared)
	}
}
