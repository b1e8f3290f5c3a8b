# Jurybox's six services on one machine, with PostgreSQL, NATS, Prometheus, Grafana and Jaeger.
# docs/kubernetes.md says how to start it. Every port is published on loopback only.
name: jurybox

x-database: &database
  JURYBOX_DATABASE_URL: postgresql://jurybox@postgresql:5432/jurybox
  PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?Put one in deploy/.env, as docs/kubernetes.md shows}
  JURYBOX_LOG_FORMAT: json

x-settings: &settings
  <<: *database
  JURYBOX_HOME: /tmp/jurybox
  JURYBOX_MIGRATE: "false"
  JURYBOX_NATS_URL: nats://jurybox:${NATS_PASSWORD:?Put one in deploy/.env, as docs/kubernetes.md shows}@nats:4222
  JURYBOX_METRICS_PORT: "8472"
  JURYBOX_PUBLIC_URL: ${JURYBOX_PUBLIC_URL:-http://127.0.0.1:8470}
  JURYBOX_ALLOWED_HOSTS: ${JURYBOX_ALLOWED_HOSTS:-}
  JURYBOX_CREDENTIALS: ${JURYBOX_CREDENTIALS:-}
  JURYBOX_DRAIN_SECONDS: "130"
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4317

x-confined: &confined
  image: jurybox:0.1.0
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # On disk, since uploads wait there.
  volumes: [/tmp]

x-service: &service
  <<: *confined
  environment: *settings
  restart: unless-stopped
  stop_grace_period: 145s
  depends_on:
    migrate: {condition: service_completed_successfully}
    nats: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8472/readyz')"]
    interval: 10s
    timeout: 5s
    start_period: 60s

# Only the services that call models and targets hold the providers' keys. The gateway calls for Score.
x-caller: &caller
  <<: *service
  env_file: [{path: keys.env, required: false}]
  extra_hosts: ["host.docker.internal:host-gateway"]

services:
  migrate:
    <<: *confined
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [migrate]
    environment: *database
    depends_on:
      postgresql: {condition: service_healthy}

  gateway:
    <<: *caller
    command: [serve, gateway]
    environment:
      <<: *settings
      JURYBOX_TOKEN: ${JURYBOX_TOKEN:?Put one in deploy/.env, as docs/kubernetes.md shows}
    ports: ["127.0.0.1:8470:8470", "127.0.0.1:8471:8471"]

  generator: {<<: *caller, command: [serve, generator]}
  collector: {<<: *caller, command: [serve, collector]}
  annotation: {<<: *service, command: [serve, annotation]}
  judge-runner: {<<: *caller, command: [serve, judge-runner]}
  aggregator: {<<: *service, command: [serve, aggregator]}

  postgresql:
    image: postgres:15-alpine
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: jurybox
      POSTGRES_PASSWORD: *database-password
    volumes: ["postgresql:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, jurybox]
      interval: 5s
      start_period: 60s

  # It needs no volume, since the database holds all the work.
  nats:
    image: nats:2.11-alpine
    command: [nats-server, --jetstream, --http_port, "8222", --user, jurybox, --pass, "${NATS_PASSWORD}"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../charts/jurybox/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.3.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Put one in deploy/.env, as docs/kubernetes.md shows}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/jurybox.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/jurybox.yaml:ro
      - ../charts/jurybox/files/dashboards:/etc/jurybox/dashboards:ro
      - grafana:/var/lib/grafana

  # It keeps traces in memory.
  jaeger:
    image: jaegertracing/jaeger:2.14.1
    restart: unless-stopped
    ports: ["127.0.0.1:16686:16686"]

volumes:
  postgresql:
  prometheus:
  grafana:
