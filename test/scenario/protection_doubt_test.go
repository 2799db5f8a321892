package scenario

import (
	"fmt"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// In these tests an edit swaps one safeguard for another that is not in force yet.

const (
	guessedProtection = "deletionProtection: '${{ environment.?protect.orValue(false) }}'"
	guessedPolicy     = `deletionPolicy: "${{ environment.?policy.orValue('Delete') }}"`
)

func TestOrphanStaysOneWhileProtectionIsMissing(t *testing.T) {
	for _, protection := range []string{"deletionProtection: '${{ environment.?protect }}'", guessedProtection} {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			l.protecting(c, via+dbWith("deletionPolicy: Orphan"))
			l.becomes(via+dbWith(protection)).reports("InputNotFound", "deletionProtection reads environment").deleted().saw()
		})
		l := grown(t, viaKyma+dbWith("deletionPolicy: Orphan")).becomes(viaKyma + dbWith(protection))
		l.settled().given("{protect: false}").ready().deleted().saw("delete " + shopDB)
	}
}

// An instance has no status after a restore, until the operator has seen it.
func TestOrphanStaysOneUntilProtectionStarts(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+dbWith("deletionPolicy: Orphan"))
		status := c.Objects[shopDB].Copy().Get("status")
		c.Objects[shopDB].Set("status", nil)
		l.Stalled[shopDB] = true
		l.settled().becomes(via + protectedDB).settled().isUnready()

		c.Objects[shopDB].Set("status", status)
		clear(l.Stalled)
		l.deleted().saw()
	})
}

func TestInstanceIsNotAdoptedWhileProtectionIsMissing(t *testing.T) {
	adopting := func(l life, via string, c *sim.Cluster) life {
		c.Install(handMadeDB(l.t))
		l.settled().Record = nil
		return l.becomes(via+dbWith("adopt: true, "+guessedProtection)).reports("InputNotFound", "deletionProtection reads environment")
	}
	eachScope(t, func(l life, via string, c *sim.Cluster) { adopting(l, via, c).deleted().saw() })
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		adopting(l, via, c).given("{protect: false}").ready().deleted().saw("delete " + shopDB)
	})
}

func TestOlderNamesakeIsNotAdoptedWhileProtectionIsMissing(t *testing.T) {
	adopting := func() life {
		l, other, namesake := grown(t, viaKyma+justDB), sim.NewCluster("other"), handMadeDB(t)
		namesake.Set("metadata.creationTimestamp", "2020-01-01T00:00:00Z")
		other.Install(namesake)
		l.xr.Composed()["instance-db"].Set("metadata.creationTimestamp", "2021-01-01T00:00:00Z")
		l.Others["kyma"] = other
		l.reports("AlreadyExists", "set adopt").Record = nil
		return l.becomes(viaKyma+dbWith("adopt: true, "+guessedProtection)).reports("InputNotFound", "deletionProtection reads environment")
	}
	adopting().deleted().saw()
	adopting().given("{protect: false}").ready().deleted().saw("delete " + shopDB)
}

func TestRecoveredInstanceIsNotAdoptedWhileProtectionIsMissing(t *testing.T) {
	adopting := func(l life, via string, c *sim.Cluster) life {
		theirs := c.Install(handMadeDB(l.t))
		l.settled().Vanish(c, theirs)
		l.becomes(via+dbWith("adopt: true, "+guessedProtection)).reports("InputNotFound", "deletionProtection reads environment")
		l.Record = nil
		return l
	}
	eachScope(t, func(l life, via string, c *sim.Cluster) { adopting(l, via, c).deleted().saw() })
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		adopting(l, via, c).given("{protect: false}").ready().deleted().saw("delete " + shopDB)
	})
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		// An entry that comes back finds the instance, where it had created it.
		adopting(l, via, c).becomes(via + "instances: {}").settled()
		l.becomes(via+dbWith("adopt: true, "+guessedProtection)).reports("InputNotFound", "deletionProtection reads environment")
		if c == l.Kyma {
			wantField(l.t, l.xr.Composed()["instance-db"], "spec.managementPolicies", "[Observe]")
		}
		l.given("{protect: false}").ready().deleted().saw("delete " + shopDB)
	})
}

func TestProtectionStaysWhileThePolicyIsMissing(t *testing.T) {
	for _, policy := range []string{"environment.policy", "environment.?policy", "environment.?policy.orValue('Delete')"} {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			l.protecting(c, via+protectedDB)
			l.becomes(via+dbWith(`deletionProtection: false, deletionPolicy: "${{ `+policy+` }}"`)).reports("InputNotFound", "deletionPolicy reads environment")
			if refusal(l.World, l.xr.Object) == "" {
				l.t.Errorf("with %s, the XR can be deleted", policy)
			}
			l.given("{policy: Orphan}").ready().deleted().saw()
		})
	}
}

func TestProtectionThatAwaitsThePolicyHoldsNothingElse(t *testing.T) {
	const lifted = "deletionProtection: false, " + guessedPolicy
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+protectedDB+"bindings: {old: {instance: db}}")
		l.becomes(via+dbWith(lifted)+"bindings: {new: {instance: db}}").reports("InputNotFound", "stays protected").isUnready()
		if c.Objects["ServiceBinding shop/new"] == nil {
			l.t.Errorf("the new binding waits; BTP saw %q", l.Record)
		}
		l.Rejections[shopDB] = "cannot shrink"
		l.becomes(via+dbWith(lifted+", parameters: {memory: 1}")).reports("UpdateFailed", "cannot shrink", "stays protected")
	})
}

// The fallback of the name is the entry's first guess, and blocks nothing.
func TestMessageNamesTheGuessThatKeepsASafeguard(t *testing.T) {
	const named = `name: "${{ environment.?name.orValue('db') }}", when: "${{ environment.?on.orValue(true) }}", `
	for name, tc := range map[string]struct{ before, after, want string }{
		"Protection":         {"deletionProtection: true", "deletionProtection: false, " + guessedPolicy, "deletionPolicy reads environment"},
		"ProtectionByAdopt":  {"deletionProtection: true", "deletionProtection: false, adopt: '${{ environment.?adopt.orValue(true) }}'", "adopt reads environment"},
		"OrphanByPolicy":     {"deletionPolicy: Orphan", guessedPolicy, "deletionPolicy reads environment"},
		"OrphanByProtection": {"deletionPolicy: Orphan", guessedProtection, "deletionProtection reads environment"},
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				l.protecting(c, via+dbWith(named+tc.before))
				l.becomes(via+dbWith(named+tc.after)).reports("InputNotFound", tc.want)
				l.given("{policy: Delete, protect: false, adopt: true, 'on': true}").ready()
			})
		})
	}
}

// An instance in Crossplane's own cluster that is lost is no longer composed, but its mapping is.
func TestGuessRetiresNoMappingOfALostInstance(t *testing.T) {
	const mapping = "mappings: {%s: {instance: db, adminCredentialsSecretRef: {namespace: vault, name: admin}}}"
	for name, fields := range map[string]string{"Protected": "deletionProtection: true", "Imported": "adopt: true"} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			l.Plane.Put(vaultSecret())
			if name == "Imported" {
				l.Plane.Install(handMadeDB(t))
			}
			id := l.protecting(l.Plane, "namespace: shop\n"+dbWith(fields)+fmt.Sprintf(mapping, "db"))
			mapped := l.mapping(l.Plane, "shop")
			l.Vanish(l.Plane, l.Plane.Objects[shopDB])
			l.reports("InstanceLost").Record = nil

			off := dbWith(fields + ", when: '${{ environment.?on.orValue(false) }}'")
			l.becomes("namespace: shop\n" + off + fmt.Sprintf(mapping, "main")).settled().saw()
			l.allows(id).ready().saw("delete " + mapped)
		})
	}
}
