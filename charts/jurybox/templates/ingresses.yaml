{{- range $port, $service := dict "http" "gateway" "grpc" "grpc" }}
{{- $ingress := get $.Values.ingress $port }}
{{- if $ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "jurybox.metadata" (list $ $port) | nindent 2 }}
  annotations: {{ toJson $ingress.annotations }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $ingress.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "jurybox.name" (list $ $service) }}, port: {name: {{ $port }}}}
{{- end }}
{{- end }}
