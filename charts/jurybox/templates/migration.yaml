{{- define "jurybox.migrationPod" -}}
{{- $defaults := .Values.defaults }}
{{- $files := include "jurybox.files" (list . "migrate") | fromJsonArray -}}
metadata:
  labels:
    {{- merge (include "jurybox.labels" (list . "migrate") | fromYaml) $defaults.podLabels | toYaml | nindent 4 }}
  annotations: {{ merge (dict) .Values.migration.podAnnotations $defaults.podAnnotations | toJson }}
spec:
  {{- include "jurybox.pod" (list . $defaults $defaults.podSecurityContext) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: migrate
      {{- include "jurybox.container" (list . $defaults) | nindent 6 }}
      command: [jurybox, migrate]
      env:
        - {name: JURYBOX_LOG_FORMAT, value: json}
        {{- include "jurybox.databaseVariables" . | nindent 8 }}
        {{- include "jurybox.otherVariables" (list $defaults $files) | indent 8 }}
  {{- include "jurybox.storage" (list $defaults $files) | indent 2 }}
{{- end -}}

{{- /*
Not a hook, which would run before the bundled PostgreSQL exists: the services wait for the schema.
A Job cannot be changed, so each revision has its own. The hash is for tools that render every
revision as the first.
*/ -}}
{{- $pod := include "jurybox.migrationPod" . }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "jurybox.name" (list . "migrate") }}-{{ .Release.Revision }}-{{ sha256sum $pod | trunc 6 }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "jurybox.labels" (list . "migrate") | nindent 4 }}
spec:
  backoffLimit: {{ .Values.migration.backoffLimit }}
  template:
    {{- $pod | nindent 4 }}
