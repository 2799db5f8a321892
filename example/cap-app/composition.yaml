apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: cap-app
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: CAPApp
  mode: Pipeline
  pipeline:
  - step: services
    functionRef:
      name: function-kyma
    input:
      apiVersion: kyma.fn.crossplane.io/v1beta1
      kind: Services
      cluster:
        providerConfigRef:
          name: ${{ xr.spec.cluster }}
      namespace: ${{ xr.spec.namespace }}
      instances:
        db:
          name: ${{ xr.metadata.name }}-db
          serviceOfferingName: hana-cloud
          servicePlanName: hana
          parameters:
            data:
              memory: ${{ xr.spec.memoryGB }}
              generateSystemPassword: true
          deletionProtection: true
          deletionPolicy: Orphan
        admin:
          serviceOfferingName: hana-cloud
          servicePlanName: admin-api-access
          parameters:
            technicalUser: true
        hdi:
          serviceOfferingName: hana
          servicePlanName: hdi-shared
          parameters:
            database_id: ${{ instances.db.id }}
          deletionProtection: true
        xsuaa:
          serviceOfferingName: xsuaa
          servicePlanName: application
          parameters:
            xsappname: ${{ xr.metadata.name }}
            tenant-mode: dedicated
            scopes:
            - name: $XSAPPNAME.Order
            oauth2-configuration:
              refresh-token-validity: 2592000
        destination:
          serviceOfferingName: destination
          servicePlanName: lite
      bindings:
        admin:
          instance: admin
          credentialsRotationPolicy:
            enabled: true
            rotationFrequency: 720h
            rotatedBindingTTL: 24h
        hdi:
          instance: hdi
          secretName: ${{ xr.metadata.name }}-db
        xsuaa: {instance: xsuaa}
        destination: {instance: destination}
      mappings:
        db: {instance: db, adminBinding: admin}
      status:
        databaseID: ${{ instances.db.id }}
        databaseSecret: ${{ bindings.hdi.secretName }}
