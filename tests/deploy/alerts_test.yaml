# For `promtool test rules`. Each alert is seen to fire, and to stay silent in the case that is most like its own.
rule_files: [../../deploy/helm/quillprint/files/alerts.yaml]
tests:
  - name: one ready replica is enough, and a service that is gone is not ready
    interval: 1m
    input_series:
      - {series: 'quillprint_ready{job="quillprint-ingest"}', values: 1+0x9 0+0x20}
      - {series: 'quillprint_ready{job="quillprint-search", pod="a"}', values: 0+0x30}
      - {series: 'quillprint_ready{job="quillprint-search", pod="b"}', values: 1+0x30}
      - {series: 'quillprint_ready{job="quillprint-classifier"}', values: 1+0x19 stale}
    alert_rule_test:
      - {alertname: QuillprintNotReady, eval_time: 13m}
      - alertname: QuillprintNotReady
        eval_time: 26m
        exp_alerts:
          - exp_labels: {job: quillprint-ingest, severity: critical}
            exp_annotations:
              summary: quillprint-ingest has no ready replica, or none that Prometheus can reach.
              description: &unready The last `health` line of its log names the obstacle. `quillprint check` tries every part.
          - exp_labels: {job: quillprint-classifier, severity: critical}
            exp_annotations:
              summary: quillprint-classifier has no ready replica, or none that Prometheus can reach.
              description: *unready

  - name: callers' mistakes are no failures of the service
    interval: 1m
    input_series:
      - {series: 'quillprint_calls_total{job="quillprint-ingest", status="OK"}', values: 0+90x30}
      - {series: 'quillprint_calls_total{job="quillprint-ingest", status="STORE_UNAVAILABLE"}', values: 0+10x30}
      - {series: 'quillprint_calls_total{job="quillprint-classifier", status="TEXT_TOO_SHORT"}', values: 0+99x30}
      - {series: 'quillprint_calls_total{job="quillprint-classifier", status="INTERNAL"}', values: 0+1x30}
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="QuillprintCallsFailing", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{job="quillprint-ingest"}', value: 1}]

  - name: a queue that lasts, and one that does not
    interval: 1m
    input_series:
      - {series: 'quillprint_calls_waiting{job="quillprint-classifier"}', values: 5+0x30}
      - {series: 'quillprint_calls_waiting{job="quillprint-search"}', values: 0+0x14 60 60 0+0x14}
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="QuillprintCallsWaiting", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{job="quillprint-classifier"}', value: 1}]

  - name: refits and erasures may take their usual time
    interval: 1m
    input_series:
      - {series: 'quillprint_longest_stale_seconds{job="quillprint-ingest"}', values: 0+60x130}
      - {series: 'quillprint_longest_pending_erasure_seconds{job="quillprint-ingest"}', values: 0+60x130}
      - {series: 'quillprint_unexamined_corpora{job="quillprint-ingest"}', values: 1+0x130}
    promql_expr_test:
      - expr: &owed count by (alertname) (ALERTS{alertname!="QuillprintNotReady", alertstate="firing"})
        eval_time: 45m
      - expr: *owed
        eval_time: 70m
        exp_samples: [{labels: '{alertname="QuillprintCorpusStale"}', value: 1}]
      - expr: *owed
        eval_time: 130m
        exp_samples:
          - {labels: '{alertname="QuillprintCorpusStale"}', value: 1}
          - {labels: '{alertname="QuillprintErasureOverdue"}', value: 1}
          - {labels: '{alertname="QuillprintCorporaUnexamined"}', value: 1}

  - name: a backup that never succeeded, then does, and then stops
    interval: 1m
    input_series:
      - {series: 'kube_cronjob_created{cronjob="quillprint-backup"}', values: -100000+0x120}
      - {series: 'kube_cronjob_status_last_successful_time{cronjob="quillprint-backup"}', values: _x30 -90000+0x90}
    promql_expr_test:
      - expr: &backup count(ALERTS{alertname="QuillprintBackupOverdue", alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: "{}", value: 1}]
      - {expr: *backup, eval_time: 50m}
      - {expr: *backup, eval_time: 90m, exp_samples: [{labels: "{}", value: 1}]}
