package standin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2/clientcredentials"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/functionkyma/function-kyma/test/fake"
)

// MappingPollInterval is how often a healthy InstanceMapping is checked, which
// changes its lastSyncTime.
const MappingPollInterval = time.Minute

// A HANAProvider plays provider-hana's InstanceMapping controller.
type HANAProvider struct {
	manager manager.Manager
	kube    client.Client
	http    *http.Client
}

// NewHANAProvider returns a provider for a cluster that has ProviderCRDs.
func NewHANAProvider(cfg *rest.Config, transport *http.Client) (*HANAProvider, error) {
	mgr, kube, err := newManager(cfg)
	if err != nil {
		return nil, err
	}
	p := &HANAProvider{manager: mgr, kube: kube, http: transport}
	// Its own status writes must not wake it, as each poll makes one.
	changed := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	if err := control(mgr, kube, "finalizer.managedresource.crossplane.io", p.reconcile, changed); err != nil {
		return nil, fmt.Errorf("cannot set up mapping controller: %w", err)
	}
	return p, nil
}

// Run blocks until the context ends.
func (p *HANAProvider) Run(ctx context.Context) error { return p.manager.Start(ctx) }

func (p *HANAProvider) reconcile(ctx context.Context, m *instanceMapping) (outcome, error) {
	set := func(conditionType string, status metav1.ConditionStatus, reason, message string) {
		meta.SetStatusCondition(&m.Status.Conditions, metav1.Condition{
			Type: conditionType, Status: status, Reason: reason, Message: message, ObservedGeneration: m.Generation,
		})
	}
	if m.Annotations["crossplane.io/paused"] == "true" {
		return outcome{}, nil
	}
	verb := fake.Create
	if m.DeletionTimestamp != nil {
		if m.Spec.DeletionPolicy == "Orphan" {
			return outcome{released: true}, nil
		}
		verb = fake.Delete
	}
	if err := p.sync(ctx, verb, m); err != nil {
		// As with any managed resource, a failure leaves Ready as it was.
		set("Synced", metav1.ConditionFalse, "ReconcileError", err.Error())
		return retrying, nil
	}
	if verb == fake.Delete {
		return outcome{released: true}, nil
	}
	set("Synced", metav1.ConditionTrue, "ReconcileSuccess", "")
	if meta.FindStatusCondition(m.Status.Conditions, conditionReady) == nil {
		// Only the next observation shows that the mapping is there.
		set(conditionReady, metav1.ConditionFalse, "Creating", "")
		return outcome{after: 100 * time.Millisecond}, nil
	}
	set(conditionReady, metav1.ConditionTrue, "Available", "")
	m.Status.AtProvider.Exists, m.Status.AtProvider.LastSync = true, new(metav1.Now())
	return outcome{after: MappingPollInterval}, nil
}

// sync makes a mapping exist (Create) or not (Delete). Even to look takes valid credentials.
func (p *HANAProvider) sync(ctx context.Context, verb fake.Verb, m *instanceMapping) error {
	want := m.Spec.ForProvider
	admin, err := p.adminAPI(ctx, want.Credentials)
	if err != nil {
		return err
	}
	path := fake.MappingsPath(want.DatabaseID)
	list, err := get[fake.Mappings](ctx, admin, path)
	if err != nil && !hasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("cannot list instance mappings: %w", err)
	}
	exists := slices.ContainsFunc(list.Mappings, func(t fake.MappingTarget) bool {
		return t.PrimaryID == want.PrimaryID && ptr.Equal(t.SecondaryID, want.SecondaryID)
	})
	switch {
	case exists == (verb == fake.Create):
		return nil
	case exists:
		_, err = admin.remove(ctx, path+"?"+url.Values{"primaryID": {want.PrimaryID}, "secondaryID": {ptr.Deref(want.SecondaryID, "")}}.Encode())
	default:
		_, err = admin.call(ctx, http.MethodPost, path, fake.MappingTarget{Platform: want.Platform, PrimaryID: want.PrimaryID, SecondaryID: want.SecondaryID, IsDefault: want.IsDefault}, nil)
	}
	if err != nil {
		return fmt.Errorf("cannot %s instance mapping: %w", verb, err)
	}
	return nil
}

func (p *HANAProvider) adminAPI(ctx context.Context, ref secretKeyRef) (api, error) {
	secret := &corev1.Secret{}
	if err := p.kube.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, secret); err != nil {
		return api{}, fmt.Errorf("cannot get admin credentials secret: %w", err)
	}
	var c struct {
		BaseURL string
		UAA     struct{ URL, ClientID, ClientSecret string }
	}
	// The parser's error could quote a credential.
	if json.Unmarshal(secret.Data[ref.Key], &c) != nil {
		return api{}, errors.New("cannot parse admin credentials: want JSON in which uaa is an object")
	}
	return newAPI(ctx, p.http, "https://"+c.BaseURL, clientcredentials.Config{ClientID: c.UAA.ClientID, ClientSecret: c.UAA.ClientSecret, TokenURL: c.UAA.URL + "/oauth/token"}), nil
}
