# These values give a trial installation, with its own PostgreSQL and NATS. For production, start
# from values-production.yaml. No value holds a secret: each `existingSecret` names a Secret in the
# release's namespace, and `key` is the key within it.

image:
  # Build it from deploy/Dockerfile, and push it where the cluster can pull it.
  repository: jurybox
  # The chart's appVersion, if empty. A digest takes the tag's place.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
# Like [{name: registry}].
imagePullSecrets: []

fullnameOverride: ""
commonLabels: {}

# Where people open the pages. If empty, it is the Ingress's host, or else that of a port-forward.
publicUrl: ""

# The only hosts that suites may call, like llm.example.com, "*.bots.example.com" or bot.hr.svc:8000.
allowedHosts: []

# Provider keys, under the names that suites give them. Each is sent only to addresses under its
# url. The annotation service and the aggregator call nothing, and are given none.
#   LLM_KEY: {url: "https://llm.example.com/v1", existingSecret: providers, key: llm}
# An entry can also have `projects`, the only ones that may use it, and `requestsPerMinute` for all of them.
credentials: {}

# The operator's API token. Without a Secret, the chart makes one and keeps it.
token: {existingSecret: "", key: token}

# Single sign-on, which is off without an issuer.
oidc:
  issuer: ""
  clientId: ""
  clientSecret: {existingSecret: "", key: client-secret}
  groupsClaim: groups
  # Group, then project, then role. "*" is every project.
  #   hr-staff: {hr: reviewer}
  groups: {}

# TLS on the gRPC port, from a Secret with tls.crt and tls.key. For `helm test` it also needs
# ca.crt, and a certificate that names the gateway's Service as NAME.NAMESPACE.svc.
grpcTls: {existingSecret: ""}

database:
  # Your own database, as postgresql://user:password@host/database?sslmode=verify-full.
  url: {existingSecret: "", key: url}
  # The authority that signed its certificate.
  ca: {existingSecret: "", key: ca.crt}
  # One PostgreSQL pod, with no backups.
  bundled:
    enabled: true
    image: postgres:15-alpine
    # Without a Secret, the chart makes one and keeps it.
    password: {existingSecret: "", key: password}
    # The volume's size and class cannot be changed by an upgrade.
    storage: 8Gi
    storageClass: ""
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}
    podSecurityContext: {runAsUser: 70, runAsGroup: 70, fsGroup: 70}

nats:
  # Your own NATS with JetStream, as nats://host:4222 or tls://host:4222, or several with commas.
  # Put any user and password in the URL.
  url: {existingSecret: "", key: url}
  # How many servers keep a copy of the stream.
  replicas: 1
  ca: {existingSecret: "", key: ca.crt}
  # A Secret with tls.crt and tls.key.
  clientCertificate: {existingSecret: ""}
  # A .creds file, for servers that use JWTs.
  creds: {existingSecret: "", key: nats.creds}
  # Where KEDA reads the queues of your own NATS. For a cluster, name its headless Service.
  monitoring: {endpoint: "", account: $G, https: false}
  # One NATS pod. It needs no volume, since the database holds all the work.
  bundled:
    enabled: true
    image: nats:2.11-alpine
    # Letters and digits only. Without a Secret, the chart makes one and keeps it.
    password: {existingSecret: "", key: password}
    resources:
      requests: {cpu: 50m, memory: 64Mi}
      limits: {memory: 256Mi}
    podSecurityContext: {runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001}

# What a pod does when it is told to stop. Its grace period follows from these.
drain:
  # A gateway serves on for this long, while it is taken out of the Service.
  delaySeconds: 5
  # Calls in flight get this long to finish and be saved.
  seconds: 130

# Settings for all six services. Any of them can be set again under `services`. The migration, the
# test and the bundled servers use the nodeSelector, tolerations and priorityClassName given here.
defaults:
  replicas: 1
  autoscaling:
    # none, hpa (on CPU) or keda (on the service's queue, which a gateway does not have).
    kind: none
    minReplicas: 1
    maxReplicas: 4
    cpuPercent: 70
    # Waiting and unfinished tasks for each replica. One busy run keeps 16 open.
    tasksPerReplica: 16
  disruptionBudget: {enabled: true, maxUnavailable: 1}
  resources:
    requests: {cpu: 100m, memory: 384Mi}
    limits: {memory: 2Gi}
  # The temporary folder, where uploads wait.
  scratchSize: 2Gi
  # Replicas prefer to differ in these node labels.
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  # On OpenShift, set each of these to null, here and for the bundled servers.
  podSecurityContext: {runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001}
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

services:
  gateway:
    scratchSize: 8Gi
  generator: {}
  collector: {}
  annotation: {}
  judge-runner: {}
  aggregator:
    autoscaling: {tasksPerReplica: 2}

migration:
  # Tries after the first.
  backoffLimit: 6
  # Added to the Job's pod alone, as to keep a mesh's sidecar out of it.
  podAnnotations: {}

# Jurybox never calls the Kubernetes API, so the account has no role and its token is not mounted.
serviceAccount:
  create: true
  name: ""
  annotations: {}

# The gateway's Service, with the pages and JSON on 8470 and gRPC on 8471.
service:
  type: ClusterIP
  annotations: {}

# Each Ingress is made if it has a host. They are apart because controllers take the protocol from
# an annotation on the Ingress or on its Service.
ingress:
  className: ""
  http: {host: "", tlsSecret: "", annotations: {}}
  grpc: {host: "", tlsSecret: "", annotations: {}, serviceAnnotations: {}}

# All traffic to and from the release's pods is denied, but for its own and what is listed here.
# An empty list allows nothing.
networkPolicy:
  enabled: true
  # Who may connect, as NetworkPolicy peers.
  from:
    gateway:
      - namespaceSelector: {}
      - ipBlock: {cidr: 0.0.0.0/0}
      - ipBlock: {cidr: "::/0"}
    metrics:
      - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
    # To the bundled NATS's monitoring port, if a service scales with KEDA.
    keda:
      - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: keda}}
  # Where pods may connect, as NetworkPolicy egress rules. Each list applies only to the pods that
  # need it, and only if that feature is set up.
  egress:
    dns:
      - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    database:
      - ports: [{port: 5432}]
    nats:
      - ports: [{port: 4222}]
    # A policy cannot name hosts, so this is every address but the link-local and metadata ones.
    # Jurybox itself calls only `allowedHosts`.
    allowedHosts:
      - to:
          - namespaceSelector: {}
          - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
          - ipBlock: {cidr: "::/0", except: ["fe80::/10", "fd00:ec2::/32"]}
    oidc:
      - ports: [{port: 443}]
    tracing:
      - ports: [{port: 4317}, {port: 4318}]

# An OTLP receiver, like http://collector.monitoring:4317. Add other OTEL_ variables with extraEnv.
tracing: {endpoint: ""}

monitoring:
  # These two need the Prometheus operator. Give them the labels that your Prometheus selects.
  serviceMonitor: {enabled: false, interval: 30s, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboards:
    enabled: false
    labels: {grafana_dashboard: "1"}
    annotations: {}
