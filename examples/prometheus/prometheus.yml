# prometheus --config.file examples/prometheus/prometheus.yml
global: {scrape_interval: 5s, evaluation_interval: 5s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: mqlab-doctor
    static_configs: [{targets: ["127.0.0.1:9464"]}]
  - job_name: mqlab-canary
    static_configs: [{targets: ["127.0.0.1:9465"]}]
