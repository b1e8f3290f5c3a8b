# Each alert has a runbook under its own name in docs/operations.md.
# Every aggregator reports the installation's gauges, so replicas are joined by max, never by sum.
groups:
  - name: jurybox-pipeline
    rules:
      # The other services may be scaled to zero. JuryboxQueueStalled tells when one is missed.
      - alert: JuryboxServiceDown
        expr: |
          group by (namespace, component) (last_over_time(jurybox_ready{component=~"gateway|aggregator"}[6h]))
          unless on (namespace, component) jurybox_ready == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No {{ $labels.component }} is ready.
          runbook: docs/operations.md#juryboxservicedown
      - alert: JuryboxDependencyUnreachable
        expr: min by (namespace, dependency) (jurybox_reachable) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A process cannot use the {{ $labels.dependency }}.
          runbook: docs/operations.md#juryboxdependencyunreachable
      - alert: JuryboxApiErrors
        expr: |
          sum by (namespace) (rate(jurybox_api_calls_total{outcome=~"error|unavailable"}[5m]))
          / sum by (namespace) (rate(jurybox_api_calls_total[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of API calls fail.
          runbook: docs/operations.md#juryboxapierrors
      - alert: JuryboxQueueStalled
        expr: max by (namespace, topic) (jurybox_queue_age_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A task on the queue {{ $labels.topic }} has waited over ten minutes for a worker.
          runbook: docs/operations.md#juryboxqueuestalled
      - alert: JuryboxTasksFailing
        expr: sum by (namespace, kind) (increase(jurybox_tasks_total{outcome="failed"}[15m])) > 3
        labels: {severity: warning}
        annotations:
          summary: Tasks of the kind {{ $labels.kind }} keep failing.
          runbook: docs/operations.md#juryboxtasksfailing
      - alert: JuryboxRedeliveries
        expr: sum by (namespace, topic) (rate(jurybox_redeliveries_total[5m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Messages on the queue {{ $labels.topic }} keep coming back.
          runbook: docs/operations.md#juryboxredeliveries
      - alert: JuryboxEndpointFailing
        expr: |
          sum by (namespace, host) (rate(jurybox_requests_total{outcome="unavailable"}[5m]))
          / sum by (namespace, host) (rate(jurybox_requests_total[5m])) > 0.2
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: Over 20% of requests to {{ $labels.host }} get no answer, or a server error.
          runbook: docs/operations.md#juryboxendpointfailing
      - alert: JuryboxRateLimited
        expr: |
          sum by (namespace, host) (rate(jurybox_requests_total{outcome="rate_limited"}[5m]))
          / sum by (namespace, host) (rate(jurybox_requests_total[5m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 25% of requests to {{ $labels.host }} get a 429.
          runbook: docs/operations.md#juryboxratelimited
  - name: jurybox-quality
    rules:
      - alert: JuryboxManyUnscored
        expr: |
          (max by (namespace) (jurybox_recent_results{status="unscored"}) >= 50)
          / sum by (namespace) (max by (namespace, status) (jurybox_recent_results{status!="stopped"})) > 0.05
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the last day's results are unscored.
          runbook: docs/operations.md#juryboxmanyunscored
      - alert: JuryboxVetoesAwaitReview
        expr: max by (namespace) (jurybox_review_backlog{reason=~"veto_.*"}) > 0
        for: 1d
        labels: {severity: info}
        annotations:
          summary: For a day there have been vetoes that await a reviewer.
          runbook: docs/operations.md#juryboxvetoesawaitreview
      - alert: JuryboxSpendingFast
        expr: sum by (namespace) (increase(jurybox_cost_usd_total[1h])) > 100
        labels: {severity: warning}
        annotations:
          summary: Models have cost over $100 in the last hour.
          runbook: docs/operations.md#juryboxspendingfast
