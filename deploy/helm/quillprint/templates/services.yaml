{{- range $role := list "ingest" "search" "classifier" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "quillprint.metadata" (list $ $role) | nindent 2 }}
spec:
  {{- if ne $role "ingest" }}
  # Headless: DNS gives every ready pod. Behind one address, a gRPC connection would stay with one of them.
  clusterIP: None
  {{- end }}
  selector:
    {{- include "quillprint.selector" (list $ $role) | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ ternary "grpc" "tls" (empty $.Values.tls.existingSecret) }}}
    - {name: metrics, port: 9090, targetPort: metrics}
{{- end }}
