{{- $topics := dict "generator" "generate" "collector" "collect" "annotation" "annotate" "judge-runner" "judge" "aggregator" "aggregate" }}
{{- $monitoring := .Values.nats.monitoring }}
{{- $bundled := printf "%s.%s.svc:8222" (include "jurybox.name" (list . "nats")) .Release.Namespace }}
{{- range $name, $service := include "jurybox.services" . | fromYaml }}
{{- $this := list $ $name }}
{{- with $service.autoscaling }}
{{- if eq .kind "hpa" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "jurybox.name" $this }}}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .cpuPercent }}}
{{- else if eq .kind "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ include "jurybox.name" $this }}}
  {{- /* Never 0: a service makes its own consumer, and NATS removes one that nobody reads. */}}
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: {{ $monitoring.endpoint | default $bundled | quote }}
        useHttps: {{ quote $monitoring.https }}
        account: {{ quote $monitoring.account }}
        stream: JURYBOX
        consumer: server-{{ get $topics $name }}
        lagThreshold: {{ quote .tasksPerReplica }}
{{- end }}
{{- end }}
{{- end }}
