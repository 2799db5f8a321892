apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata: {name: central-hana, namespace: databases}
spec: {serviceOfferingName: hana-cloud, servicePlanName: hana}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata: {name: central-hana-admin, namespace: databases}
spec: {serviceOfferingName: hana-cloud, servicePlanName: admin-api-access, parameters: {technicalUser: true}}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata: {name: central-hana-admin, namespace: databases}
spec: {serviceInstanceName: central-hana-admin, secretName: admin-api, secretRootKey: credentials}
