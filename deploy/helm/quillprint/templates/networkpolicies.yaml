{{- /* A rule with an empty list of peers admits everyone, so such a rule is left out. */ -}}
{{- $policy := .Values.networkPolicy }}
{{- $url := .Values.qdrant.external.url }}
{{- $roles := list "ingest" "search" "classifier" }}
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
  {{- if or (eq $role "search") $policy.clients $policy.monitoring }}
  ingress:
    {{- if eq $role "search" }}
    - ports: [{port: 50051}]
      from:
        - podSelector:
            matchLabels:
              {{- include "quillprint.selector" (list $ "classifier") | nindent 14 }}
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
  {{- end }}
  egress:
    # DNS, at any address: clusters differ in where their resolver is.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if $url }}
    - ports: [{port: {{ trimSuffix "/" $url | splitList ":" | last | atoi }}}]
      {{- with $policy.externalQdrant }}
      to:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- else }}
    - ports: [{port: 6334}]
      to:
        - podSelector:
            matchLabels:
              {{- include "quillprint.selector" (list $ "qdrant") | nindent 14 }}
    {{- end }}
    {{- if eq $role "classifier" }}
    - ports: [{port: 50051}]
      to:
        - podSelector:
            matchLabels:
              {{- include "quillprint.selector" (list $ "search") | nindent 14 }}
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
        - podSelector:
            matchLabels:
              {{- include "quillprint.selector" (list $ .) | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
