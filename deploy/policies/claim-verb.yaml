# To claim a class, or to change what a claim asks of it, takes the verb claim on
# the class. It is checked in the claim's namespace, so a RoleBinding can grant it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: claim-verb.kyma.fn.crossplane.io
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [kyma.fn.crossplane.io, kyma.m.fn.crossplane.io]
      apiVersions: ["*"]
      operations: [CREATE, UPDATE]
      resources: [classclaims]
  matchConditions:
  # Crossplane updates claims too, and a team without the verb can still delete its own.
  - name: asks-for-something
    expression: >-
      oldObject == null ||
      object.spec.?classRevision.orValue('') != oldObject.spec.?classRevision.orValue('') ||
      object.spec.?parameters.orValue({}) != oldObject.spec.?parameters.orValue({}) ||
      object.spec.?publish.orValue({}) != oldObject.spec.?publish.orValue({}) ||
      object.spec.?deliveries.orValue({}) != oldObject.spec.?deliveries.orValue({})
  validations:
  - expression: >-
      authorizer.group('kyma.fn.crossplane.io').resource('clusterinstanceclasses')
      .namespace(request.namespace).name(object.spec.classRef.name).check('claim').allowed()
    reason: Forbidden
    messageExpression: >-
      'you lack the verb claim on ClusterInstanceClass ' + object.spec.classRef.name + ': ask the platform team for it'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: claim-verb.kyma.fn.crossplane.io
spec:
  policyName: claim-verb.kyma.fn.crossplane.io
  validationActions: [Deny]
