# Alert rules for Prometheus. They expect a job for each service: quillprint-ingest, -search and -classifier.
# The chart narrows them to its release. The rule on backups also needs kube-state-metrics.
groups:
  - name: quillprint
    rules:
      - alert: QuillprintNotReady
        expr: >-
          max by (job) (quillprint_ready{job=~"quillprint-(ingest|search|classifier)"}) == 0
          or absent(quillprint_ready{job="quillprint-ingest"})
          or absent(quillprint_ready{job="quillprint-search"})
          or absent(quillprint_ready{job="quillprint-classifier"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has no ready replica, or none that Prometheus can reach."
          description: The last `health` line of its log names the obstacle. `quillprint check` tries every part.

      - alert: QuillprintCallsFailing
        expr: >-
          sum by (job) (rate(quillprint_calls_total{job=~"quillprint-(ingest|search|classifier)",
            status=~"INTERNAL|STORE_UNAVAILABLE|SERVICE_UNAVAILABLE|DEADLINE_EXCEEDED|OVERLOADED"}[10m]))
          / sum by (job) (rate(quillprint_calls_total{job=~"quillprint-(ingest|search|classifier)"}[10m])) > 0.05
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of the calls to {{ $labels.job }} fail, through no mistake of their callers."
          description: The label `status` of quillprint_calls_total tells why.

      - alert: QuillprintCallsWaiting
        expr: avg by (job) (avg_over_time(quillprint_calls_waiting{job=~"quillprint-(ingest|search|classifier)"}[5m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Calls to {{ $labels.job }} keep waiting for their turn."
          description: Give it more replicas or, for ingest, more cores.

      - alert: QuillprintCorpusStale
        expr: max by (job) (quillprint_longest_stale_seconds{job="quillprint-ingest"}) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A corpus has been due for a refit for over an hour.
          description: Ingest's `job` lines name the corpus, and say why its refit fails.

      - alert: QuillprintErasureOverdue
        expr: max by (job) (quillprint_longest_pending_erasure_seconds{job="quillprint-ingest"}) > 7200
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Something that was removed over two hours ago is not erased yet.
          description: That should take about half an hour. See ingest's `upkeep` and `job` lines, and Qdrant's disk.

      - alert: QuillprintCorporaUnexamined
        expr: min by (job) (quillprint_unexamined_corpora{job="quillprint-ingest"}) > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: Ingest cannot read some corpora, so no alert watches their refits and erasures.
          description: They may be in a later release's format. `quillprint corpus list` shows the error.

      - alert: QuillprintBackupOverdue
        expr: >-
          time() - (max by (cronjob) (kube_cronjob_status_last_successful_time{cronjob="quillprint-backup"})
          or max by (cronjob) (kube_cronjob_created{cronjob="quillprint-backup"})) > 26 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The last good backup is too old.
          description: The log of the backup's last pod says what failed. The earlier backups are unchanged.
