{{- $own := .Values.backup }}
{{- if $own.enabled }}
{{- $claim := $own.existingClaim | default (include "quillprint.name" (list . "backup")) }}
{{- $pod := dict "root" . "values" $own "claim" $claim }}
{{- if not $own.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "quillprint.metadata" (list . "backup") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $own.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote $own.storage }}
{{- end }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "quillprint.metadata" (list . "backup") | nindent 2 }}
spec:
  schedule: {{ quote $own.schedule }}
  timeZone: {{ quote $own.timeZone }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      activeDeadlineSeconds: {{ int $own.deadline }}
      template:
        {{- $args := list "backup" "/backups" "--keep" (toString (int $own.keep)) }}
        {{- include "quillprint.commandPod" (merge (dict "component" "backup" "token" "read-token" "args" $args) $pod) | nindent 8 }}
---
# It never runs by itself. It is the pattern for `kubectl create job --from`.
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- /* A CronJob's name may have 52 characters, which the longest prefix would pass by one. */}}
  {{- $metadata := include "quillprint.metadata" (list . "restore") | fromYaml }}
  {{- set $metadata "name" (trunc 52 $metadata.name) | toYaml | nindent 2 }}
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        {{- $args = list "restore" "/backups" }}
        {{- include "quillprint.commandPod" (merge (dict "component" "restore" "token" "token" "args" $args) $pod) | nindent 8 }}
{{- end }}
