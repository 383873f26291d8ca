{{- $tls := .Values.tls }}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "quillprint.labelled" (list $ "metrics" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- omit (include "quillprint.selector" (list $ "metrics") | fromYaml) "app.kubernetes.io/component" | toYaml | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      {{- if $tls.existingSecret }}
      scheme: https
      tlsConfig:
        # Prometheus dials each pod's address, and all show the one certificate.
        serverName: {{ include "quillprint.host" (list $ "ingest") }}
        {{- with $tls.caKey }}
        ca:
          secret: {name: {{ quote $tls.existingSecret }}, key: {{ quote . }}}
        {{- end }}
      {{- end }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
{{- $rules := $.Files.Get "files/alerts.yaml" }}
{{- $rules = regexReplaceAll `\{((?:cron)?job=~?)"quillprint-` $rules (printf `{namespace="%s", ${1}"%s-` $.Release.Namespace (include "quillprint.prefix" $)) }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "quillprint.labelled" (list $ "alerts" .labels) | nindent 2 }}
spec:
  {{- $groups := (replace "> 26 * 3600" (printf "> %d * 3600" (int .backupHours)) $rules | fromYaml).groups }}
  {{- range (first $groups).rules }}
  {{- $_ := set .labels "namespace" $.Release.Namespace }}
  {{- end }}
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "quillprint.labelled" (list $ "dashboard" .labels) | nindent 2 }}
data:
  quillprint.json: {{ $.Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- end }}
