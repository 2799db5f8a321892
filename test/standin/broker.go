package standin

import (
	"errors"
	"fmt"
	"maps"
)

// An origin is the Kubernetes resource behind an instance or a binding.
type origin struct{ clusterID, namespace, name string }

func (o origin) call(verb Verb, kind Kind, id string) Call {
	return Call{Verb: verb, Kind: kind, ClusterID: o.clusterID, Namespace: o.namespace, Name: o.name, ID: id}
}

type instance struct {
	origin
	id, offering, plan string
	parameters         map[string]any
	shared             bool
	// databaseID is where an HDI container or a schema lives.
	databaseID string
}

func (in *instance) request(verb Verb) Call {
	c := in.call(verb, Instance, in.id)
	c.Plan, c.Parameters = in.plan, parametersText(in.parameters)
	return c
}

type binding struct {
	origin
	instanceID  string
	credentials map[string]any
	// rotated marks credentials that were replaced, and work until revoked.
	rotated bool
}

func parametersText(parameters map[string]any) string {
	if len(parameters) == 0 {
		return ""
	}
	return string(encode(parameters))
}

// Exists reports whether BTP has an instance or a binding with the ID.
func (b *BTP) Exists(id string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.instances[id] != nil || b.bindings[id] != nil
}

// Lose removes an instance as someone in the BTP cockpit would. The operator notices
// at its next reconcile.
func (b *BTP) Lose(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.instances, id)
}

// RevokeRotated ends the validity of the credentials that a binding had before
// its rotations, as their rotatedBindingTTL would.
func (b *BTP) RevokeRotated(namespace, name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.bindings, func(_ string, bd *binding) bool {
		return bd.rotated && bd.namespace == namespace && bd.name == name
	})
}

// findInstance lets the operator recover an instance whose resource was recreated.
func (b *BTP) findInstance(o origin) (id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, in := range b.instances {
		if in.origin == o {
			return in.id
		}
	}
	return ""
}

func (b *BTP) provision(in *instance) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	check := func() (err error) {
		if err := checkCatalog(in.offering, in.plan); err != nil {
			return err
		}
		if in.plan == planReference {
			id, _ := in.parameters["referenced_instance_id"].(string)
			if target := b.instances[id]; target == nil || !target.shared {
				return fmt.Errorf("referenced instance %q does not exist or is not shared", id)
			}
		}
		if in.offering == offeringContainer {
			id, _ := in.parameters["database_id"].(string)
			in.databaseID, err = b.mappedDatabase(in.origin, id)
		}
		return err
	}
	return b.begin(in.request(Create), check, func() { b.instances[in.id] = in })
}

func (b *BTP) update(want *instance) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	in := b.instances[want.id]
	check := func() error {
		if in == nil {
			return fmt.Errorf("instance %s does not exist", want.id)
		}
		if in.offering != want.offering {
			return fmt.Errorf("an instance of %q cannot move to a plan of %q", in.offering, want.offering)
		}
		return checkCatalog(want.offering, want.plan)
	}
	return b.begin(want.request(Update), check, func() {
		in.plan, in.parameters, in.shared = want.plan, want.parameters, want.shared
	})
}

func (b *BTP) deprovision(id string) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	in := b.instances[id]
	if in == nil {
		return "", fmt.Errorf("instance %s does not exist", id)
	}
	check := func() (err error) {
		for _, bd := range b.bindings {
			if bd.instanceID == id {
				return errors.New("the instance still has bindings")
			}
		}
		if in.offering == offeringContainer {
			_, err = b.mappedDatabase(in.origin, in.databaseID)
		}
		return err
	}
	return b.begin(in.call(Delete, Instance, id), check, func() {
		delete(b.instances, id)
		maps.DeleteFunc(b.mappings, func(m MappingID, _ mapping) bool { return m.DatabaseID == id })
	})
}

func (b *BTP) bind(o origin, id, instanceID string, parameters map[string]any) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c := o.call(Create, Binding, id)
	c.Parameters = parametersText(parameters)
	check := func() error {
		if b.instances[instanceID] == nil {
			return fmt.Errorf("instance %s does not exist", instanceID)
		}
		return nil
	}
	return b.begin(c, check, func() {
		for _, earlier := range b.bindings {
			earlier.rotated = earlier.rotated || earlier.origin == o
		}
		b.bindings[id] = &binding{origin: o, instanceID: instanceID, credentials: credentials(b.instances[instanceID], id)}
	})
}

// unbind also removes the credentials from before rotations.
func (b *BTP) unbind(o origin, id string) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.begin(o.call(Delete, Binding, id), func() error { return nil }, func() {
		maps.DeleteFunc(b.bindings, func(_ string, bd *binding) bool { return bd.origin == o })
	})
}

// findBinding returns the ID and credentials that a resource was last given.
func (b *BTP) findBinding(o origin) (string, map[string]any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, bd := range b.bindings {
		if bd.origin == o && !bd.rotated {
			return id, bd.credentials
		}
	}
	return "", nil
}
