apis:
  # Create the APIResourceSchemas and both APIExports.
  create: true
  # kcp makes a slice for each export by itself; turn this on if yours does not.
  endpointSlices: false

rbac:
  # Create the roles for the controllers and consumers below.
  create: true

# The export with the claims.
tenant:
  name: kyma.fn.crossplane.io
  # {name, namespace} of a Secret that pins the export's identity across re-creation.
  identitySecretRef: {}
  # Who serves the export, as in [{kind: User, name: api-syncagent}].
  controllers: []
  # The users and groups who may bind it.
  consumers: []
  # Claim the tenants' Secrets, for a controller of your own. api-syncagent adds that claim
  # itself, and cannot update an export that has it already.
  claimSecrets: false

# The export with the classes.
catalog:
  name: catalog.kyma.fn.crossplane.io
  identitySecretRef: {}
  controllers: []
  consumers: []

# For a second release, in the workspace that holds the classes.
catalogWorkspace:
  create: false
  # The users and groups who may read them.
  readers: []
