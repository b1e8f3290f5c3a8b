{{/* Some of the release's pods, as a label selector. Takes (list $ COMPONENTS). */}}
{{- define "jurybox.pods" -}}
{{- $labels := include "jurybox.selector" (list (first .) "") | fromYaml -}}
{{- $among := dict "key" "app.kubernetes.io/component" "operator" "In" "values" (last .) -}}
{{- dict "matchLabels" $labels "matchExpressions" (list $among) | toJson -}}
{{- end -}}

{{/* Takes (list $ NAME COMPONENTS DIRECTION RULES). */}}
{{- define "jurybox.policy" }}
{{- $ := first . }}
{{- $direction := index . 3 }}
{{- if last . }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "jurybox.metadata" (list $ (index . 1)) | nindent 2 }}
spec:
  podSelector: {{ include "jurybox.pods" (list $ (index . 2)) }}
  policyTypes: [{{ title $direction }}]
  {{ $direction }}:
    {{- last . | toYaml | nindent 4 }}
{{- end }}
{{- end }}

{{/* Lets peers in. A rule without peers would let everyone in. Takes (list $ NAME COMPONENT_LIST PORTS PEERS). */}}
{{- define "jurybox.admit" }}
{{- $ports := list }}
{{- range index . 3 }}{{ $ports = append $ports (dict "port" .) }}{{ end }}
{{- if last . }}
{{- include "jurybox.policy" (concat (slice . 0 3) (list "ingress" (list (dict "from" (last .) "ports" $ports)))) }}
{{- end }}
{{- end }}

{{/* Both ends of a connection within the release. Takes (list $ CLIENTS SERVER PORT). */}}
{{- define "jurybox.connect" }}
{{- $ := first . }}
{{- $clients := index . 1 }}
{{- $server := index . 2 }}
{{- $from := dict "podSelector" (include "jurybox.pods" (list $ $clients) | fromJson) }}
{{- $to := dict "podSelector" (include "jurybox.pods" (list $ (list $server)) | fromJson) }}
{{- $rule := dict "to" (list $to) "ports" (list (dict "port" (last .))) }}
{{- include "jurybox.policy" (list $ (print "to-" $server) $clients "egress" (list $rule)) }}
{{- include "jurybox.admit" (list $ $server (list $server) (list (last .)) (list $from)) }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $from := .Values.networkPolicy.from }}
{{- $egress := .Values.networkPolicy.egress }}
{{- $settings := include "jurybox.services" . | fromYaml }}
{{- $services := keys $settings | sortAlpha }}
{{- $writers := append $services "migrate" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "jurybox.metadata" (list . "deny") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "jurybox.selector" (list . "") | nindent 6 }}
  policyTypes: [Ingress, Egress]

{{- include "jurybox.admit" (list . "users" (list "gateway") (list 8470 8471) $from.gateway) }}
{{- include "jurybox.admit" (list . "metrics" $services (list 8472) $from.metrics) }}
{{- include "jurybox.connect" (list . (list "test") "gateway" 8471) }}
{{- include "jurybox.policy" (list . "to-dns" (append $writers "test") "egress" $egress.dns) }}

{{- if .Values.database.bundled.enabled }}
{{- include "jurybox.connect" (list . $writers "postgresql" 5432) }}
{{- else }}
{{- include "jurybox.policy" (list . "to-postgresql" $writers "egress" $egress.database) }}
{{- end }}

{{- if .Values.nats.bundled.enabled }}
{{- include "jurybox.connect" (list . $services "nats" 4222) }}
{{- $scalers := list }}
{{- range $settings }}{{ $scalers = append $scalers .autoscaling.kind }}{{ end }}
{{- if has "keda" $scalers }}
{{- include "jurybox.admit" (list . "keda" (list "nats") (list 8222) $from.keda) }}
{{- end }}
{{- else }}
{{- include "jurybox.policy" (list . "to-nats" $services "egress" $egress.nats) }}
{{- end }}

{{- if .Values.allowedHosts }}
{{- $callers := include "jurybox.callers" . | fromYamlArray }}
{{- include "jurybox.policy" (list . "to-allowed-hosts" $callers "egress" $egress.allowedHosts) }}
{{- end }}
{{- if .Values.oidc.issuer }}
{{- include "jurybox.policy" (list . "to-oidc" (list "gateway") "egress" $egress.oidc) }}
{{- end }}
{{- if .Values.tracing.endpoint }}
{{- include "jurybox.policy" (list . "to-tracing" $services "egress" $egress.tracing) }}
{{- end }}
{{- end }}
