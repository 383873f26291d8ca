{{/* A service's variables. Takes (list $ ROLE). */}}
{{- define "quillprint.environment" -}}
{{- $root := first . -}}
{{- $role := last . -}}
{{- $own := get $root.Values $role -}}
{{- $tls := $root.Values.tls -}}
{{- $external := $root.Values.qdrant.external -}}
{{- $auth := include "quillprint.authSecret" $root -}}

{{- $plain := dict "LISTEN" "0.0.0.0:50051" "HEALTH_LISTEN" "0.0.0.0:50052" "METRICS_LISTEN" "0.0.0.0:9090" -}}
{{- $_ := set $plain "WORKERS" $own.workers -}}
{{- $_ = set $plain "DRAIN_DELAY" $own.drainDelay -}}
{{- $_ = set $plain "GRACE" $own.grace -}}
{{- $_ = set $plain "QDRANT_TIMEOUT" $root.Values.qdrant.timeout -}}
{{- $secret := dict "READ_TOKEN" (list $auth "read-token") -}}
{{- /* The classifier stores cases with the read-write token. Search never sees that one. */ -}}
{{- if ne $role "search" -}}
  {{- $_ = set $secret "TOKEN" (list $auth "token") -}}
{{- end -}}

{{- if eq $role "ingest" -}}
  {{- $_ = set $plain "PUBLISH_AFTER" $own.publishAfter -}}
{{- else if eq $role "search" -}}
  {{- $_ = set $plain "MEMORY_BUDGET" $own.memoryBudget -}}
{{- else -}}
  {{- $_ = set $plain "SEARCH" (printf "%s:50051" (include "quillprint.host" (list $root "search"))) -}}
  {{- $_ = set $plain "INGEST" (printf "%s:50051" (include "quillprint.host" (list $root "ingest"))) -}}
{{- end -}}

{{- if $root.Values.auth.callersSecret -}}
  {{- $_ = set $plain "CALLERS" "/etc/quillprint/callers/callers.toml" -}}
{{- end -}}

{{- if $tls.existingSecret -}}
  {{- $_ = set $plain "TLS_CERT" "/etc/quillprint/tls/tls.crt" -}}
  {{- $_ = set $plain "TLS_KEY" "/etc/quillprint/tls/tls.key" -}}
  {{- if and $tls.caKey (eq $role "classifier") -}}
    {{- $_ = set $plain "TLS_CA" "/etc/quillprint/tls/ca.crt" -}}
  {{- end -}}
  {{- if $tls.clientCertificates -}}
    {{- $_ = set $plain "TLS_CLIENT_CA" "/etc/quillprint/tls/ca.crt" -}}
  {{- end -}}
{{- end -}}

{{- if $external.url -}}
  {{- $_ = set $plain "QDRANT_URL" $external.url -}}
  {{- $_ = set $plain "QDRANT_SHARDS" $external.shards -}}
  {{- $_ = set $plain "QDRANT_REPLICAS" $external.replicas -}}
  {{- $_ = set $plain "QDRANT_WRITE_CONSISTENCY" $external.writeConsistency -}}
  {{- $_ = set $plain "QDRANT_READ_CONSISTENCY" $external.readConsistency -}}
  {{- if $external.caSecret -}}
    {{- $_ = set $plain "QDRANT_CA" "/etc/quillprint/qdrant/ca.crt" -}}
  {{- end -}}
  {{- if $external.existingSecret -}}
    {{- $key := ternary $external.apiKeyKey ($external.readKeyKey | default $external.apiKeyKey) (eq $role "ingest") -}}
    {{- $_ = set $secret "QDRANT_API_KEY" (list $external.existingSecret $key) -}}
  {{- end -}}
{{- else -}}
  {{- $_ = set $plain "QDRANT_URL" (printf "http://%s:6334" (include "quillprint.host" (list $root "qdrant"))) -}}
  {{- $_ = set $secret "QDRANT_API_KEY" (list $auth (ternary "qdrant-api-key" "qdrant-read-key" (eq $role "ingest"))) -}}
{{- end -}}

{{- range $name, $value := $plain }}
- name: QUILLPRINT_{{ $name }}
  {{- /* A number from a values file is a float, which `quote` alone would write as 1e+06. */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
{{- end }}
{{- range $name, $source := $secret }}
{{ include "quillprint.fromSecret" (prepend $source (printf "QUILLPRINT_%s" $name)) }}
{{- end }}
{{- with $own.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end -}}
