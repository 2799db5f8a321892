// Package standin plays the BTP operator and provider-hana, where their binaries are
// not at hand. Both call package fake over HTTP. They keep the real ones' habits,
// such as a failure that stays in the status when its cause has gone.
package standin

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/functionkyma/function-kyma/test/fake"
)

// The operator takes its credentials from the Secret of this name in a resource's own
// namespace, or else in the management namespace.
const (
	CredentialsSecret   = "sap-btp-service-operator" //nolint:gosec // A name.
	ManagementNamespace = "kyma-system"
)

const (
	operatorFinalizer         = "services.cloud.sap.com/sap-btp-finalizer"
	labelManaged              = "services.cloud.sap.com/managed-by-sap-btp-operator"
	annotationPreventDeletion = "services.cloud.sap.com/preventDeletion"
)

// OperatorOptions configure an Operator.
type OperatorOptions struct {
	// HTTP trusts the fake's certificate.
	HTTP      *http.Client
	ClusterID string
	// Certificate, for 127.0.0.1 and signed by the PEM in CA, serves the webhook.
	Certificate tls.Certificate
	CA          []byte
}

// An Operator plays the BTP operator on one cluster.
type Operator struct {
	options OperatorOptions
	manager manager.Manager
	kube    client.Client
}

// NewOperator registers an operator's webhook on a cluster that has OperatorCRDs.
func NewOperator(ctx context.Context, cfg *rest.Config, options OperatorOptions) (*Operator, error) {
	mgr, kube, err := newManager(cfg)
	if err != nil {
		return nil, err
	}
	o := &Operator{options: options, manager: mgr, kube: kube}
	if err := control(mgr, kube, operatorFinalizer, o.reconcileInstance); err != nil {
		return nil, fmt.Errorf("cannot set up instance controller: %w", err)
	}
	if err := control(mgr, kube, operatorFinalizer, o.reconcileBinding); err != nil {
		return nil, fmt.Errorf("cannot set up binding controller: %w", err)
	}
	return o, o.registerWebhook(ctx)
}

// Run blocks until the context ends.
func (o *Operator) Run(ctx context.Context) error { return o.manager.Start(ctx) }

// serviceManager returns the API with the credentials for a namespace.
func (o *Operator) serviceManager(ctx context.Context, namespace string) (api, error) {
	secret := &corev1.Secret{}
	if o.kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: CredentialsSecret}, secret) != nil {
		if err := o.kube.Get(ctx, client.ObjectKey{Namespace: ManagementNamespace, Name: CredentialsSecret}, secret); err != nil {
			return api{}, err
		}
	}
	value := func(key string) string { return string(secret.Data[key]) }
	if value("clientid") == "" || value("sm_url") == "" || value("tokenurl") == "" {
		return api{}, errors.New("invalid Service-Manager credentials")
	}
	return newAPI(ctx, o.options.HTTP, value("sm_url"), clientcredentials.Config{
		ClientID: value("clientid"), ClientSecret: value("clientsecret"), TokenURL: value("tokenurl") + value("tokenurlsuffix"), AuthStyle: oauth2.AuthStyleInParams,
	}), nil
}

func (o *Operator) labels(m metav1.ObjectMeta) map[string][]string {
	return map[string][]string{fake.LabelCluster: {o.options.ClusterID}, fake.LabelNamespace: {m.Namespace}, fake.LabelName: {m.Name}}
}

// find looks in BTP for what a resource of this name has made before. It compares nothing else.
func (o *Operator) find(ctx context.Context, sm api, collection string, m metav1.ObjectMeta, externalName string) (*fake.Resource, error) {
	return first[fake.Resource](ctx, sm, collection, "name eq '%s' and context/clusterid eq '%s' and context/namespace eq '%s' and %s eq '%s'",
		externalName, o.options.ClusterID, m.Namespace, fake.LabelName, m.Name)
}

// follows reports whether the resource's operation is to be polled. A deletion waits for no other.
func (r report) follows(m metav1.ObjectMeta) bool {
	return r.OperationURL != "" && (r.OperationType == fake.Delete || m.DeletionTimestamp == nil)
}

// follow polls the resource's operation, and calls end once that has ended, well or not.
func follow(ctx context.Context, sm api, r report, end func(fake.Operation, report) (outcome, error)) (outcome, error) {
	op, err := get[fake.Operation](ctx, sm, r.OperationURL)
	switch {
	case err != nil:
		return r.failed(r.OperationType, err)
	case op.State == fake.InProgress:
		return polling, nil
	}
	r.OperationType, r.OperationURL = "", ""
	// The result is about the generation that began the operation.
	r.generation = r.ObservedGeneration
	return end(op, r)
}

// idIn returns the ID of the resource in the URL of an operation.
func idIn(operationURL string) string { return path.Base(path.Dir(path.Dir(operationURL))) }

// remove deletes a resource in BTP. One without an ID is looked for first.
func (o *Operator) remove(ctx context.Context, sm api, r report, collection, id string, m metav1.ObjectMeta, externalName string) (outcome, error) {
	if id == "" {
		found, err := o.find(ctx, sm, collection, m, externalName)
		if err != nil {
			return r.failed(fake.Delete, err)
		}
		if found == nil {
			return outcome{released: true}, nil
		}
		id = found.ID
	}
	url, err := sm.remove(ctx, collection+"/"+id)
	switch {
	case err != nil:
		return r.failed(fake.Delete, err)
	case url != "":
		return r.begun(fake.Delete, url), nil
	}
	return outcome{released: true}, nil
}

// parameters merges the top-level keys of all sources, which must not overlap.
func (o *Operator) parameters(ctx context.Context, namespace string, own map[string]any, sources []parametersSource) (map[string]any, error) {
	merged := map[string]any{}
	maps.Copy(merged, own)
	for _, from := range sources {
		ref, secret := from.SecretKeyRef, &corev1.Secret{}
		if err := o.kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, secret); err != nil {
			return nil, err
		}
		var more map[string]any
		if json.Unmarshal(secret.Data[ref.Key], &more) != nil {
			return nil, errors.New("failed to unmarshal parameters as JSON object")
		}
		for key, value := range more {
			if _, ok := merged[key]; ok {
				return nil, fmt.Errorf("conflict: duplicate entry for parameter %q", key)
			}
			merged[key] = value
		}
	}
	return merged, nil
}
