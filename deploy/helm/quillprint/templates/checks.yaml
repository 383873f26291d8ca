{{- /* Rules between values, which the schema would report without saying why. */ -}}
{{- with .Values.tls -}}
  {{- if and .clientCertificates (not (and .existingSecret .caKey)) -}}
    {{- fail "tls.clientCertificates needs tls.existingSecret and tls.caKey." -}}
  {{- end -}}
{{- end -}}
{{- range $role, $own := pick .Values "search" "classifier" -}}
  {{- with $own.autoscaling -}}
    {{- if and .enabled (gt (int .minReplicas) (int .maxReplicas)) -}}
      {{- fail (printf "%s.autoscaling.minReplicas is above maxReplicas." $role) -}}
    {{- end -}}
    {{- if and .enabled (not (dig "requests" "cpu" "" $own.resources)) -}}
      {{- fail (printf "%s.autoscaling needs %s.resources.requests.cpu, of which targetCPU is a share." $role $role) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $policy := .Values.networkPolicy -}}
{{- if and .Values.monitoring.serviceMonitor.enabled $policy.enabled (not $policy.monitoring) -}}
  {{- fail "monitoring.serviceMonitor needs networkPolicy.monitoring, or Prometheus could not reach the metrics." -}}
{{- end -}}
{{- with .Values.web -}}
  {{- if and .ingress.enabled (not (and .enabled (hasPrefix "https://" .publicUrl))) -}}
    {{- fail "web.ingress needs web.enabled, and a web.publicUrl that starts with https://." -}}
  {{- end -}}
  {{- if and .ingress.enabled $policy.enabled (not $policy.visitors) -}}
    {{- fail "web.ingress needs networkPolicy.visitors, or its controller could not reach the page." -}}
  {{- end -}}
{{- end -}}
{{- with .Values.qdrant.external -}}
  {{- if and (not .url) (or .existingSecret .caSecret (gt (int .shards) 1) (gt (int .replicas) 1) (gt (int .writeConsistency) 1)) -}}
    {{- fail "The values under qdrant.external need qdrant.external.url." -}}
  {{- end -}}
  {{- if and (int .replicas) (gt (int .writeConsistency) (int .replicas)) -}}
    {{- fail "qdrant.external.writeConsistency is above replicas, so no write could succeed." -}}
  {{- end -}}
  {{- if and .caSecret (not (hasPrefix "https://" .url)) -}}
    {{- fail "qdrant.external.caSecret needs an https:// URL." -}}
  {{- end -}}
  {{- if and .readKeyKey (not .existingSecret) -}}
    {{- fail "qdrant.external.readKeyKey needs qdrant.external.existingSecret." -}}
  {{- end -}}
{{- end -}}
