{{/* What every name starts with. At most 45 characters, since a StatefulSet's or CronJob's name may have 52. */}}
{{- define "quillprint.prefix" -}}
{{- $name := ternary .Release.Name (printf "%s-quillprint" .Release.Name) (contains "quillprint" .Release.Name) -}}
{{- if gt (len $name) 45 -}}
{{- printf "%s-%s" (trunc 36 $name | trimSuffix "-") (sha256sum $name | trunc 8) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end -}}

{{- define "quillprint.authSecret" -}}
{{- .Values.auth.existingSecret | default (printf "%s-auth" (include "quillprint.prefix" .)) -}}
{{- end -}}

{{/* The rest take (list $ COMPONENT). */}}
{{- define "quillprint.name" -}}
{{- include "quillprint.prefix" (first .) }}-{{ last . -}}
{{- end -}}

{{- define "quillprint.host" -}}
{{- include "quillprint.name" . }}.{{ (first .).Release.Namespace }}.svc
{{- end -}}

{{- define "quillprint.selector" -}}
app.kubernetes.io/name: quillprint
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "quillprint.metadata" -}}
{{- $root := first . -}}
name: {{ include "quillprint.name" . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "quillprint.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end -}}

{{/* The same with further labels. Takes (list $ COMPONENT LABELS). */}}
{{- define "quillprint.labelled" -}}
{{- merge (include "quillprint.metadata" (initial .) | fromYaml) (dict "labels" (last .)) | toYaml -}}
{{- end -}}
