# A patch for Argo CD's ConfigMap argocd-cm. For a kind of your own, add a line.
data:
  resource.customizations.health.kyma.fn.crossplane.io_KymaServiceInstance: &check |
    local conditions = {}
    for _, c in ipairs(obj.status and obj.status.conditions or {}) do
      conditions[c.type] = c
    end
    local services, synced, ready = conditions.ServicesReady, conditions.Synced or {}, conditions.Ready or {}
    local passing = {Provisioning = true, Terminating = true, Waiting = true, Retiring = true}

    if synced.reason == "ReconcilePaused" then
      return {status = "Suspended", message = synced.message}
    end
    if synced.observedGeneration and synced.observedGeneration < obj.metadata.generation then
      return {status = "Progressing", message = "Crossplane has yet to see this change"}
    end
    if services and services.status == "False" and not passing[services.reason] then
      return {status = "Degraded", message = services.reason .. ": " .. (services.message or "")}
    end
    if synced.status == "False" then
      return {status = "Degraded", message = synced.message}
    end
    if services and services.status == "True" and ready.status == "True" then
      return {status = "Healthy"}
    end
    return {status = "Progressing", message = services and services.message or ready.message}
  resource.customizations.health.kyma.fn.crossplane.io_KymaServiceBinding: *check
  resource.customizations.health.kyma.fn.crossplane.io_KymaInstanceMapping: *check
  resource.customizations.health.kyma.fn.crossplane.io_ClassClaim: *check
  resource.customizations.health.kyma.fn.crossplane.io_XKymaServiceInstance: *check
  resource.customizations.health.kyma.fn.crossplane.io_XKymaServiceBinding: *check
  resource.customizations.health.kyma.fn.crossplane.io_XKymaInstanceMapping: *check
  resource.customizations.health.kyma.fn.crossplane.io_XClassClaim: *check
  resource.customizations.health.kyma.fn.crossplane.io_ClusterInstanceClass: *check
  resource.customizations.health.kyma.fn.crossplane.io_KymaCluster: *check
  resource.customizations.health.kyma.m.fn.crossplane.io_KymaServiceInstance: *check
  resource.customizations.health.kyma.m.fn.crossplane.io_KymaServiceBinding: *check
  resource.customizations.health.kyma.m.fn.crossplane.io_KymaInstanceMapping: *check
  resource.customizations.health.kyma.m.fn.crossplane.io_ClassClaim: *check
  resource.customizations.health.kyma.m.fn.crossplane.io_GrantReview: *check
