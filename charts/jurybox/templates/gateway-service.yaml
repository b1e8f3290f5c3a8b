{{- define "jurybox.grpcPort" -}}
{name: grpc, port: 8471, targetPort: grpc, appProtocol: {{ if .Values.grpcTls.existingSecret }}https{{ else }}kubernetes.io/h2c{{ end }}}
{{- end -}}

apiVersion: v1
kind: Service
metadata:
  {{- include "jurybox.metadata" (list . "gateway") | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "jurybox.selector" (list . "gateway") | nindent 4 }}
  ports:
    - {name: http, port: 8470, targetPort: http, appProtocol: http}
    - {{ include "jurybox.grpcPort" . }}
{{- if .Values.ingress.grpc.host }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "jurybox.metadata" (list . "grpc") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.grpc.serviceAnnotations }}
spec:
  selector:
    {{- include "jurybox.selector" (list . "gateway") | nindent 4 }}
  ports:
    - {{ include "jurybox.grpcPort" . }}
{{- end }}
