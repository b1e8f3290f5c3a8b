{{/* Short enough for the longest name that is made from it, KEDA's autoscaler of the judge runner. */}}
{{- define "jurybox.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-jurybox" .Release.Name) (contains "jurybox" .Release.Name) -}}
{{- $name = .Values.fullnameOverride | default $name -}}
{{- if gt (len $name) 40 -}}
{{- $name = printf "%s-%s" (trunc 33 $name | trimSuffix "-") (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{/* These four take (list $ COMPONENT). */}}
{{- define "jurybox.name" -}}
{{ include "jurybox.fullname" (first .) }}-{{ last . }}
{{- end -}}

{{- define "jurybox.selector" -}}
app.kubernetes.io/name: jurybox
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{- define "jurybox.labels" -}}
{{- $ := first . -}}
{{ include "jurybox.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" }}
{{- with $.Values.commonLabels }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{- define "jurybox.metadata" -}}
name: {{ include "jurybox.name" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "jurybox.labels" . | nindent 2 }}
{{- end -}}

{{/* The six services as YAML, each with its own values laid over the defaults. */}}
{{- define "jurybox.services" -}}
{{- range $name := list "gateway" "generator" "collector" "annotation" "judge-runner" "aggregator" }}
{{ $name }}: {{ mergeOverwrite (deepCopy $.Values.defaults) (get $.Values.services $name | default dict) | toJson }}
{{- end }}
{{- end -}}

{{/* The services that call models and targets. The gateway does so for Score. */}}
{{- define "jurybox.callers" -}}
[gateway, generator, collector, judge-runner]
{{- end -}}

{{- define "jurybox.publicUrl" -}}
{{- if .Values.publicUrl -}}
{{ trimSuffix "/" .Values.publicUrl }}
{{- else if .Values.ingress.http.host -}}
http{{ if .Values.ingress.http.tlsSecret }}s{{ end }}://{{ .Values.ingress.http.host }}
{{- else -}}
http://127.0.0.1:8470
{{- end -}}
{{- end -}}

{{- define "jurybox.serviceAccount" -}}
{{- $account := .Values.serviceAccount -}}
{{ $account.name | default (ternary (include "jurybox.fullname" .) "default" $account.create) }}
{{- end -}}
