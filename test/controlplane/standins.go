package controlplane

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/functionkyma/function-kyma/test/fake"
	"github.com/functionkyma/function-kyma/test/standin"
)

// startStandIns starts BTP and the operators: real ones, or their stand-ins.
func (p *Plane) startStandIns(ctx context.Context) error {
	file, err := p.openLog("standin")
	if err != nil {
		return err
	}
	logger := logr.FromSlogHandler(slog.NewTextHandler(file, nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	// They run until Stop, whatever becomes of the context of Start.
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var standIns sync.WaitGroup
	p.stopStandIns = func() {
		cancel()
		standIns.Wait()
		closeQuietly(file)
	}
	start := func(run func(context.Context) error) {
		standIns.Go(func() {
			if err := run(running); err != nil && running.Err() == nil {
				p.mu.Lock()
				defer p.mu.Unlock()
				p.standInErr = fmt.Errorf("cannot run stand-in: %w", err)
			}
		})
	}

	p.standIns = start
	if p.btpClient, err = p.serveBTP(start); err != nil {
		return err
	}
	return p.startOperators(ctx, p.btpClient, start)
}

// A starter runs something in this process until Stop.
type starter func(run func(context.Context) error)

func (p *Plane) certificate() tls.Certificate {
	return tls.Certificate{Certificate: [][]byte{p.leaf.cert.Raw}, PrivateKey: p.leaf.key}
}

// serveBTP returns a client that trusts the server.
func (p *Plane) serveBTP(start starter) (*http.Client, error) {
	listener, err := tls.Listen("tcp", loopback(0), &tls.Config{Certificates: []tls.Certificate{p.certificate()}})
	if err != nil {
		return nil, fmt.Errorf("cannot listen for BTP: %w", err)
	}
	p.btpURL = "https://" + listener.Addr().String()
	server := &http.Server{Handler: p.BTP.Handler(p.btpURL), ReadHeaderTimeout: time.Minute}
	start((&manager.Server{Name: "btp", Server: server, Listener: listener, ShutdownTimeout: new(time.Second)}).Start)

	roots := x509.NewCertPool()
	roots.AddCert(p.authority.cert)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 32}}, nil
}

const operatorConfig = `
apiVersion: v1
kind: Namespace
metadata: {name: kyma-system}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kyma-system, name: sap-btp-operator-config}
data: {CLUSTER_ID: %q}
---
`

// OperatorCredentials returns the Secret with which the operator calls BTP for a namespace.
func (p *Plane) OperatorCredentials(namespace string) string {
	return fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata:
  namespace: %s
  name: %s
  labels: {services.cloud.sap.com/managed-by-sap-btp-operator: "true"}
stringData: {clientid: %s, clientsecret: %s, sm_url: %[5]q, tokenurl: %[5]q, tokenurlsuffix: /oauth/token}`,
		namespace, standin.CredentialsSecret, fake.OperatorClientID, fake.OperatorClientSecret, p.btpURL)
}

func (p *Plane) startOperators(ctx context.Context, transport *http.Client, start starter) error {
	for _, c := range p.Clusters() {
		if err := c.Apply(ctx, fmt.Sprintf(operatorConfig, c.ID)+p.OperatorCredentials(standin.ManagementNamespace)); err != nil {
			return err
		}
	}
	// An installed function needs the one port that the real operator's webhooks can have.
	if binary := os.Getenv(EnvOperator); binary != "" && p.options.Bare == "" {
		return p.startRealOperators(ctx, binary)
	}
	for _, c := range p.Clusters() {
		operator, err := standin.NewOperator(ctx, c.Config, standin.OperatorOptions{HTTP: transport, ClusterID: c.ID, Certificate: p.certificate(), CA: p.authority.certPEM})
		if err != nil {
			return err
		}
		start(operator.Run)
	}
	return nil
}

func (p *Plane) startProviderHANA(ctx context.Context) error {
	if binary := os.Getenv(EnvProviderHANA); binary != "" {
		return p.startRealProviderHANA(ctx, binary)
	}
	return p.startHANAStandIn(p.ControlPlane.Config)
}

func (p *Plane) startHANAStandIn(config *rest.Config) error {
	hana, err := standin.NewHANAProvider(config, p.btpClient)
	if err == nil {
		p.standIns(hana.Run)
	}
	return err
}
