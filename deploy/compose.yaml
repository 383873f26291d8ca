# The three services and Qdrant on one host. docs/deploy.md says how to make the four secrets.
name: quillprint

x-hardened: &hardened
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-service: &service
  <<: *hardened
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  stop_grace_period: 30s # calls under way get 20 s
  healthcheck:
    test: [CMD, quillprint, health]
    interval: 15s
    timeout: 10s
    start_period: 60s
  depends_on: [qdrant]
  networks: [default, store]
  volumes: # the folder, since an editor that replaces the file would leave a mount of the file behind
    - ./callers:/etc/quillprint/callers:ro

x-command: &command # run with `docker compose run --rm NAME`
  <<: *service
  profiles: [commands]
  restart: "no"
  healthcheck: {disable: true}
  depends_on: [ingest]
  networks: [default]
  volumes:
    - {type: bind, source: "${BACKUP_FOLDER:-./backups}", target: /backups, bind: {create_host_path: false}}

x-environment: &environment
  QUILLPRINT_LISTEN: 0.0.0.0:50051
  QUILLPRINT_HEALTH_LISTEN: 127.0.0.1:50052
  QUILLPRINT_METRICS_LISTEN: 0.0.0.0:9090
  QUILLPRINT_CALLERS: &callers ${CALLERS_FILE:+/etc/quillprint/callers/$CALLERS_FILE}
  QUILLPRINT_READ_TOKEN: &read-token ${QUILLPRINT_READ_TOKEN:?set it to a random string of 16 characters or more}
  QUILLPRINT_QDRANT_URL: http://qdrant:6334
  QUILLPRINT_QDRANT_API_KEY: &qdrant-read-key ${QDRANT_READ_KEY:?set it to a random string}

services:
  ingest:
    <<: *service
    command: [serve, ingest]
    environment:
      <<: *environment
      QUILLPRINT_TOKEN: &token ${QUILLPRINT_TOKEN:?set it to a random string of 16 characters or more}
      QUILLPRINT_QDRANT_API_KEY: &qdrant-key ${QDRANT_API_KEY:?set it to a random string}
    ports: ["127.0.0.1:50061:50051"]

  search: # no published port, so that `--scale search=3` works
    <<: *service
    command: [serve, search]
    environment:
      <<: *environment
      QUILLPRINT_MEMORY_BUDGET: ${QUILLPRINT_MEMORY_BUDGET:-1024}

  classifier:
    <<: *service
    command: [serve, classifier]
    environment:
      <<: *environment
      QUILLPRINT_TOKEN: *token
      QUILLPRINT_INGEST: ingest:50051
      QUILLPRINT_SEARCH: search:50051
    depends_on: [qdrant, ingest, search]
    ports: ["127.0.0.1:50051:50051"]

  web: # only with `--profile web`
    <<: *service
    profiles: [web]
    command: [web, --no-browser]
    environment:
      QUILLPRINT_WEB_LISTEN: 0.0.0.0:8080
      QUILLPRINT_PUBLIC_URL: ${QUILLPRINT_PUBLIC_URL:-}
      QUILLPRINT_SERVER: classifier:50051
      QUILLPRINT_INGEST_SERVER: ingest:50051
      QUILLPRINT_TOKEN: *token
      QUILLPRINT_READ_TOKEN: *read-token
      QUILLPRINT_CALLERS: *callers
      MPLCONFIGDIR: /tmp/matplotlib
    healthcheck: # it answers nothing without a token, so this only connects
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8080), 5)"]
      interval: 15s
      start_period: 60s
    depends_on: [ingest, classifier]
    networks: [default]
    ports: ["127.0.0.1:8080:8080"]

  check:
    <<: *command
    command: [check, --wait, "120"]
    environment:
      QUILLPRINT_SERVER: classifier:50051
      QUILLPRINT_INGEST_SERVER: ingest:50051
      QUILLPRINT_TOKEN: *token
    depends_on: [ingest, classifier]
    volumes: []

  backup:
    <<: *command
    command: [backup, /backups, --keep, "${BACKUP_KEEP:-7}"]
    environment:
      QUILLPRINT_INGEST_SERVER: ingest:50051
      QUILLPRINT_TOKEN: *read-token

  restore:
    <<: *command
    command: [restore, /backups]
    environment:
      QUILLPRINT_INGEST_SERVER: ingest:50051
      QUILLPRINT_TOKEN: *token

  qdrant:
    <<: *hardened
    image: docker.io/qdrant/qdrant:v1.20.2-unprivileged
    environment:
      QDRANT__SERVICE__API_KEY: *qdrant-key
      QDRANT__SERVICE__READ_ONLY_API_KEY: *qdrant-read-key
      QDRANT__TELEMETRY_DISABLED: "true"
      QDRANT_INIT_FILE_PATH: /tmp/qdrant-initialized
    ulimits:
      nofile: 65536 # each collection keeps many files open, and a container may start with 1,024
    volumes:
      - storage:/qdrant/storage
      - snapshots:/qdrant/snapshots
    networks: [store]

networks:
  store:
    internal: true

volumes:
  storage:
  snapshots:
