# promtool test rules alerts.test.yaml
# time() is the number of seconds since each test's start. A case without exp_alerts expects none.
rule_files:
  - alerts.yaml
tests:
  - name: the store is down only if no process reaches it
    interval: 1m
    input_series:
      - series: belfry_store_up{instance="a"}
        values: 0x20
      - series: belfry_store_up{instance="b"}
        values: 1x9 0x10
    alert_rule_test:
      - alertname: BelfryStoreDown
        eval_time: 9m
      - alertname: BelfryStoreDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Belfry process can reach its store
      - alertname: BelfryMetricsAbsent
        eval_time: 20m
      - alertname: BelfryMetricsAbsent
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Belfry process has been scraped for 5 minutes

  - name: the last active node stops
    interval: 1m
    input_series:
      - series: belfry_nodes{state="active"}
        values: 1x9 0x10
      - series: belfry_nodes{state="lost"}
        values: 0x9 1x10
    alert_rule_test:
      - alertname: BelfryNoActiveNode
        eval_time: 9m
      - alertname: BelfryNoActiveNode
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No node is active, so no job runs"

  - name: a paused queue is reported as paused, not as delayed
    interval: 1m
    input_series:
      - series: belfry_queue_oldest_due_age_seconds{queue="default"}
        values: 0+60x70
      - series: belfry_queue_paused{queue="default"}
        values: 0x70
      - series: belfry_queue_oldest_due_age_seconds{queue="batch"}
        values: 0+60x70
      - series: belfry_queue_paused{queue="batch"}
        values: 1x70
    alert_rule_test:
      - alertname: BelfryQueueDelayed
        eval_time: 10m
      - alertname: BelfryQueueDelayed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, queue: default}
            exp_annotations:
              summary: Due work in queue default has waited more than 5 minutes
      - alertname: BelfryQueuePaused
        eval_time: 59m
      - alertname: BelfryQueuePaused
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, queue: batch}
            exp_annotations:
              summary: Queue batch has been paused for an hour

  - name: a fire time that stops advancing is overdue
    interval: 1m
    input_series:
      - series: belfry_job_next_fire_timestamp_seconds{group="bank", name="accrue"}
        values: 60x30
      - series: belfry_job_next_fire_timestamp_seconds{group="bank", name="sweep"}
        values: 60+60x30
    alert_rule_test:
      - alertname: BelfryJobOverdue
        eval_time: 15m
      - alertname: BelfryJobOverdue
        eval_time: 23m
        exp_alerts:
          - exp_labels: {severity: warning, group: bank, name: accrue}
            exp_annotations:
              summary: Job bank/accrue is more than 15 minutes past its fire time

  - name: a job is failing unless it also succeeds on some node
    interval: 1m
    input_series:
      - series: belfry_job_runs_total{group="bank", name="accrue", outcome="failed"}
        values: 0x69 1x100
      - series: belfry_job_last_success_timestamp_seconds{group="bank", name="accrue"}
        values: 60x170
      - series: belfry_job_runs_total{group="bank", name="sweep", outcome="failed"}
        values: 0+1x170
      - series: belfry_job_last_success_timestamp_seconds{group="bank", name="sweep"}
        values: 0+60x170
    alert_rule_test:
      - alertname: BelfryJobFailing
        eval_time: 69m
      - alertname: BelfryJobFailing
        eval_time: 80m
        exp_alerts:
          - exp_labels: {severity: warning, group: bank, name: accrue}
            exp_annotations:
              summary: Job bank/accrue has failed, and has not succeeded for an hour
      - alertname: BelfryJobFailing
        eval_time: 140m

  - name: the first timeout counts although its series starts at 1
    interval: 1m
    input_series:
      - series: belfry_job_runs_total{group="bank", name="accrue", outcome="timed_out"}
        values: _x70 1x20
      - series: belfry_job_last_success_timestamp_seconds{group="bank", name="accrue"}
        values: 0x90
    alert_rule_test:
      - alertname: BelfryJobFailing
        eval_time: 80m
        exp_alerts:
          - exp_labels: {severity: warning, group: bank, name: accrue}
            exp_annotations:
              summary: Job bank/accrue has failed, and has not succeeded for an hour

  - name: two servers report one run that awaits an operator
    interval: 1m
    input_series:
      - series: belfry_job_awaiting_runs{group="bank", name="pay", instance="a"}
        values: 1x9 0x5
      - series: belfry_job_awaiting_runs{group="bank", name="pay", instance="b"}
        values: 1x9 0x5
    alert_rule_test:
      - alertname: BelfryRunAwaitsOperator
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, group: bank, name: pay}
            exp_annotations:
              summary: A run of job bank/pay must be retried or settled
      - alertname: BelfryRunAwaitsOperator
        eval_time: 11m
