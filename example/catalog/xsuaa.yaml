apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: ClusterInstanceClass
metadata:
  name: xsuaa
spec:
  description:
    short: Sign-in and scopes for an application
  provisioner:
    services:
      cluster:
        kymaClusterRef: {name: production}
      instances:
        auth:
          name: ${{ claim.name }}
          externalName: ${{ claim.id }}
          serviceOfferingName: xsuaa
          servicePlanName: application
          parameters:
            xsappname: ${{ claim.id }}
            tenant-mode: dedicated
            scopes: "${{ parameters.scopes.map(s, {'name': '$XSAPPNAME.' + s}) }}"
            oauth2-configuration:
              token-validity: ${{ parameters.tokenMinutes * 60 }}
      bindings:
        auth:
          name: ${{ claim.name }}
          instance: auth
          credentialsRotationPolicy: {enabled: true, rotationFrequency: 2160h, rotatedBindingTTL: 24h}
      publish: {binding: auth}
      parameterSchema:
        type: object
        properties:
          scopes:
            description: The application's scopes.
            type: array
            items: {type: string, maxLength: 60}
            maxItems: 50
            default: []
          tokenMinutes:
            description: How long a token is valid.
            type: integer
            minimum: 5
            maximum: 720
            default: 60
