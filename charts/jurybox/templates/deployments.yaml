{{- range $name, $service := include "jurybox.services" . | fromYaml }}
{{- $this := list $ $name }}
{{- $files := include "jurybox.files" $this | fromJsonArray }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  {{- if eq $service.autoscaling.kind "none" }}
  replicas: {{ $service.replicas }}
  {{- end }}
  revisionHistoryLimit: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "jurybox.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "jurybox.labels" $this | fromYaml) $service.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- $checksum := dict "checksum/settings" (include "jurybox.settings" $ | sha256sum) }}
        {{- merge $checksum $service.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "jurybox.pod" (list $ $service $service.podSecurityContext) | nindent 6 }}
      {{- /* The last 15 seconds are for handing work back and sending the last spans. */}}
      terminationGracePeriodSeconds: {{ add (ternary $.Values.drain.delaySeconds 0 (eq $name "gateway")) $.Values.drain.seconds 15 }}
      {{- with $service.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      {{- with $service.spreadOver }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "jurybox.selector" $this | nindent 14 }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $name }}
          {{- include "jurybox.container" (list $ $service) | nindent 10 }}
          command: [jurybox, serve, {{ $name }}]
          envFrom:
            - configMapRef: {name: {{ include "jurybox.name" (list $ "settings") }}}
          env:
            {{- include "jurybox.databaseVariables" $ | nindent 12 }}
            {{- include "jurybox.natsVariables" $ | nindent 12 }}
            {{- if eq $name "gateway" }}
            {{- include "jurybox.gatewayVariables" $ | nindent 12 }}
            {{- end }}
            {{- if include "jurybox.callers" $ | fromYamlArray | has $name }}
            {{- range $credential, $reference := $.Values.credentials }}
            {{- include "jurybox.secretVariable" (list (print "CREDENTIAL_" $credential) $reference) | nindent 12 }}
            {{- end }}
            {{- end }}
            {{- include "jurybox.otherVariables" (list $service $files) | indent 12 }}
          ports:
            {{- if eq $name "gateway" }}
            - {name: http, containerPort: 8470}
            - {name: grpc, containerPort: 8471}
            {{- end }}
            - {name: metrics, containerPort: 8472}
          # Started: the schema is current. A pod waits ten minutes for that, and then starts again.
          startupProbe:
            httpGet: {path: /startupz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # Ready: it reaches the database and NATS, and is not draining.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          # Live: the process answers. An outage elsewhere restarts nothing.
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
      {{- include "jurybox.storage" (list $service $files) | indent 6 }}
{{- end }}
