{{/* The variables by which a pod of the chart calls ingest and the classifier, but for its token. */}}
{{- define "quillprint.clientEnvironment" -}}
{{- $tls := .Values.tls -}}
- {name: QUILLPRINT_SERVER, value: "{{ include "quillprint.host" (list . "classifier") }}:50051"}
- {name: QUILLPRINT_INGEST_SERVER, value: "{{ include "quillprint.host" (list . "ingest") }}:50051"}
{{- if $tls.existingSecret }}
- {name: QUILLPRINT_TLS, value: "true"}
{{- if $tls.caKey }}
- {name: QUILLPRINT_TLS_CA, value: /etc/quillprint/tls/ca.crt}
{{- end }}
{{- if $tls.clientCertificates }}
- {name: QUILLPRINT_TLS_CERT, value: /etc/quillprint/tls/tls.crt}
- {name: QUILLPRINT_TLS_KEY, value: /etc/quillprint/tls/tls.key}
{{- end }}
{{- end }}
{{- end -}}

{{/* The volume with those files, if there are any. It has the services' key only where a certificate must be shown. */}}
{{- define "quillprint.clientTlsVolume" -}}
{{- $tls := .Values.tls -}}
{{- if and $tls.existingSecret $tls.caKey -}}
- name: tls
  secret:
    secretName: {{ quote $tls.existingSecret }}
    items:
      - {key: {{ quote $tls.caKey }}, path: ca.crt}
      {{- if $tls.clientCertificates }}
      - {key: tls.crt, path: tls.crt}
      - {key: tls.key, path: tls.key}
      {{- end }}
{{- end -}}
{{- end -}}

{{/*
A pod that runs one command to its end. Takes root, component, values, args, token (a key of the Secret) and, to mount
the backups, claim.
*/}}
{{- define "quillprint.commandPod" -}}
{{- $root := .root -}}
{{- $tlsVolume := include "quillprint.clientTlsVolume" $root -}}
{{ include "quillprint.pod" (dict "root" $root "component" .component "values" .values "ids" $root.Values.podSecurityContext) }}
  restartPolicy: Never
  containers:
    - name: {{ .component }}
      image: {{ include "quillprint.image" $root | quote }}
      imagePullPolicy: {{ $root.Values.image.pullPolicy }}
      args: {{ toJson .args }}
      env:
        {{- include "quillprint.clientEnvironment" $root | nindent 8 }}
        {{- include "quillprint.fromSecret" (list "QUILLPRINT_TOKEN" (include "quillprint.authSecret" $root) .token) | nindent 8 }}
        {{- with .values.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      resources:
        {{- toYaml .values.resources | nindent 8 }}
      securityContext:
        {{- include "quillprint.containerSecurity" $root | nindent 8 }}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- if $tlsVolume }}
        - {name: tls, mountPath: /etc/quillprint/tls, readOnly: true}
        {{- end }}
        {{- if .claim }}
        - {name: backups, mountPath: /backups}
        {{- end }}
  volumes:
    - name: tmp
      emptyDir: {sizeLimit: 1Gi}
    {{- with $tlsVolume }}
    {{- nindent 4 . }}
    {{- end }}
    {{- with .claim }}
    - name: backups
      persistentVolumeClaim: {claimName: {{ quote . }}}
    {{- end }}
{{- end -}}
