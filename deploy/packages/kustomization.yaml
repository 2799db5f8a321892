# make xpkg copies this folder, and fills in the registry, the version and the namespaces.
# Each package has the name that Crossplane would give it as a dependency, so none is installed twice.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- provider-kubernetes.yaml
- provider-hana.yaml
- activation.yaml
- function.yaml
- configuration.yaml
# deploy/keep.yaml refuses to delete what has this label.
labels:
- pairs: {kyma.fn.crossplane.io/keep: "true"}
