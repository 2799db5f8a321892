apiVersion: platform.example.org/v1alpha1
kind: MultitenantApp
metadata:
  name: shop
spec:
  cluster: kyma
  namespace: shop
  url: https://shop.example.org
  memoryGB: 32
  tenants: [acme, globex]
  xsSecurity: |
    {
      "xsappname": "bookshop",
      "scopes": [{"name": "$XSAPPNAME.Order"}, {"name": "$XSAPPNAME.mtcallback"}],
      "role-templates": [{"name": "Customer", "scope-references": ["$XSAPPNAME.Order"]}]
    }
