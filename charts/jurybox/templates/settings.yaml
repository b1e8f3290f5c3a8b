apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "jurybox.metadata" (list . "settings") | nindent 2 }}
data:
  {{- include "jurybox.settings" . | nindent 2 }}
