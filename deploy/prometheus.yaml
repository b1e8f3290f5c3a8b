global:
  scrape_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: jurybox
    honor_labels: true
    # By DNS, so that every replica of a scaled service is found.
    dns_sd_configs:
      - names: [gateway, generator, collector, annotation, judge-runner, aggregator]
        type: A
        port: 8472
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: service}
