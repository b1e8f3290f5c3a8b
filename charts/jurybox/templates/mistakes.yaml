{{- /* Values that are wrong together. values.schema.json checks each by itself. */ -}}
{{- range $name := list "database" "nats" }}
{{- $server := get $.Values $name }}
{{- if and $server.bundled.enabled $server.url.existingSecret }}
{{- fail (printf "%s.url names a server of your own. Set %s.bundled.enabled to false to use it." $name $name) }}
{{- else if not (or $server.bundled.enabled $server.url.existingSecret) }}
{{- fail (printf "%s.bundled is off. Set %s.url.existingSecret to a Secret that holds your server's URL." $name $name) }}
{{- end }}
{{- end }}

{{- with .Values.nats }}
{{- if and .bundled.enabled (or (gt (int .replicas) 1) .ca.existingSecret .clientCertificate.existingSecret .creds.existingSecret) }}
{{- fail "The bundled NATS is one server without TLS. For nats.replicas, ca, clientCertificate or creds, use your own." }}
{{- end }}
{{- end }}

{{- range $name, $service := include "jurybox.services" . | fromYaml }}
{{- with $service.autoscaling }}
{{- if and (ne .kind "none") (gt (int .minReplicas) (int .maxReplicas)) }}
{{- fail (printf "The %s's autoscaling.minReplicas is above its maxReplicas." $name) }}
{{- else if and (eq .kind "keda") (eq $name "gateway") }}
{{- fail "The gateway has no queue for KEDA to watch. Set services.gateway.autoscaling.kind to hpa or none." }}
{{- else if and (eq .kind "keda") (not $.Values.nats.bundled.enabled) (not $.Values.nats.monitoring.endpoint) }}
{{- fail "KEDA reads the queues from NATS's monitoring port. Set nats.monitoring.endpoint to its host and port." }}
{{- else if and (eq .kind "hpa") (not (dig "resources" "requests" "cpu" "" $service)) }}
{{- fail (printf "The %s scales on its share of resources.requests.cpu. Set that." $name) }}
{{- end }}
{{- end }}
{{- end }}

{{- with .Values.oidc }}
{{- if and .issuer (not (and .clientId .clientSecret.existingSecret)) }}
{{- fail "oidc.issuer is set. Also set oidc.clientId and oidc.clientSecret.existingSecret." }}
{{- end }}
{{- end }}

{{- with .Values.ingress }}
{{- if and .grpc.host (eq .grpc.host .http.host) }}
{{- fail "ingress.grpc.host and ingress.http.host are the same. Give gRPC a host of its own." }}
{{- end }}
{{- if and .http.host (ne .http.host (include "jurybox.publicUrl" $ | urlParse).hostname) }}
{{- fail "The pages answer only at publicUrl, and ingress.http.host differs from it. Make them agree, or leave publicUrl empty." }}
{{- end }}
{{- end }}
