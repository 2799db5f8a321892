# One claim is a whole stack: mapping, container and binding. The admin
# credentials stay in the namespaces databases and crossplane-system.
apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: ClusterInstanceClass
metadata:
  name: hdi-container
spec:
  description:
    short: An HDI container on the central HANA Cloud database
  provisioner:
    services:
      cluster:
        kymaClusterRef: {name: production}
      mappings:
        central:
          serviceInstanceRef: {name: hana, namespace: databases}
          adminBindingRef: {name: hana-admin, namespace: databases}
          targetNamespace: ${{ claim.namespace }}
      instances:
        container:
          name: ${{ claim.name }}
          externalName: ${{ claim.id }}
          serviceOfferingName: hana
          servicePlanName: hdi-shared
          deletionProtection: true
          parameters:
            database_id: ${{ mappings.central.serviceInstanceID }}
            schema: ${{ parameters.?schema }}
      bindings:
        container:
          name: ${{ claim.name }}
          instance: container
          credentialsRotationPolicy: {enabled: true, rotationFrequency: 2160h, rotatedBindingTTL: 24h}
      publish: {binding: container}
      parameterSchema:
        type: object
        properties:
          schema:
            description: The schema's name. HANA Cloud makes one up if it is left out.
            type: string
            pattern: ^[A-Z][A-Z0-9_]*$
