# Crossplane deletes a package's kinds with it, and so every resource of those kinds.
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
      resources: [configurations, providers]
  validations:
  - expression: "false"
    reason: Forbidden
    message: >-
      Every resource of this package's kinds would go with it, and so would the databases that those stand for.
      If you mean that, first remove its label kyma.fn.crossplane.io/keep. If not, apply the install folder again.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: keep.kyma.fn.crossplane.io
spec:
  policyName: keep.kyma.fn.crossplane.io
  validationActions: [Deny]
