# A start for production: copy it, and replace every example.com. It needs the Prometheus operator,
# KEDA, an ingress controller, a managed PostgreSQL, the NATS of deploy/nats-values.yaml in the same
# namespace, and the Secrets named here. docs/kubernetes.md lists their keys.

image:
  repository: registry.example.com/jurybox

allowedHosts: [llm.example.com, "*.bots.example.com"]
credentials:
  LLM_KEY: {url: "https://llm.example.com/v1", existingSecret: jurybox-providers, key: llm}

token: {existingSecret: jurybox-operator}

oidc:
  issuer: https://login.example.com
  clientId: jurybox
  clientSecret: {existingSecret: jurybox-oidc}
  groups:
    platform: {"*": admin}
    hr-staff: {hr: reviewer}

database:
  url: {existingSecret: jurybox-database}
  ca: {existingSecret: jurybox-database}
  bundled: {enabled: false}

nats:
  url: {existingSecret: nats-auth}
  ca: {existingSecret: nats-tls}
  replicas: 3
  monitoring: {endpoint: "nats-headless.jurybox.svc.cluster.local:8222"}
  bundled: {enabled: false}

defaults:
  replicas: 2
  autoscaling: {minReplicas: 2}
  resources:
    requests: {cpu: 500m, memory: 1Gi}

services:
  gateway:
    autoscaling: {kind: hpa, maxReplicas: 6}
  generator:
    autoscaling: {kind: keda}
  collector:
    autoscaling: {kind: keda, maxReplicas: 8}
  judge-runner:
    autoscaling: {kind: keda, maxReplicas: 8}
  aggregator:
    autoscaling: {kind: keda}

# Your controller must pass uploads of 500 MB and streams that last as long as a run, and speak
# HTTP/2 to the gRPC port. The annotation here is Traefik's.
ingress:
  className: traefik
  http: {host: jurybox.example.com, tlsSecret: jurybox-tls}
  grpc:
    host: grpc.jurybox.example.com
    tlsSecret: jurybox-tls
    serviceAnnotations: {traefik.ingress.kubernetes.io/service.serversscheme: h2c}

networkPolicy:
  from:
    gateway:
      - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: traefik}}
  egress:
    nats:
      - to: [{podSelector: {matchLabels: {app.kubernetes.io/name: nats}}}]
        ports: [{port: 4222}]

tracing: {endpoint: "http://otel-collector.monitoring:4317"}

monitoring:
  serviceMonitor: {enabled: true}
  alerts: {enabled: true}
  dashboards: {enabled: true}
