# In the cluster that Crossplane runs in, beside api-syncagent.
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: kymaserviceinstances.kyma.fn.crossplane.io
spec:
  resource: {apiGroup: kyma.fn.crossplane.io, kind: KymaServiceInstance, versions: [v1alpha1]}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: kymainstancemappings.kyma.fn.crossplane.io
spec:
  resource: {apiGroup: kyma.fn.crossplane.io, kind: KymaInstanceMapping, versions: [v1alpha1]}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: kymaservicebindings.kyma.fn.crossplane.io
spec:
  resource: {apiGroup: kyma.fn.crossplane.io, kind: KymaServiceBinding, versions: [v1alpha1]}
  related:
  - identifier: binding
    origin: service
    version: v1
    resource: secrets
    cleanup: true
    # Without this, a rotation does not reach the workspace.
    watch: {bySelector: {}}
    object:
      reference: {path: status.binding.name}
---
apiVersion: syncagent.kcp.io/v1alpha1
kind: PublishedResource
metadata:
  name: classclaims.kyma.fn.crossplane.io
spec:
  resource: {apiGroup: kyma.fn.crossplane.io, kind: ClassClaim, versions: [v1alpha1]}
  related:
  - identifier: binding
    origin: service
    version: v1
    resource: secrets
    cleanup: true
    # Without this, a rotation does not reach the workspace.
    watch: {bySelector: {}}
    object:
      reference: {path: status.binding.name}
