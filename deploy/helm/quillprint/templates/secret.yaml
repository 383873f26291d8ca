{{- /*
A hook, rendered only while the Secret is missing. Helm does not track it, so no upgrade or uninstall changes a token,
and no rollback brings back one that was replaced.
*/ -}}
{{- $name := include "quillprint.authSecret" . -}}
{{- if not .Values.auth.existingSecret -}}
{{- if not (lookup "v1" "Secret" .Release.Namespace $name) -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "quillprint.metadata" (list . "auth") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
type: Opaque
data:
  {{- range list "token" "read-token" "qdrant-api-key" "qdrant-read-key" }}
  {{ . }}: {{ randAlphaNum 40 | b64enc }}
  {{- end }}
{{- end }}
{{- end }}
