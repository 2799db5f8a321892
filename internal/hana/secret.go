package hana

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// An adminSource is a Secret of the control plane, or else a binding.
//
// Each source has an admin store of its own. A mapping that is being replaced
// so keeps the credentials that can delete it, and never gets ones that were
// granted for other IDs.
type adminSource struct {
	secret  kube.Ref
	binding *btp.Service
	// id is equal for sources that are read in the same way into the same place.
	id string
}

func (s *resolver) adminSource() (adminSource, *reason.Problem) {
	if ref := s.in.AdminCredentialsSecretRef; ref != nil {
		secret := kube.SecretRef(cmp.Or(ref.Namespace, s.e.XR.HomeNamespace(), s.e.XR.System), ref.Name)
		return adminSource{secret: secret, id: stored.Digest(s.secretNamespace(), secret.Key(), ref.Key)}, nil
	}

	// A key whose value is missing is empty. Alone, it would give the id of no keys at all,
	// and make the reader of that source ask for a key that no Secret has.
	if slices.Contains(s.in.AdminSecretKeys, "") {
		return adminSource{}, reason.Problemf(reason.Waiting, "waits for the values of adminSecretKeys")
	}
	binding := s.r.AdminBinding
	if ref := s.in.AdminBindingRef; binding == nil && ref != nil {
		c, problem := s.r.Connect()
		if problem != nil {
			return adminSource{}, problem
		}
		binding = &btp.Service{Cluster: &c, Target: btp.BindingKind.At(cmp.Or(ref.Namespace, s.in.Namespace), ref.Name)}
	} else if binding == nil || binding.Cluster == nil || binding.SecretName() == "" {
		return adminSource{}, cmp.Or(s.r.Waiting, reason.Problemf(reason.Waiting, "waits for its admin binding"))
	}
	id := stored.Digest(s.secretNamespace(), binding.Cluster.ID(), binding.Target.Key(), strings.Join(s.in.AdminSecretKeys, " "))
	return adminSource{binding: binding, id: id}, nil
}

func (s *resolver) secretNamespace() string {
	return cmp.Or(s.in.CredentialsSecretNamespace, s.e.XR.SecretNamespace())
}

// secret declares the Secret for provider-hana. It returns nil until that exists,
// and then keeps the last credentials: without them a mapping cannot be deleted.
// With onlyExisting it follows a rotation, but starts nothing new.
func (s *resolver) secret(onlyExisting bool) (*usage.End, *reason.Problem) {
	from, problem := s.adminSource()
	if problem != nil {
		return nil, problem
	}
	store, has := storeOf(s.e, from.id)
	if !onlyExisting {
		store = s.r.Stores.share(s.e.Plan, store, has)
	}
	name, m := store.Secret(), kube.NewManifest(kube.SecretRef(s.secretNamespace(), ""))
	observed := s.e.ObservedAs(name, m.Ref())
	if observed == nil && onlyExisting {
		return nil, nil
	}

	admin, problem := s.read(from, store)
	switch {
	case problem == nil:
		m.Type, m.Data = "Opaque", credentials.Data{stored.KeyAdminCredentials: admin}.Encoded()
		join(s.e.Plan, store, name, &m)
		composed := asMaker(s.e, store).Declare(name, m)
		if observed == nil {
			// Crossplane applies in no order, and a mapping that came first would fail.
			return nil, reason.Problemf(reason.Provisioning, "%s is being applied", composed.Ref)
		}
		return &composed, nil
	case slices.Contains(secretsOf(s.e), observed):
		// No other mapping moves to the last credentials, which may have been revoked.
		return new(observed.End()), problem
	}
	return nil, problem
}

func (s *resolver) read(from adminSource, store stored.AdminStore) ([]byte, *reason.Problem) {
	if from.binding == nil {
		s.e.Expect(plan.Expectation{Ref: from.secret, Else: reason.AdminCredentialsIncomplete, Keys: []string{s.in.AdminCredentialsSecretRef.Key}})
		body, problem := s.e.Fetch(from.secret, reason.AdminCredentialsIncomplete, "create it, or correct adminCredentialsSecretRef")
		if problem != nil {
			return nil, problem
		}
		return AdminCredentials(credentials.FromSecret(body), s.in.AdminCredentialsSecretRef.Key)
	}

	query := cluster.SecretQuery{Keys: s.in.AdminSecretKeys, MirrorNamespace: s.in.CredentialsSecretNamespace}
	reader := store.Reader()
	creds, problem := btp.ReadCredentials(asMaker(s.e, store), reader, *from.binding, query, func(m *kube.Manifest) { join(s.e.Plan, store, reader, m) })
	s.used = append(s.used, creds.Holders...)
	if problem != nil && (problem.Reason == reason.SecretNotFound || problem.Reason == reason.KeyNotFound) {
		problem = &reason.Problem{Reason: reason.AdminCredentialsIncomplete, Message: problem.Message}
	}
	if problem != nil {
		return nil, problem
	}
	return AdminCredentials(creds.Data, "")
}
