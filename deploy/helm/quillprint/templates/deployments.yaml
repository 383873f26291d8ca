{{- $tls := .Values.tls }}
{{- $external := .Values.qdrant.external }}
{{- range $role := list "ingest" "search" "classifier" }}
{{- $this := list $ $role }}
{{- $own := get $.Values $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "quillprint.metadata" $this | nindent 2 }}
spec:
  {{- if eq $role "ingest" }}
  # One process writes. A new pod is not ready until it has the lease, so a rolling update would never end.
  replicas: 1
  strategy:
    type: Recreate
  {{- else }}
  {{- if not (dig "autoscaling" "enabled" false $own) }}
  replicas: {{ int $own.replicas }}
  {{- end }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  {{- end }}
  selector:
    matchLabels:
      {{- include "quillprint.selector" $this | nindent 6 }}
  template:
    {{- include "quillprint.pod" (dict "root" $ "component" $role "values" $own "ids" $.Values.podSecurityContext) | nindent 4 }}
      terminationGracePeriodSeconds: {{ add $own.drainDelay $own.grace 10 }}
      {{- if ne $role "ingest" }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "quillprint.selector" $this | nindent 14 }}
      {{- end }}
      containers:
        - name: {{ $role }}
          image: {{ include "quillprint.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [serve, {{ $role }}]
          env:
            {{- include "quillprint.environment" $this | trim | nindent 12 }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9090}
          # Only readiness depends on Qdrant, so an outage there restarts nothing.
          startupProbe:
            grpc: {port: 50052, service: live}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            grpc: {port: 50052, service: live}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            {{- include "quillprint.containerSecurity" $ | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $tls.existingSecret }}
            - {name: tls, mountPath: /etc/quillprint/tls, readOnly: true}
            {{- end }}
            {{- if $.Values.auth.callersSecret }}
            - {name: callers, mountPath: /etc/quillprint/callers, readOnly: true}
            {{- end }}
            {{- if $external.caSecret }}
            - {name: qdrant-ca, mountPath: /etc/quillprint/qdrant, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        {{- if $.Values.auth.callersSecret }}
        {{- include "quillprint.callersVolume" $ | nindent 8 }}
        {{- end }}
        {{- if $tls.existingSecret }}
        - name: tls
          secret:
            secretName: {{ quote $tls.existingSecret }}
            items:
              - {key: tls.crt, path: tls.crt}
              - {key: tls.key, path: tls.key}
              {{- with $tls.caKey }}
              - {key: {{ quote . }}, path: ca.crt}
              {{- end }}
        {{- end }}
        {{- if $external.caSecret }}
        - name: qdrant-ca
          secret:
            secretName: {{ quote $external.caSecret }}
            items:
              - {key: {{ quote $external.caKey }}, path: ca.crt}
        {{- end }}
{{- end }}
