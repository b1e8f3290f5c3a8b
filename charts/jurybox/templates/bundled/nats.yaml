{{- $bundled := .Values.nats.bundled }}
{{- if $bundled.enabled }}
{{- $this := list . "nats" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "jurybox.selector" $this | nindent 4 }}
  ports:
    - {name: nats, port: 4222, targetPort: nats, appProtocol: tcp}
    - {name: monitor, port: 8222, targetPort: monitor}
---
# A StatefulSet never runs two pods at once, which would split the queues.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "jurybox.name" $this }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "jurybox.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "jurybox.selector" $this | fromYaml) .Values.commonLabels | toYaml | nindent 8 }}
    spec:
      {{- include "jurybox.pod" (list . .Values.defaults $bundled.podSecurityContext) | nindent 6 }}
      containers:
        - name: nats
          image: {{ quote $bundled.image }}
          command: [nats-server]
          args: [--addr, 0.0.0.0, --port, "4222", --http_port, "8222", --jetstream, --store_dir, /data, --user, jurybox, --pass, $(NATS_PASSWORD)]
          resources: {{ toJson ($bundled.resources | default dict) }}
          {{- include "jurybox.confined" . | nindent 10 }}
          env:
            {{- include "jurybox.secretVariable" (list "NATS_PASSWORD" $bundled.password (include "jurybox.name" $this)) | nindent 12 }}
          ports:
            - {name: nats, containerPort: 4222}
            - {name: monitor, containerPort: 8222}
          readinessProbe:
            httpGet: {path: /healthz, port: monitor}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}
            periodSeconds: 30
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - {name: data, emptyDir: {sizeLimit: 1Gi}}
{{- end }}
