{{- $search := list . "search" }}
{{- with .Values.search.autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "quillprint.metadata" $search | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "quillprint.name" $search }}
  minReplicas: {{ int .minReplicas }}
  maxReplicas: {{ int .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ int .targetCPU }}}
{{- end }}
{{- end }}
{{- with .Values.search.disruptionBudget }}
{{- if .enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "quillprint.metadata" $search | nindent 2 }}
spec:
  maxUnavailable: {{ toJson .maxUnavailable }}
  # While Qdrant is down no replica is ready, and that should not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "quillprint.selector" $search | nindent 6 }}
{{- end }}
{{- end }}
