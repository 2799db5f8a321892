# In a tenant's workspace. root:kyma is the workspace that has the chart.
apiVersion: apis.kcp.io/v1alpha2
kind: APIBinding
metadata:
  name: kyma
spec:
  reference:
    export: {path: "root:kyma", name: kyma.fn.crossplane.io}
  # These are the claims that api-syncagent puts on the export. kcp grants only the verbs
  # that both sides have, letter for letter, so a list in place of "*" would grant none.
  permissionClaims:
  - {resource: secrets, verbs: ["*"], selector: {matchAll: true}, state: Accepted}
  - {resource: namespaces, verbs: ["*"], selector: {matchAll: true}, state: Accepted}
  - {resource: events, verbs: ["*"], selector: {matchAll: true}, state: Accepted}
---
# In the workspace that holds the catalog.
apiVersion: apis.kcp.io/v1alpha2
kind: APIBinding
metadata:
  name: kyma-catalog
spec:
  reference:
    export: {path: "root:kyma", name: catalog.kyma.fn.crossplane.io}
