{{- if .Values.web.enabled }}
{{- $this := list . "web" }}
{{- $own := .Values.web }}
{{- $auth := include "quillprint.authSecret" . }}
{{- $tlsVolume := include "quillprint.clientTlsVolume" . }}
{{- $callers := and .Values.auth.callersSecret (not $own.readOnly) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "quillprint.metadata" $this | nindent 2 }}
spec:
  # Sign-ins, uploads and results are in one process's memory.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "quillprint.selector" $this | nindent 6 }}
  template:
    {{- include "quillprint.pod" (dict "root" . "component" "web" "values" $own "ids" .Values.podSecurityContext) | nindent 4 }}
      containers:
        - name: web
          image: {{ include "quillprint.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [web, --no-browser]
          env:
            - {name: MPLCONFIGDIR, value: /tmp/matplotlib}
            - {name: QUILLPRINT_WEB_LISTEN, value: "0.0.0.0:8080"}
            - {name: QUILLPRINT_WORKERS, value: {{ toJson $own.workers | quote }}}
            {{- with $own.publicUrl }}
            - {name: QUILLPRINT_PUBLIC_URL, value: {{ quote . }}}
            {{- end }}
            {{- if $callers }}
            - {name: QUILLPRINT_CALLERS, value: /etc/quillprint/callers/callers.toml}
            {{- end }}
            {{- include "quillprint.clientEnvironment" . | nindent 12 }}
            {{- include "quillprint.fromSecret" (list "QUILLPRINT_READ_TOKEN" $auth "read-token") | nindent 12 }}
            {{- if not $own.readOnly }}
            {{- include "quillprint.fromSecret" (list "QUILLPRINT_TOKEN" $auth "token") | nindent 12 }}
            {{- end }}
            {{- with $own.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          # It answers nothing without a token, so the probes only connect.
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            tcpSocket: {port: http}
            periodSeconds: 20
            failureThreshold: 6
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 5
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            {{- include "quillprint.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $callers }}
            - {name: callers, mountPath: /etc/quillprint/callers, readOnly: true}
            {{- end }}
            {{- if $tlsVolume }}
            - {name: tls, mountPath: /etc/quillprint/tls, readOnly: true}
            {{- end }}
      volumes:
        # Uploads pass through it, and so never reach the node's disk.
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 2Gi}
        {{- if $callers }}
        {{- include "quillprint.callersVolume" . | nindent 8 }}
        {{- end }}
        {{- with $tlsVolume }}
        {{- nindent 8 . }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "quillprint.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "quillprint.selector" $this | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
{{- if $own.ingress.enabled }}
{{- $host := (urlParse $own.publicUrl).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "quillprint.metadata" $this | nindent 2 }}
  annotations:
    {{- toYaml $own.ingress.annotations | nindent 4 }}
spec:
  {{- with $own.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ lower $host | quote }}]
      {{- with $own.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ lower $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "quillprint.name" $this }}
                port: {name: http}
{{- end }}
{{- end }}
