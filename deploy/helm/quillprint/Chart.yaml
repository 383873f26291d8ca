apiVersion: v2
name: quillprint
description: Authorship attribution as three gRPC services over Qdrant
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0" # gRPC probes
