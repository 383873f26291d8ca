image:
  # Required. No image is published: build deploy/Dockerfile and push it to a registry of your own.
  repository: ""
  # Empty: the chart's appVersion. A digest (sha256:...) is used instead of the tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

auth:
  # A Secret with the keys `token` and `read-token` and, for the bundled Qdrant, `qdrant-api-key` and
  # `qdrant-read-key`. Empty: the chart generates one. Required where `helm template` renders the chart, as in Argo CD.
  existingSecret: ""
  # A Secret with the file of named callers, and its key for that. A change needs no restart. Empty: only the two tokens.
  callersSecret: ""
  callersKey: callers.toml

tls:
  # A Secret with `tls.crt` and `tls.key`, for all three Services' names. Empty: no TLS.
  existingSecret: ""
  # Its key for the authority that signed the certificate. Empty: a public authority did.
  caKey: ca.crt
  # Whether callers must show a certificate from that authority, as well as a token.
  clientCertificates: false

ingest:
  # Processes that read texts. 0: as many as the CPU limit.
  workers: 0
  # Seconds without a write after which a corpus is published. 0: never.
  publishAfter: 10
  # Seconds for which a stopping pod still takes calls, and that calls under way may then take.
  drainDelay: 0
  grace: 20
  resources:
    requests: {cpu: "1", memory: 3Gi}
    limits: {cpu: "2", memory: 4Gi}
  # Each workload takes these.
  extraEnv: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

search:
  # Used only without autoscaling.
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 8
    # Percent of the CPU request.
    targetCPU: 70
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  # MiB of vectors that a replica holds. Sequences take half as much again. Keep the memory limit 512 MiB above both.
  memoryBudget: 1024
  workers: 0
  drainDelay: 10
  grace: 20
  resources:
    requests: {cpu: "1", memory: 1536Mi}
    limits: {cpu: "2", memory: 2Gi}
  extraEnv: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# It does most of the work of a question. These values mean what they do for search.
classifier:
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 8
    targetCPU: 70
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  workers: 0
  drainDelay: 10
  grace: 20
  resources:
    requests: {cpu: 500m, memory: 768Mi}
    # The largest call that is allowed, of 100 million words, holds about 3 GiB.
    limits: {cpu: "2", memory: 4Gi}
  extraEnv: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# The page for browsers. Visitors sign in with their own token, or one of the two in `auth`.
web:
  enabled: false
  # Its address behind an Ingress, such as https://quillprint.example.edu. Empty: a forwarded port only.
  publicUrl: ""
  # An Ingress for that address.
  ingress:
    enabled: false
    # Empty: the cluster's default class, and its controller's default certificate.
    className: ""
    tlsSecret: ""
    # These are for ingress-nginx. Give any other controller the same settings in its own words.
    annotations:
      nginx.ingress.kubernetes.io/proxy-body-size: 256m
      # A call may take 600 s, and nginx would give up after 60.
      nginx.ingress.kubernetes.io/proxy-read-timeout: "660"
      nginx.ingress.kubernetes.io/proxy-send-timeout: "660"
      # Otherwise nginx writes uploads and reports to the controller's disk, where no removal erases them.
      nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
      nginx.ingress.kubernetes.io/proxy-http-version: "1.1"
      nginx.ingress.kubernetes.io/proxy-buffering: "off"
  # Whether it gets only the read-only token, and no file of callers, so that no visitor can change a corpus.
  readOnly: false
  workers: 0
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {cpu: "2", memory: 4Gi}
  extraEnv: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# A CronJob that runs `quillprint backup`, and a suspended one from which to start `quillprint restore`.
backup:
  enabled: false
  schedule: "0 2 * * *"
  # Such as Europe/Berlin.
  timeZone: Etc/UTC
  # How many good backups stay. A text that is removed stays in them until they go.
  keep: 7
  # Seconds after which a backup is given up.
  deadline: 21600
  # The PersistentVolumeClaim that holds them. Empty: the chart makes one, which outlives the release.
  existingClaim: ""
  storage: 20Gi
  storageClass: ""
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  extraEnv: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# The pod in which `helm test` runs `quillprint check`.
check:
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}
  extraEnv: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# The first two need the Prometheus Operator. `labels` are those by which it, or Grafana's sidecar, finds each.
monitoring:
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    # Hours without a good backup. Keep it above the time between two backups.
    backupHours: 26
    labels: {}
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}

# For every pod but Qdrant's. Where the platform assigns ids, as OpenShift does, set each to null.
podSecurityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001

qdrant:
  # Seconds that a call to Qdrant may take.
  timeout: 60

  # With a URL, nothing is bundled.
  external:
    # The gRPC port, such as https://qdrant.example.com:6334.
    url: ""
    # The Secret with its API key. Empty: it has none.
    existingSecret: ""
    apiKeyKey: api-key
    # That Secret's key for a read-only API key, which search and the classifier then get instead.
    readKeyKey: ""
    # A Secret with the authority that signed Qdrant's certificate. Empty: a public authority did.
    caSecret: ""
    caKey: ca.crt
    # For collections made from now on. 0: the cluster's own default.
    shards: 0
    replicas: 0
    # Replicas that must take a write. 0: a majority of `replicas` or, without those, the cluster's default.
    writeConsistency: 0
    # quorum, majority, all or one. The second and third need every replica to be up.
    readConsistency: quorum

  # One node. Its volume outlives the release.
  bundled:
    image: docker.io/qdrant/qdrant:v1.20.2-unprivileged
    # Neither can be changed by an upgrade. Empty class: the cluster's default.
    storage: 20Gi
    storageClass: ""
    podSecurityContext:
      runAsUser: 1000
      runAsGroup: 1000
      fsGroup: 1000
    resources:
      requests: {cpu: 500m, memory: 1Gi}
      limits: {memory: 4Gi}
    extraEnv: []
    podAnnotations: {}
    podLabels: {}
    nodeSelector: {}
    tolerations: []
    affinity: {}

# Each list holds NetworkPolicy peers.
networkPolicy:
  enabled: true
  # Who may call the three services. By default, every pod of the release's namespace. Empty: nobody.
  clients:
    - podSelector: {}
  # Who may read their metrics, which need no token. Empty: nobody.
  monitoring: []
  # Who may reach the page, such as the Ingress controller. Empty: nobody, but through a forwarded port.
  visitors: []
  # Where an external Qdrant is. Empty: any address, on the URL's gRPC port.
  externalQdrant: []
