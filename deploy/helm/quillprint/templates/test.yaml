{{- /* `helm test` runs this. The pod stays until the next test, so that its log can be read. */ -}}
{{- $pod := dict "root" . "component" "check" "values" .Values.check "token" "token" "args" (list "check" "--wait" "120") }}
{{- $pod = include "quillprint.commandPod" $pod | fromYaml }}
{{- $hook := dict "annotations" (dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation") }}
apiVersion: v1
kind: Pod
metadata:
  {{- merge $hook (include "quillprint.metadata" (list . "check") | fromYaml) $pod.metadata | toYaml | nindent 2 }}
spec:
  {{- toYaml $pod.spec | nindent 2 }}
