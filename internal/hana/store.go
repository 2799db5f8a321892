package hana

import (
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// Stores finds the admin store of each source, so that new mappings share it. One
// serves all the mappings of a step, and its zero value is ready to use.
type Stores struct {
	bySource map[string]stored.AdminStore
}

// share returns the store that a mapping is to use, given what storeOf says of it. It stays
// with the one that it has, as its InstanceMapping would otherwise change. If it has none,
// it takes any store of the source, and makes one only if there is none.
func (s *Stores) share(p *plan.Plan, store stored.AdminStore, has bool) stored.AdminStore {
	if s.bySource == nil {
		s.find(p)
	}
	other, exists := s.bySource[store.Source]
	if !exists {
		s.bySource[store.Source] = store
	} else if !has {
		return other
	}
	return store
}

// find lists the stores that exist, and those that an earlier step is about to make.
func (s *Stores) find(p *plan.Plan) {
	s.bySource = map[string]stored.AdminStore{}
	add := func(name string, body *structpb.Struct) {
		store, is := stored.AdminStoreOf(name, body)
		if _, known := s.bySource[store.Source]; is && !known && !kube.Deleting(body) {
			s.bySource[store.Source] = store
		}
	}
	for _, item := range p.Items {
		add(item.Name, item.Body)
	}
	for _, name := range p.EarlierNames() {
		add(name, p.Earlier(name))
	}
}

// storeOf returns the store of a source that a mapping has made, or that its
// InstanceMapping reads. If it has none, that is the one which it would make.
func storeOf(e *plan.Entry, source string) (_ stored.AdminStore, has bool) {
	own := stored.AdminStore{Maker: e.ID, Source: source}
	if e.Observed(own.Secret()) != nil {
		return own, true
	}
	for _, secret := range secretsOf(e) {
		if store := (stored.AdminStore{Maker: secret.Entry, Source: source}); store.Secret() == secret.Name {
			return store, true
		}
	}
	return own, e.Observed(own.Reader()) != nil
}

// secretsOf lists the composed Secrets that an entry's InstanceMappings read.
func secretsOf(e *plan.Entry) (secrets []*inventory.Item) {
	for _, mapping := range mappingsOf(e) {
		if secret := e.WithKey(inventory.MappingSpecOf(mapping.Declared).Secret().Key()); secret != nil {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// asMaker returns the handle through which each user of a store declares it. The
// resources keep their maker's ID, even once that entry is gone: their names are made from it.
func asMaker(e *plan.Entry, store stored.AdminStore) *plan.Entry {
	maker := e.Shared()
	maker.ID = store.Maker
	return maker
}

// join prepares a resource of a store for a declaration that replaces that of the
// store's previous user, in this step or in an earlier one.
func join(p *plan.Plan, store stored.AdminStore, name string, m *kube.Manifest) {
	m.Annotate(stored.AnnotationAdminSource, store.Source)

	var previous *structpb.Struct
	if d := p.Declarations()[name]; d != nil {
		previous = d.Body
	} else if stored.EntryOf(p.Earlier(name)) == store.Maker {
		previous = p.Earlier(name)
		p.Withdraw(name)
	}
	// A rotation must reach each user within that user's poll interval.
	theirs, err := time.ParseDuration(kube.Annotation(previous, kube.AnnotationPollInterval))
	if ours, _ := time.ParseDuration(m.Metadata.Annotations[kube.AnnotationPollInterval]); err == nil && theirs < ours {
		m.Annotate(kube.AnnotationPollInterval, theirs.String())
	}
}
