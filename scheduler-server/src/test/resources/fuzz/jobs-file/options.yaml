origin: team
queues:
  - {name: batch, rate-limit: 5/s, concurrency-limit: 3}
jobs:
  - name: accrue
    group: money
    description: Interest
    class: com.example.Accrue
    data: {tenant: a, rate: 1.50}
    queue: batch
    overlap: ordered
    shards: 4
    retention: 400d
    timeout: 10m
    deadline: 1h30m
    retry: {attempts: 5, delay: 30s, backoff: 1.5, max-delay: 2h, jitter: 0.25}
  - {name: mail, handler: mail, rate-limit: 100/m, concurrency-limit: 2, limit-key: tenant, unique-keys: true}
  - {name: flush, handler: flush, broadcast: true, recover: false, after: [money/accrue]}
