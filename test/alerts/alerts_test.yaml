rule_files: [../../deploy/prometheus/alerts.yaml]
tests:
- name: an XR that is slow, and one that stays unready
  interval: 1m
  input_series:
  - {series: 'function_kyma_responses_total{reason="Provisioning", unready_for="15m"}', values: 0+1x60}
  - {series: 'function_kyma_responses_total{reason="NotGranted", unready_for="1h"}', values: 0+0x10 1+1x9 10+0x40}
  alert_rule_test:
  - {eval_time: 10m, alertname: KymaServicesUnready}
  - eval_time: 15m
    alertname: KymaServicesUnready
    exp_alerts:
    - exp_labels: {severity: warning, reason: NotGranted}
      exp_annotations: {summary: "A composite resource has been unready for over an hour, with the reason NotGranted."}
  - {eval_time: 40m, alertname: KymaServicesUnready}
- name: one delete, on one of two replicas
  interval: 1m
  input_series:
  - {series: 'function_kyma_decisions_total{pod="a", action="Delete", cause="TurnedOff", kind="ServiceInstance"}', values: 0+0x10 1+0x30}
  - {series: 'function_kyma_decisions_total{pod="b", action="Delete", cause="TurnedOff", kind="ServiceInstance"}', values: 0+0x41}
  - {series: 'function_kyma_decisions_total{pod="b", action="Delete", cause="EntryRemoved", kind="ServiceBinding"}', values: 0+1x41}
  alert_rule_test:
  - {eval_time: 10m, alertname: KymaServiceInstanceDeleted}
  - eval_time: 12m
    alertname: KymaServiceInstanceDeleted
    exp_alerts:
    - exp_labels: {severity: warning, cause: TurnedOff}
      exp_annotations: {summary: "A service instance is being deleted, for the cause TurnedOff."}
  - {eval_time: 30m, alertname: KymaServiceInstanceDeleted}
- name: a lost instance
  interval: 1m
  input_series:
  - {series: 'function_kyma_responses_total{reason="InstanceLost", unready_for="0"}', values: 0+0x5 1+1x5}
  alert_rule_test:
  - {eval_time: 5m, alertname: KymaServiceInstanceLost}
  - eval_time: 7m
    alertname: KymaServiceInstanceLost
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations: {summary: "A service instance has vanished, and is not made anew."}
- name: a rotation that fails once, and one that stays overdue
  interval: 1m
  input_series:
  - {series: 'function_kyma_responses_total{reason="RotationFailed", unready_for="0"}', values: 0 1+0x60}
  - {series: 'function_kyma_responses_total{reason="RotationOverdue", unready_for="0"}', values: 0+1x60}
  alert_rule_test:
  - {eval_time: 20m, alertname: KymaRotationOverdue}
  - eval_time: 35m
    alertname: KymaRotationOverdue
    exp_alerts:
    - exp_labels: {severity: warning, reason: RotationOverdue}
      exp_annotations: {summary: "The credentials of a binding do not rotate, with the reason RotationOverdue."}
