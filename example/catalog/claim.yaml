# The credentials arrive in the Secret team-a/login-binding.
apiVersion: kyma.m.fn.crossplane.io/v1alpha1
kind: ClassClaim
metadata: {name: login, namespace: team-a}
spec:
  classRef: {name: xsuaa}
  parameters:
    scopes: [Order, Admin]
