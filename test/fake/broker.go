package fake

import (
	"errors"
	"fmt"
	"maps"
)

// An origin is the Kubernetes resource behind an instance or a binding.
type origin struct{ clusterID, namespace, name string }

// A service is what instances and bindings have in common.
type service struct {
	origin
	id, externalName string
	ready            bool
	last             *operation
}

func (s *service) call(verb Verb, kind Kind) Call {
	return Call{Verb: verb, Kind: kind, ClusterID: s.clusterID, Namespace: s.namespace, Name: s.name, ID: s.id}
}

type instance struct {
	service
	offering, plan string
	parameters     map[string]any
	shared         bool
	// databaseID is where an HDI container or a schema lives.
	databaseID string
}

func (in *instance) request(verb Verb) Call {
	c := in.call(verb, Instance)
	c.Plan, c.Parameters = in.plan, parametersText(in.parameters)
	return c
}

type binding struct {
	service
	instanceID  string
	credentials map[string]any
	// rotatedFrom is the name that it had before a rotation replaced it.
	rotatedFrom string
	// failed is true if its creation has. It stays until it is cleaned up.
	failed bool
}

func parametersText(parameters map[string]any) string {
	if len(parameters) == 0 {
		return ""
	}
	return string(encode(parameters))
}

// Exists reports whether BTP has an instance or a binding with the ID.
func (b *BTP) Exists(id string) bool {
	defer b.lock()()
	return b.instances[id] != nil && b.instances[id].ready || b.bindings[id] != nil && b.bindings[id].ready
}

// Lose removes an instance as someone in the BTP cockpit would. The operator notices
// at its next reconcile.
func (b *BTP) Lose(id string) {
	defer b.lock()()
	delete(b.instances, id)
}

// RevokeRotated ends the validity of the credentials that a binding had before
// its rotations, as their rotatedBindingTTL would.
func (b *BTP) RevokeRotated(namespace, name string) {
	defer b.lock()()
	maps.DeleteFunc(b.bindings, func(_ string, bd *binding) bool { return bd.namespace == namespace && bd.rotatedFrom == name })
}

// start begins an operation on a service, unless a Fault turns the call away.
func (b *BTP) start(s *service, c Call, ch change) (*operation, error) {
	if err := b.intercept(c); err != nil {
		return nil, err
	}
	op, err := b.begin(c, ch)
	if op != nil {
		s.last = op
	}
	return op, err
}

// An instance or a binding can be found from the moment at which its creation is accepted.
func (b *BTP) provision(in *instance) (*operation, error) {
	op, err := b.start(&in.service, in.request(Create), change{
		check: func() (err error) {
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
		},
		commit: func() { in.ready = true },
		undo:   func() { delete(b.instances, in.id) },
	})
	if err == nil {
		b.instances[in.id] = in
	}
	return op, err
}

func (b *BTP) update(in *instance, want instance) (*operation, error) {
	return b.start(&in.service, want.request(Update), change{
		check: func() error {
			if in.offering != want.offering {
				return fmt.Errorf("an instance of %q cannot move to a plan of %q", in.offering, want.offering)
			}
			return nil
		},
		commit: func() { in.externalName, in.plan, in.parameters = want.externalName, want.plan, want.parameters },
	})
}

func (b *BTP) share(in *instance, shared bool) error {
	c := in.call(map[bool]Verb{true: Share, false: Unshare}[shared], Instance)
	if err := b.intercept(c); err != nil || in.shared == shared {
		return err
	}
	_, err := b.begin(c, change{
		check: func() error {
			if !b.hasPlan(in.offering, planReference) {
				return fmt.Errorf("the plan %q does not support instance sharing", in.plan)
			}
			return nil
		},
		commit: func() { in.shared = shared },
	})
	return err
}

func (b *BTP) deprovision(in *instance) (*operation, error) {
	return b.start(&in.service, in.call(Delete, Instance), change{
		check: func() (err error) {
			for _, bd := range b.bindings {
				if bd.instanceID == in.id && !bd.failed {
					return errors.New("the instance still has bindings")
				}
			}
			if in.offering == offeringContainer {
				_, err = b.mappedDatabase(in.origin, in.databaseID)
			}
			return err
		},
		commit: func() {
			delete(b.instances, in.id)
			maps.DeleteFunc(b.mappings, func(m MappingID, _ mapping) bool { return m.DatabaseID == in.id })
		},
	})
}

func (b *BTP) bind(bd *binding, parameters map[string]any) (*operation, error) {
	c := bd.call(Create, Binding)
	c.Parameters = parametersText(parameters)
	op, err := b.start(&bd.service, c, change{
		check: func() error {
			if in := b.instances[bd.instanceID]; in == nil || !in.ready {
				return fmt.Errorf("instance %s does not exist", bd.instanceID)
			}
			return nil
		},
		commit: func() { bd.ready, bd.credentials = true, b.credentials(b.instances[bd.instanceID], bd.id) },
		undo:   func() { bd.failed = true },
	})
	if err == nil {
		b.bindings[bd.id] = bd
	}
	return op, err
}

// unbind does not record the operator's cleaning up after a rotation or a failure.
func (b *BTP) unbind(bd *binding) (*operation, error) {
	remove := change{check: noCheck, commit: func() { delete(b.bindings, bd.id) }}
	if bd.rotatedFrom == "" && !bd.failed {
		return b.start(&bd.service, bd.call(Delete, Binding), remove)
	}
	op := &operation{change: remove, id: newID(), call: Call{Verb: Delete, ID: bd.id}}
	b.operations[op.id], b.running = op, append(b.running, op)
	return op, nil
}
