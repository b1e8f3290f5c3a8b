# Lists every pod that has a metrics port, ready or not.
apiVersion: v1
kind: Service
metadata:
  {{- include "jurybox.metadata" (list . "metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "jurybox.selector" (list . "") | nindent 4 }}
  ports:
    - {name: metrics, port: 8472, targetPort: metrics}

{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- merge (include "jurybox.metadata" (list $ "metrics") | fromYaml) (pick . "labels") | toYaml | nindent 2 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "jurybox.selector" (list $ "metrics") | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      # The operator adds labels called service and endpoint, which must not displace a metric's own.
      honorLabels: true
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], targetLabel: service}
{{- end }}
{{- end }}

{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (include "jurybox.metadata" (list $ "alerts") | fromYaml) (pick . "labels") | toYaml | nindent 2 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboards }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- merge (include "jurybox.metadata" (list $ "dashboards") | fromYaml) (pick . "labels" "annotations") | toYaml | nindent 2 }}
data:
  {{- /* Grafana's sidecar puts every chart's files in one folder. */}}
  {{- range $path, $_ := $.Files.Glob "files/dashboards/*.json" }}
  jurybox-{{ base $path }}: {{ $.Files.Get $path | toJson }}
  {{- end }}
{{- end }}
{{- end }}
