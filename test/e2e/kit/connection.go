package kit

import (
	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/fake"
)

// A Connection is a scenario's own way into the Kyma cluster: an account, a
// proxy, and a kubeconfig for both on the control plane.
type Connection struct {
	// User is the account's name in Requests.
	User string

	s       *Scenario
	name    string
	account *controlplane.Account
	token   *controlplane.Token
	proxy   *controlplane.Proxy
}

// Connect makes an account on Kyma with ClusterRoles. On the control plane the
// name, such as "$NS", then is that of a Secret in the scenario's namespace with
// the key "kubeconfig", and of a ProviderConfig of each kind.
func (s *Scenario) Connect(name string, clusterRoles ...string) *Connection {
	s.t.Helper()
	account, err := s.Kyma.NewAccount(s.t.Context(), s.Namespace, s.Expand(name))
	s.must(err)
	proxy, err := s.Kyma.NewProxy()
	s.must(err)
	c := &Connection{User: account.User(), s: s, name: s.Expand(name), account: account, proxy: proxy}
	for _, role := range clusterRoles {
		c.Grant(role, "")
	}
	c.Renew()
	return c
}

// Grant binds a ClusterRole in a namespace or, given none, everywhere.
func (c *Connection) Grant(clusterRole, namespace string) (revoke func()) {
	s := c.s
	s.t.Helper()
	binding, err := c.account.Grant(s.t.Context(), clusterRole, s.Expand(namespace))
	s.must(err)
	return func() {
		s.t.Helper()
		s.must(s.Kyma.Client.Delete(s.t.Context(), binding))
	}
}

// Down makes the cluster unreachable through this connection.
func (c *Connection) Down() { c.proxy.Down() }

// Up ends what Down began.
func (c *Connection) Up() {
	c.s.t.Helper()
	c.s.must(c.proxy.Up())
}

// Expire returns once the current kubeconfig is refused, within ten seconds.
func (c *Connection) Expire() {
	c.s.t.Helper()
	c.s.must(c.token.Revoke(c.s.t.Context()))
}

// Renew writes a fresh kubeconfig to the Secret.
func (c *Connection) Renew() {
	s := c.s
	s.t.Helper()
	token, err := c.account.NewToken(s.t.Context())
	s.must(err)
	kubeconfig, err := token.Kubeconfig(c.proxy.Address)
	s.must(err)
	// The search for leaks then finds a copied kubeconfig too.
	kubeconfig = append(kubeconfig, "# "+fake.Canary+"\n"...)
	s.must(plane.ControlPlane.Apply(s.t.Context(), controlplane.ConnectionManifests(s.Namespace, c.name, kubeconfig)))
	c.token = token
}

// Rotate renews the kubeconfig, and then lets the previous one expire.
func (c *Connection) Rotate() {
	c.s.t.Helper()
	previous := c.token
	c.Renew()
	c.s.must(previous.Revoke(c.s.t.Context()))
}
