---
# Source: shop/templates/secret.yaml
apiVersion: v1
kind: Secret
metadata: {name: db-parameters}
stringData:
  json: '{"password": "not-a-real-secret"}'
---
# Source: shop/templates/disabled.yaml
---
# Source: shop/templates/db.yaml
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata:
  name: shop-db
  labels:
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: shop
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-5"
spec:
  parametersFrom:
  - secretKeyRef: {name: db-parameters, key: json}
  servicePlanName: hdi-shared
  serviceOfferingName: hana
  externalName:
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata:
  name: shop-db
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {helm.sh/resource-policy: keep}
spec:
  serviceInstanceName: shop-db
  secretname: shop-db
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata:
  name: shop-smoke-test
  annotations: {helm.sh/hook: test}
spec: {serviceInstanceName: shop-db}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
