{{- $wanted := dict "token" .Values.token }}
{{- if .Values.database.bundled.enabled }}
{{- $_ := set $wanted "postgresql" .Values.database.bundled.password }}
{{- end }}
{{- if .Values.nats.bundled.enabled }}
{{- $_ := set $wanted "nats" .Values.nats.bundled.password }}
{{- end }}
{{- range $component, $reference := $wanted }}
{{- if not $reference.existingSecret }}
{{- $kept := lookup "v1" "Secret" $.Release.Namespace (include "jurybox.name" (list $ $component)) }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "jurybox.metadata" (list $ $component) | nindent 2 }}
  {{- if eq $component "postgresql" }}
  annotations:
    # The volume outlives the release, and would be of no use without its password.
    helm.sh/resource-policy: keep
  {{- end }}
data:
  {{ quote $reference.key }}: {{ dig "data" $reference.key (randAlphaNum 43 | b64enc) $kept | quote }}
{{- end }}
{{- end }}
