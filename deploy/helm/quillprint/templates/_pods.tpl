{{/* A pod template, up to its containers. Takes root, component, values (the workload's) and ids (user and groups). */}}
{{- define "quillprint.pod" -}}
{{- $selector := include "quillprint.selector" (list .root .component) | fromYaml -}}
metadata:
  labels:
    {{- merge $selector .values.podLabels | toYaml | nindent 4 }}
  {{- with .values.podAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  automountServiceAccountToken: false
  # Service links would add QUILLPRINT_* variables, which the services read as settings.
  enableServiceLinks: false
  securityContext:
    {{- $fixed := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
    {{- merge $fixed (.ids | default dict) (dict "fsGroupChangePolicy" "OnRootMismatch") | toYaml | nindent 4 }}
  {{- with .root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $field, $value := pick .values "nodeSelector" "tolerations" "affinity" }}
  {{- if $value }}
  {{ $field }}:
    {{- toYaml $value | nindent 4 }}
  {{- end }}
  {{- end }}
{{- end -}}

{{- define "quillprint.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end -}}

{{- define "quillprint.image" -}}
{{- $image := .Values.image -}}
{{- required "Set image.repository: build deploy/Dockerfile and push it to a registry of your own." $image.repository -}}
{{- if $image.digest }}@{{ $image.digest }}{{ else }}:{{ $image.tag | default .Chart.AppVersion }}{{ end -}}
{{- end -}}

{{/* Takes (list VARIABLE SECRET KEY). */}}
{{- define "quillprint.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}}
{{- end -}}

{{/* The file of callers. It is mounted as a folder, since the kubelet never updates a file mounted by subPath. */}}
{{- define "quillprint.callersVolume" -}}
- name: callers
  secret:
    secretName: {{ quote .Values.auth.callersSecret }}
    items:
      - {key: {{ quote .Values.auth.callersKey }}, path: callers.toml}
{{- end -}}

{{/* A peer of a NetworkPolicy. Takes (list $ COMPONENT). */}}
{{- define "quillprint.peer" -}}
- podSelector:
    matchLabels:
      {{- include "quillprint.selector" . | nindent 6 }}
{{- end -}}

{{/* A rule of egress. */}}
{{- define "quillprint.dns" -}}
# DNS, at any address: clusters differ in where their resolver is. OpenShift's pods take it on 5353.
- ports:
    {{- range list 53 5353 }}
    - {port: {{ . }}, protocol: UDP}
    - {port: {{ . }}, protocol: TCP}
    {{- end }}
{{- end -}}
