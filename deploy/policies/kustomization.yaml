apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- resource-ref.yaml
- resource-refs.yaml
- claim-verb.yaml
