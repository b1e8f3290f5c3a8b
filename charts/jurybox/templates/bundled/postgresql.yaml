{{- $bundled := .Values.database.bundled }}
{{- if $bundled.enabled }}
{{- $this := list . "postgresql" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "jurybox.selector" $this | nindent 4 }}
  ports:
    - {name: postgresql, port: 5432, targetPort: postgresql}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "jurybox.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "jurybox.name" $this }}
  # In order, a pod that never became ready would not be replaced when its values are put right.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "jurybox.selector" $this | nindent 6 }}
  template:
    metadata:
      {{- /* Without the version, so that an upgrade of Jurybox does not restart it. */}}
      labels:
        {{- merge (include "jurybox.selector" $this | fromYaml) .Values.commonLabels | toYaml | nindent 8 }}
    spec:
      {{- include "jurybox.pod" (list . .Values.defaults $bundled.podSecurityContext) | nindent 6 }}
      terminationGracePeriodSeconds: 90
      containers:
        - name: postgresql
          image: {{ quote $bundled.image }}
          args: [postgres, -c, max_connections=300]
          resources: {{ toJson ($bundled.resources | default dict) }}
          {{- include "jurybox.confined" . | nindent 10 }}
          env:
            - {name: POSTGRES_USER, value: jurybox}
            {{- include "jurybox.secretVariable" (list "POSTGRES_PASSWORD" $bundled.password (include "jurybox.name" $this)) | nindent 12 }}
            # Below the volume's root, which belongs to another user and may hold lost+found.
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
          ports:
            - {name: postgresql, containerPort: 5432}
          # Over TCP, which the image keeps closed while it sets up a new database.
          readinessProbe:
            exec: {command: [pg_isready, --host, 127.0.0.1, --username, jurybox]}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: scratch, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: scratch, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 256Mi}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $bundled.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ $bundled.storage }}}
{{- end }}
