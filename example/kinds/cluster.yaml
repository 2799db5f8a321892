# The platform team registers the cluster once, and says who may use what in it.
apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: KymaCluster
metadata:
  name: production
spec:
  kymaConnectionRef:
    secretRef: {name: production-kubeconfig, namespace: crossplane-system}
  grants:
  - claimNamespaces: [team-a]
    namespaces: [shop]
    services:
    - {offering: destination, plans: [lite]}
    - {offering: xsuaa, plans: [application]}
    - {offering: hana, plans: [hdi-shared], max: 5}
