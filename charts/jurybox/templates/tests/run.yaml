{{- $defaults := .Values.defaults }}
{{- $files := include "jurybox.files" (list . "test") | fromJsonArray }}
# Sends a small run through the gateway, the database, NATS and the workers. It calls no model.
apiVersion: v1
kind: Pod
metadata:
  {{- include "jurybox.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "jurybox.pod" (list . $defaults $defaults.podSecurityContext) | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 240
  containers:
    - name: test
      {{- include "jurybox.container" (list . $defaults) | nindent 6 }}
      workingDir: /tmp
      command: [sh, -euc]
      args:
        - |
          jurybox init example > /dev/null
          cat > example/helm-test.yaml << END
          name: helm-test
          targets: {recorded: {recorded: recorded.jsonl}}
          cases: recorded.jsonl
          calibration: labelled.jsonl
          checks: [{kind: placeholders}]
          judges: {overlap: {heuristic: context_overlap}}
          rubrics: [{name: faithfulness, criteria: The context backs it., judges: [overlap]}]
          END
          cat > example/recorded.jsonl << END
          {"id": "1", "input": "Test?", "context": ["Services answer calls."], "response": "Services answer calls.", "locale": "en"}
          END
          jurybox run example/helm-test.yaml --fresh --out out
      env:
        - name: JURYBOX_SERVER
          value: {{ if $files }}https://{{ end }}{{ include "jurybox.name" (list . "gateway") }}.{{ .Release.Namespace }}.svc:8471
        {{- include "jurybox.tokenVariable" . | nindent 8 }}
        {{- include "jurybox.otherVariables" (list dict $files) | indent 8 }}
  {{- include "jurybox.storage" (list (pick $defaults "scratchSize") $files) | indent 2 }}
