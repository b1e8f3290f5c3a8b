{{/* What every pod has, and restricted PodSecurity asks of it. Takes (list $ SETTINGS SECURITY_CONTEXT). */}}
{{- define "jurybox.pod" -}}
{{- $ := first . -}}
{{- $settings := index . 1 -}}
serviceAccountName: {{ include "jurybox.serviceAccount" $ }}
automountServiceAccountToken: false
{{- /* A Service called jurybox-metrics would otherwise set JURYBOX_METRICS_PORT. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
  fsGroupChangePolicy: OnRootMismatch
  {{- with last . }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $settings $key }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "jurybox.confined" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}

{{/* What every container of the Jurybox image has. Takes (list $ SETTINGS). */}}
{{- define "jurybox.container" -}}
{{- $ := first . -}}
{{- with $.Values.image -}}
image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
resources: {{ toJson ((last .).resources | default dict) }}
{{ include "jurybox.confined" $ }}
{{- end -}}

{{/*
The end of a pod: its container's mounts, and its volumes. Takes (list SETTINGS FILES), where FILES
is a list of {variable, secret, key}. Only those keys are mounted, so a Secret can lend its
authority's certificate without its private key.
*/}}
{{- define "jurybox.storage" -}}
{{- $settings := first . -}}
{{- $files := last . }}
    volumeMounts:
      - {name: scratch, mountPath: /tmp}
      {{- if $files }}
      - {name: files, mountPath: /etc/jurybox, readOnly: true}
      {{- end }}
      {{- range $settings.extraVolumeMounts }}
      - {{ toJson . }}
      {{- end }}
volumes:
  - name: scratch
    emptyDir: {sizeLimit: {{ $settings.scratchSize }}}
  {{- if $files }}
  - name: files
    projected:
      defaultMode: 288 {{- /* 0440 */}}
      sources:
        {{- range $files }}
        - secret:
            name: {{ .secret | quote }}
            items: [{key: {{ .key | quote }}, path: {{ lower .variable }}}]
        {{- end }}
  {{- end }}
  {{- range $settings.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
{{- end -}}
