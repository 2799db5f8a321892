# Crossplane deletes a package's kinds with it, and so every resource of those kinds.
# This is in no kustomization: whatever deletes the packages would delete it first.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: keep.kyma.fn.crossplane.io
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
      - {key: kyma.fn.crossplane.io/keep, operator: Exists}
    resourceRules:
    - apiGroups: [pkg.crossplane.io]
      apiVersions: ["*"]
      operations: [DELETE]
      resources: [configurations, providers, functions, deploymentruntimeconfigs]
  validations:
  - expression: "false"
    reason: Forbidden
    message: >-
      To delete function-kyma's packages can delete every claim, and its database. Apply the install folder again,
      or uninstall as its docs say. To delete only this, first remove its label kyma.fn.crossplane.io/keep.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: keep.kyma.fn.crossplane.io
spec:
  policyName: keep.kyma.fn.crossplane.io
  validationActions: [Deny]
