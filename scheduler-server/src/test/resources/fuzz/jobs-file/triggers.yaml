jobs:
  - name: a
    handler: h
    durable: false
    triggers:
      - {name: t, group: g, cron: "0 0 9 ? * 1", dialect: spring, priority: 9, data: {a: 1}}
      - {every: 90s, times: 3, start: 2090-01-01 09:00, misfire: now-with-existing-count}
      - {delay: 5m, description: Polls}
      - {at: 2090-06-01T12:00:00+02:00, misfire: skip, misfire-threshold: 5s}
      - {interval: 1 month, start: 2090-01-31 02:30, zone: America/New_York, skip-missing-hour: true}
      - {daily: {every: 30m, from: "09:00", until: "17:00", days: mon-fri}, times: 100, jitter: 10s, end: 2095-12-31}
