package standin

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/functionkyma/function-kyma/test/fake"
)

// registerWebhook serves admission on loopback. One mutating webhook does the
// work of the operator's four, since it may refuse as well.
func (o *Operator) registerWebhook(ctx context.Context) error {
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{o.options.Certificate}})
	if err != nil {
		return fmt.Errorf("cannot listen for admission: %w", err)
	}
	handler := &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, req admission.Request) admission.Response {
		if fake.Kind(req.Kind.Kind) == fake.Instance {
			return review(req, admitInstance)
		}
		return review(req, admitBinding)
	})}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	if err := o.manager.Add(&manager.Server{Name: "admission", Server: server, Listener: listener, ShutdownTimeout: new(time.Second)}); err != nil {
		return fmt.Errorf("cannot serve admission: %w", err)
	}
	err = o.kube.Create(ctx, &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "sap-btp-operator"},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name:                    "admission." + operatorAPI.Group,
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(registrationv1.SideEffectClassNone),
			ClientConfig:            registrationv1.WebhookClientConfig{URL: new("https://" + listener.Addr().String()), CABundle: o.options.CA},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update, registrationv1.Delete},
				Rule: registrationv1.Rule{
					APIGroups:   []string{operatorAPI.Group},
					APIVersions: []string{operatorAPI.Version},
					Resources:   []string{"serviceinstances", "servicebindings"},
				},
			}},
		}},
	})
	if err != nil {
		return fmt.Errorf("cannot register webhook: %w", err)
	}
	return nil
}

func review[T any](req admission.Request, admit func(old, next *T, user authenticationv1.UserInfo) error) admission.Response {
	var old, next *T
	for into, raw := range map[**T][]byte{&old: req.OldObject.Raw, &next: req.Object.Raw} {
		if len(raw) == 0 {
			continue
		}
		if err := json.Unmarshal(raw, into); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
	}
	if err := admit(old, next, req.UserInfo); err != nil {
		return admission.Denied(err.Error())
	}
	if next == nil {
		return admission.Allowed("")
	}
	// As with the operator, the way through Go types makes empty lists vanish.
	return admission.PatchResponseFromRaw(req.Object.Raw, encode(next))
}
