# Its status lists what team-a may use, on which clusters.
apiVersion: kyma.m.fn.crossplane.io/v1alpha1
kind: GrantReview
metadata: {name: grants, namespace: team-a}
spec: {}
