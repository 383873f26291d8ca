{{- /* A rule with an empty list of peers admits everyone, so such a rule is left out. */ -}}
{{- $policy := .Values.networkPolicy }}
{{- $url := .Values.qdrant.external.url }}
{{- $roles := list "ingest" "search" "classifier" }}
{{- /* The chart's own callers of ingest and the classifier. */}}
{{- $clients := list "check" }}
{{- if .Values.web.enabled }}{{ $clients = append $clients "web" }}{{ end }}
{{- if .Values.backup.enabled }}{{ $clients = concat $clients (list "backup" "restore") }}{{ end }}
{{- $callers := dict "search" (list "classifier") "ingest" (append $clients "classifier") }}
{{- $_ := set $callers "classifier" (without $clients "backup" "restore") }}
{{- if $policy.enabled }}
{{- range $role := $roles }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "quillprint.metadata" (list $ $role) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "quillprint.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 50051}]
      from:
        {{- range get $callers $role }}
        {{- include "quillprint.peer" (list $ .) | nindent 8 }}
        {{- end }}
    {{- with $policy.clients }}
    - ports: [{port: 50051}]
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with $policy.monitoring }}
    - ports: [{port: 9090}]
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
  egress:
    {{- include "quillprint.dns" . | nindent 4 }}
    {{- if $url }}
    {{- /* The services take Qdrant's REST port to mean its gRPC port. */}}
    {{- $port := trimSuffix "/" $url | splitList ":" | last | atoi }}
    - ports: [{port: {{ eq $port 6333 | ternary 6334 $port }}}]
      {{- with $policy.externalQdrant }}
      to:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- else }}
    - ports: [{port: 6334}]
      to:
        {{- include "quillprint.peer" (list $ "qdrant") | nindent 8 }}
    {{- end }}
    {{- if eq $role "classifier" }}
    - ports: [{port: 50051}]
      to:
        {{- include "quillprint.peer" (list $ "search") | nindent 8 }}
        {{- include "quillprint.peer" (list $ "ingest") | nindent 8 }}
    {{- end }}
{{- end }}
{{- range $client := $clients }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "quillprint.metadata" (list $ $client) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "quillprint.selector" (list $ $client) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- if and (eq $client "web") $policy.visitors }}
  ingress:
    - ports: [{port: 8080}]
      from:
        {{- toYaml $policy.visitors | nindent 8 }}
  {{- end }}
  egress:
    {{- include "quillprint.dns" . | nindent 4 }}
    - ports: [{port: 50051}]
      to:
        {{- range $role := $roles }}
        {{- if has $client (get $callers $role) }}
        {{- include "quillprint.peer" (list $ $role) | nindent 8 }}
        {{- end }}
        {{- end }}
{{- end }}
{{- if not $url }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "quillprint.metadata" (list . "qdrant") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "quillprint.selector" (list . "qdrant") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 6334}]
      from:
        {{- range $roles }}
        {{- include "quillprint.peer" (list $ .) | nindent 8 }}
        {{- end }}
{{- end }}
{{- end }}
