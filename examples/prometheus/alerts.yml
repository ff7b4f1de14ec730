# Alerts on "mqlab doctor URL --watch --listen HOST:PORT", and on a canary such as
# "mqlab bench URL --rate 20 --duration 24h --listen HOST:PORT".
groups:
  - name: mqlab-doctor
    rules:
      - alert: MqlabCriticalFinding
        expr: mqlab_findings{severity="critical"} > 0
        labels: {severity: critical}
        annotations:
          summary: "The rule {{ $labels.rule }} has a critical finding. The doctor's output has the remedy."
      - alert: MqlabWarning
        expr: mqlab_findings{severity="warning"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The rule {{ $labels.rule }} has warned for 10 minutes."
      - alert: MqlabClusterAway
        expr: mqlab_cluster_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: The doctor cannot reach the cluster, or sees too little of it.
      - alert: MqlabWatchStalled
        expr: time() - mqlab_last_round_timestamp_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: No round has ended for 10 minutes, so the findings are old.
  - name: mqlab-canary
    rules:
      - alert: MqlabMessagesUnaccounted
        expr: mqlab_unaccounted > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} acknowledged messages have not been delivered. They are late or lost."
      - alert: MqlabWritesStalled
        expr: mqlab_silent_seconds > 30
        labels: {severity: critical}
        annotations:
          summary: No send has been acknowledged for 30 seconds.
      - alert: MqlabSlowDelivery
        expr: histogram_quantile(0.99, rate(mqlab_latency_seconds_bucket{stage="end-to-end"}[5m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The 99th percentile of end-to-end latency is above a second.
  - name: mqlab
    rules:
      - alert: MqlabNotScraped
        expr: up{job=~"mqlab.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: mqlab does not answer, so none of its other alerts can fire.
