# Alert rules for function-kyma. For the Prometheus operator, make this the spec of a PrometheusRule.
groups:
- name: function-kyma
  rules:
  - alert: KymaServicesUnready
    expr: sum by (reason) (increase(function_kyma_responses_total{unready_for=~"1h|6h"}[15m])) > 0
    labels: {severity: warning}
    annotations:
      summary: A composite resource has been unready for over an hour, with the reason {{ $labels.reason }}.
  - alert: KymaServiceInstanceDeleted
    expr: sum by (cause) (increase(function_kyma_decisions_total{action="Delete", kind="ServiceInstance"}[15m])) > 0
    labels: {severity: warning}
    annotations:
      summary: A service instance is being deleted, for the cause {{ $labels.cause }}.
  - alert: KymaServiceInstanceLost
    expr: sum(increase(function_kyma_responses_total{reason="InstanceLost"}[15m])) > 0
    labels: {severity: critical}
    annotations:
      summary: A service instance has vanished, and is not made anew.
  - alert: KymaRotationOverdue
    expr: sum by (reason) (increase(function_kyma_responses_total{reason=~"RotationOverdue|RotationFailed"}[15m])) > 0
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: The credentials of a binding do not rotate, with the reason {{ $labels.reason }}.
