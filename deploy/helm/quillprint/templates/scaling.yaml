{{- range $role := list "search" "classifier" }}
{{- $this := list $ $role }}
{{- $own := get $.Values $role }}
{{- with $own.autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "quillprint.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "quillprint.name" $this }}
  minReplicas: {{ int .minReplicas }}
  maxReplicas: {{ int .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ int .targetCPU }}}
{{- end }}
{{- end }}
{{- with $own.disruptionBudget }}
{{- if .enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "quillprint.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: {{ toJson .maxUnavailable }}
  # While Qdrant is down no replica is ready, and that should not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "quillprint.selector" $this | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
