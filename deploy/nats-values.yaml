# Values for the official NATS chart, version 1 or later, to go with values-production.yaml: three servers
# with JetStream, TLS and a password, under restricted PodSecurity. Name the release nats.
#
# It needs two Secrets. nats-auth has `password`, which must be letters and digits that begin with
# a letter. nats-tls has tls.crt, tls.key and ca.crt, for a certificate that serves both as a
# server's and as a client's, and names nats and *.nats-headless.
tlsCA: {enabled: true, secretName: nats-tls, key: ca.crt}

config:
  cluster:
    enabled: true
    replicas: 3
    # The servers check each other's certificates, so that nothing else can join them.
    tls: {enabled: true, secretName: nats-tls}
  jetstream:
    enabled: true
    fileStore:
      pvc: {size: 2Gi}
  nats:
    tls: {enabled: true, secretName: nats-tls}
  merge:
    authorization: {user: jurybox, password: "<< $PASSWORD >>"}

container:
  env:
    GOMEMLIMIT: 450MiB
    PASSWORD:
      valueFrom:
        secretKeyRef: {name: nats-auth, key: password}
  merge:
    resources:
      requests: {cpu: 250m, memory: 512Mi}
      limits: {memory: 512Mi}
    securityContext: &confined
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}

reloader:
  merge:
    securityContext: *confined

podTemplate:
  topologySpreadConstraints:
    kubernetes.io/hostname: {maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
  merge:
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}

natsBox: {enabled: false}
