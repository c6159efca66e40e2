# Try it: ./belfry serve --jobs examples/jobs.yaml
# Each job calls the server's own /health, so nothing else has to be installed.
# docs/jobs-file.md lists every key.

origin: examples # what --prune goes by, so each file needs its own

calendars:
  - name: bank-days
    zone: Asia/Shanghai
    weekend: [sat, sun]
    holidays: [2027-10-01..2027-10-07]
    workdays: [2027-10-09] # a Saturday that is worked

jobs:
  - name: ping
    description: Runs at once, then every five seconds
    http: {url: "${node:url}/health"}
    triggers:
      - {every: 5s}

  - name: accrue-interest
    description: Stands in for work that must happen for every minute, even one that was missed
    http: {url: "${node:url}/health"}
    overlap: wait
    triggers:
      - {cron: "0 * * * * ?", misfire: fire-all}

  - name: reconcile
    description: Runs once accrue-interest has succeeded for the same time
    http: {url: "${node:url}/health"}
    after: [accrue-interest]
    retry: {attempts: 5, delay: 30s}
    timeout: 10m

  - name: month-end-report
    description: The last day of the month or, if the banks are shut, the working day before it
    http: {url: "${node:url}/health"}
    triggers:
      - cron: "0 0 18 L * ?"
        zone: Asia/Shanghai
        calendars: [bank-days]
        on-excluded: previous
