# For `promtool test rules`. Each example has a troubled series beside a sound one, and lists all that fires.
rule_files: [../../charts/jurybox/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a service is down when its last replica is gone, unless it may be scaled to zero
    interval: 1m
    input_series:
      - {series: 'jurybox_ready{component="gateway", instance="a"}', values: 1x5 stale}
      - {series: 'jurybox_ready{component="aggregator", instance="b"}', values: 1x5 stale}
      - {series: 'jurybox_ready{component="aggregator", instance="c"}', values: 1x30}
      - {series: 'jurybox_ready{component="generator", instance="d"}', values: 1x5 stale}
    promql_expr_test:
      - &firing
        expr: sum without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{alertname="JuryboxServiceDown", component="gateway"}', value: 1}]

  - name: a lasting outage fires, and a short one does not
    interval: 1m
    input_series:
      - {series: 'jurybox_reachable{dependency="database"}', values: 1x20 0x10}
      - {series: 'jurybox_reachable{dependency="bus"}', values: 1x27 0x3}
    promql_expr_test:
      - <<: *firing
        exp_samples: [{labels: '{alertname="JuryboxDependencyUnreachable", dependency="database"}', value: 1}]

  - name: errors fire, and refused input does not
    interval: 1m
    input_series:
      - {series: 'jurybox_api_calls_total{namespace="a", outcome="ok"}', values: 0+90x30}
      - {series: 'jurybox_api_calls_total{namespace="a", outcome="error"}', values: 0+10x30}
      - {series: 'jurybox_api_calls_total{namespace="b", outcome="refused"}', values: 0+90x30}
      - {series: 'jurybox_api_calls_total{namespace="b", outcome="error"}', values: 0+1x30}
    promql_expr_test:
      - <<: *firing
        exp_samples: [{labels: '{alertname="JuryboxApiErrors", namespace="a"}', value: 1}]

  - name: an old task fires, and two replicas' ages are not added
    interval: 1m
    input_series:
      - {series: 'jurybox_queue_age_seconds{topic="judge", instance="a"}', values: 0+60x30}
      - {series: 'jurybox_queue_age_seconds{topic="collect", instance="a"}', values: 200x30}
      - {series: 'jurybox_queue_age_seconds{topic="collect", instance="b"}', values: 200x30}
    promql_expr_test:
      - <<: *firing
        exp_samples: [{labels: '{alertname="JuryboxQueueStalled", topic="judge"}', value: 1}]

  - name: repeated failures and redeliveries fire, and a restart does not
    interval: 1m
    input_series:
      - {series: 'jurybox_tasks_total{kind="score", outcome="failed"}', values: 0x25 5x5}
      - {series: 'jurybox_tasks_total{kind="gate", outcome="failed"}', values: 0x25 1x5}
      - {series: 'jurybox_tasks_total{kind="collect", outcome="handed_back"}', values: 0x25 50x5}
      - {series: 'jurybox_redeliveries_total{topic="judge"}', values: 0+10x30}
      - {series: 'jurybox_redeliveries_total{topic="collect"}', values: 0x25 50x5}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="JuryboxTasksFailing", kind="score"}', value: 1}
          - {labels: '{alertname="JuryboxRedeliveries", topic="judge"}', value: 1}

  - name: a host that is down is told from one that limits, and from one that is only busy
    interval: 1m
    input_series:
      - {series: 'jurybox_requests_total{host="down", outcome="unavailable"}', values: 0+50x30}
      - {series: 'jurybox_requests_total{host="limits", outcome="ok"}', values: 0+50x30}
      - {series: 'jurybox_requests_total{host="limits", outcome="rate_limited"}', values: 0+50x30}
      - {series: 'jurybox_requests_total{host="busy", outcome="ok"}', values: 0+90x30}
      - {series: 'jurybox_requests_total{host="busy", outcome="rate_limited"}', values: 0+5x30}
      - {series: 'jurybox_requests_total{host="busy", outcome="unavailable"}', values: 0+5x30}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="JuryboxEndpointFailing", host="down"}', value: 1}
          - {labels: '{alertname="JuryboxRateLimited", host="limits"}', value: 1}

  - name: many unscored results fire, and a few in a small trial do not
    interval: 1m
    input_series:
      - {series: 'jurybox_recent_results{namespace="a", status="unscored"}', values: 100x40}
      - {series: 'jurybox_recent_results{namespace="a", status="jury", instance="a"}', values: 1500x40}
      - {series: 'jurybox_recent_results{namespace="a", status="jury", instance="b"}', values: 1500x40}
      - {series: 'jurybox_recent_results{namespace="b", status="unscored"}', values: 10x40}
      - {series: 'jurybox_recent_results{namespace="c", status="unscored"}', values: 100x40}
      - {series: 'jurybox_recent_results{namespace="c", status="jury"}', values: 9000x40}
    promql_expr_test:
      - <<: *firing
        eval_time: 40m
        exp_samples: [{labels: '{alertname="JuryboxManyUnscored", namespace="a"}', value: 1}]

  - name: vetoes that wait a day fire, and splits do not
    interval: 1m
    input_series:
      - {series: 'jurybox_review_backlog{namespace="a", reason="veto_failure"}', values: 2x1500}
      - {series: 'jurybox_review_backlog{namespace="b", reason="split"}', values: 90x1500}
    promql_expr_test:
      - <<: *firing
        eval_time: 25h
        exp_samples: [{labels: '{alertname="JuryboxVetoesAwaitReview", namespace="a"}', value: 1}]

  - name: the spend of all replicas is added
    interval: 1m
    input_series:
      - {series: 'jurybox_cost_usd_total{namespace="a", instance="a"}', values: 0+1x60}
      - {series: 'jurybox_cost_usd_total{namespace="a", instance="b"}', values: 0+1x60}
      - {series: 'jurybox_cost_usd_total{namespace="b", instance="c"}', values: 0+1x60}
    promql_expr_test:
      - <<: *firing
        eval_time: 1h
        exp_samples: [{labels: '{alertname="JuryboxSpendingFast", namespace="a"}', value: 1}]
