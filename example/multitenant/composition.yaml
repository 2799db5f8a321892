apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: multitenant
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: MultitenantApp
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
        xsuaa:
          serviceOfferingName: xsuaa
          servicePlanName: application
          parameters: >
            ${{ json.decode(xr.spec.xsSecurity).merge({'xsappname': xr.metadata.name, 'tenant-mode': 'shared'}) }}
        saas-registry:
          serviceOfferingName: saas-registry
          servicePlanName: application
          parameters:
            appName: ${{ xr.metadata.name }}
            xsappname: ${{ xr.metadata.name }}
            appUrls:
              onSubscription: ${{ xr.spec.url }}/-/cds/saas-provisioning/tenant/{tenantId}
          dependsOn: [instances.xsuaa]
        service-manager:
          serviceOfferingName: service-manager
          servicePlanName: container
        auditlog:
          serviceOfferingName: auditlog
          servicePlanName: standard
        db:
          name: ${{ xr.metadata.name }}-db
          serviceOfferingName: hana-cloud
          servicePlanName: hana
          parameters:
            data:
              memory: ${{ xr.spec.memoryGB }}
              generateSystemPassword: true
          deletionProtection: true
        admin:
          serviceOfferingName: hana-cloud
          servicePlanName: admin-api-access
          parameters:
            technicalUser: true
        # Each container waits for the mapping into its namespace.
        hdi:
          forEach: ${{ xr.spec.tenants }}
          name: hdi
          externalName: ${{ xr.metadata.name }}-${{ each.key }}
          namespace: ${{ each.key }}
          serviceOfferingName: hana
          servicePlanName: hdi-shared
          parameters:
            database_id: ${{ instances.db.id }}
      bindings:
        xsuaa: {instance: xsuaa}
        saas-registry: {instance: saas-registry}
        service-manager: {instance: service-manager}
        auditlog: {instance: auditlog}
        admin: {instance: admin}
        # It follows the loop of its instance.
        hdi:
          instance: hdi
          name: hdi
          namespace: ${{ each.key }}
      mappings:
        db:
          forEach: ${{ xr.spec.tenants }}
          instance: db
          adminBinding: admin
          targetNamespace: ${{ each.key }}
      status:
        databaseID: ${{ instances.db.id }}
        readyTenants: ${{ bindings.hdi.filter(tenant, bindings.hdi[tenant].ready) }}
