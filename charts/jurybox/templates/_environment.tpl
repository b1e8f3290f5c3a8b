{{/* The settings that all six services share. */}}
{{- define "jurybox.settings" -}}
{{- $credentials := dict -}}
{{- range $name, $credential := .Values.credentials -}}
{{- $entry := dict "env" (print "CREDENTIAL_" $name) "url" $credential.url -}}
{{- if hasKey $credential "projects" }}{{ $_ := set $entry "projects" $credential.projects }}{{ end -}}
{{- with $credential.requestsPerMinute }}{{ $_ := set $entry "requests_per_minute" . }}{{ end -}}
{{- $_ := set $credentials $name $entry -}}
{{- end -}}
JURYBOX_HOME: /tmp/jurybox
JURYBOX_HOST: 0.0.0.0
JURYBOX_HTTP_PORT: "8470"
JURYBOX_GRPC_PORT: "8471"
JURYBOX_METRICS_PORT: "8472"
JURYBOX_PUBLIC_URL: {{ include "jurybox.publicUrl" . | quote }}
JURYBOX_MIGRATE: "false"
JURYBOX_NATS_REPLICAS: {{ .Values.nats.replicas | quote }}
JURYBOX_ALLOWED_HOSTS: {{ join "," .Values.allowedHosts | quote }}
JURYBOX_CREDENTIALS: {{ toJson $credentials | quote }}
JURYBOX_DRAIN_DELAY_SECONDS: {{ .Values.drain.delaySeconds | quote }}
JURYBOX_DRAIN_SECONDS: {{ .Values.drain.seconds | quote }}
JURYBOX_LOG_FORMAT: json
{{- with .Values.tracing.endpoint }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote . }}
{{- end }}
{{- end -}}

{{/* Takes (list VARIABLE REFERENCE), and then the name of a Secret that the chart makes in its absence. */}}
{{- define "jurybox.secretVariable" -}}
{{- $reference := index . 1 -}}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: {name: {{ $reference.existingSecret | default (last .) | quote }}, key: {{ $reference.key | quote }}}
{{- end -}}

{{- define "jurybox.tokenVariable" -}}
{{ include "jurybox.secretVariable" (list "JURYBOX_TOKEN" .Values.token (include "jurybox.name" (list . "token"))) }}
{{- end -}}

{{- define "jurybox.databaseVariables" -}}
{{- if .Values.database.bundled.enabled -}}
{{- $host := include "jurybox.name" (list . "postgresql") -}}
{{ include "jurybox.secretVariable" (list "PGPASSWORD" .Values.database.bundled.password $host) }}
- {name: JURYBOX_DATABASE_URL, value: "postgresql://jurybox@{{ $host }}:5432/jurybox"}
{{- else -}}
{{ include "jurybox.secretVariable" (list "JURYBOX_DATABASE_URL" .Values.database.url) }}
{{- end -}}
{{- end -}}

{{- define "jurybox.natsVariables" -}}
{{- if .Values.nats.bundled.enabled -}}
{{- $host := include "jurybox.name" (list . "nats") -}}
{{ include "jurybox.secretVariable" (list "NATS_PASSWORD" .Values.nats.bundled.password $host) }}
- {name: JURYBOX_NATS_URL, value: "nats://jurybox:$(NATS_PASSWORD)@{{ $host }}:4222"}
{{- else -}}
{{ include "jurybox.secretVariable" (list "JURYBOX_NATS_URL" .Values.nats.url) }}
{{- end -}}
{{- end -}}

{{- define "jurybox.gatewayVariables" -}}
{{ include "jurybox.tokenVariable" . }}
{{- with .Values.oidc }}
{{- if .issuer }}
- {name: JURYBOX_OIDC_ISSUER, value: {{ quote .issuer }}}
- {name: JURYBOX_OIDC_CLIENT_ID, value: {{ quote .clientId }}}
- {name: JURYBOX_OIDC_GROUPS_CLAIM, value: {{ quote .groupsClaim }}}
- {name: JURYBOX_OIDC_GROUPS, value: {{ toJson .groups | replace "$" "$$" | quote }}}
{{ include "jurybox.secretVariable" (list "JURYBOX_OIDC_CLIENT_SECRET" .clientSecret) }}
{{- end }}
{{- end }}
{{- end -}}

{{/* The secret files of a component, as a JSON list of {variable, secret, key}. Takes (list $ COMPONENT). */}}
{{- define "jurybox.files" -}}
{{- $values := (first .).Values -}}
{{- $component := last . -}}
{{- $wanted := dict "PGSSLROOTCERT" $values.database.ca -}}
{{- if eq $component "test" -}}
{{- $wanted = dict "JURYBOX_SERVER_CA" (merge (dict "key" "ca.crt") $values.grpcTls) -}}
{{- else if ne $component "migrate" -}}
{{- $_ := set $wanted "JURYBOX_NATS_CA" $values.nats.ca -}}
{{- $_ = set $wanted "JURYBOX_NATS_CREDS" $values.nats.creds -}}
{{- $_ = set $wanted "JURYBOX_NATS_CERT" (merge (dict "key" "tls.crt") $values.nats.clientCertificate) -}}
{{- $_ = set $wanted "JURYBOX_NATS_KEY" (merge (dict "key" "tls.key") $values.nats.clientCertificate) -}}
{{- end -}}
{{- if eq $component "gateway" -}}
{{- $_ := set $wanted "JURYBOX_TLS_CERT" (merge (dict "key" "tls.crt") $values.grpcTls) -}}
{{- $_ = set $wanted "JURYBOX_TLS_KEY" (merge (dict "key" "tls.key") $values.grpcTls) -}}
{{- end -}}
{{- $files := list -}}
{{- range $variable, $file := $wanted -}}
{{- if $file.existingSecret -}}
{{- $files = append $files (dict "variable" $variable "secret" $file.existingSecret "key" $file.key) -}}
{{- end -}}
{{- end -}}
{{- toJson $files -}}
{{- end -}}

{{/* The last of a container's variables. Takes (list SETTINGS FILES). */}}
{{- define "jurybox.otherVariables" -}}
{{- range last . }}
- {name: {{ .variable }}, value: /etc/jurybox/{{ lower .variable }}}
{{- end }}
{{- range (first .).extraEnv }}
- {{ toJson . }}
{{- end }}
{{- end -}}
