# Crossplane takes whatever spec.crossplane.resourceRefs lists for a resource that the
# composite resource has composed, and deletes it if that is not desired. Only those who
# may write the status anyway may set the field: Crossplane, and an administrator.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: resource-refs.kyma.m.fn.crossplane.io
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [kyma.m.fn.crossplane.io]
      apiVersions: ["*"]
      operations: [CREATE, UPDATE]
      resources: ["*"]
  validations:
  - expression: >-
      object.spec.?crossplane.?resourceRefs.orValue([]) == (oldObject == null ? [] : oldObject.spec.?crossplane.?resourceRefs.orValue([])) ||
      authorizer.group(request.resource.group).resource(request.resource.resource).subresource('status').namespace(request.namespace).check('update').allowed()
    reason: Forbidden
    message: spec.crossplane.resourceRefs is set by Crossplane. Leave it out of a new resource, and as it is in an existing one.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: resource-refs.kyma.m.fn.crossplane.io
spec:
  policyName: resource-refs.kyma.m.fn.crossplane.io
  validationActions: [Deny]
