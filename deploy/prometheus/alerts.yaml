# Prometheus alert rules for Belfry. Add this file to rule_files.
# Every process publishes the same gauges, so each rule aggregates them by the label "cluster".
# A server has no such label: with several clusters, set it in the scrape configuration.
groups:
  - name: belfry
    rules:
      - alert: BelfryMetricsAbsent
        expr: absent(belfry_store_up)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Belfry process has been scraped for 5 minutes

      - alert: BelfryStoreDown
        expr: max by (cluster) (belfry_store_up) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No Belfry process can reach its store

      - alert: BelfryNoActiveNode
        expr: max by (cluster) (belfry_nodes{state="active"}) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No node is active, so no job runs

      - alert: BelfryQueueDelayed
        expr: >
          max by (cluster, queue) (belfry_queue_oldest_due_age_seconds) > 300
          unless max by (cluster, queue) (belfry_queue_paused) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Due work in queue {{ $labels.queue }} has waited more than 5 minutes

      - alert: BelfryQueuePaused
        expr: max by (cluster, queue) (belfry_queue_paused) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Queue {{ $labels.queue }} has been paused for an hour

      - alert: BelfryJobOverdue
        expr: time() - max by (cluster, group, name) (belfry_job_next_fire_timestamp_seconds) > 900
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.group }}/{{ $labels.name }} is more than 15 minutes past its fire time

      - alert: BelfryJobFailing
        # The second operand finds a series that starts above 0, whose first event increase() misses.
        expr: >
          sum by (cluster, group, name) (
            increase(belfry_job_runs_total{outcome=~"failed|timed_out"}[1h]) > 0
            or (belfry_job_runs_total{outcome=~"failed|timed_out"} > 0 unless belfry_job_runs_total offset 1h)
          )
          and time() - max by (cluster, group, name) (belfry_job_last_success_timestamp_seconds) > 3600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.group }}/{{ $labels.name }} has failed, and has not succeeded for an hour

      - alert: BelfryRunAwaitsOperator
        expr: max by (cluster, group, name) (belfry_job_awaiting_runs) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A run of job {{ $labels.group }}/{{ $labels.name }} must be retried or settled
