package dev.belfry.server.jobsfile;

import dev.belfry.server.document.Document;

/** Jobs files that several tests read. */
final class Samples {
  /** Every kind of calendar, trigger and job, and every option. */
  static final String EVERYTHING =
      """
      calendars:
        - name: bank
          zone: Asia/Shanghai
          description: Bank days
          weekend: [sat, sun]
          holidays: [2090-10-01..2090-10-03]
          workdays: [2090-10-07]
          last-covered-date: 2099-12-31
        - name: chain
          zone: Europe/Berlin
          exclude-dates: [2090-12-24]
          also:
            - {exclude-days-of-week: [sun], zone: UTC, description: Sundays}
            - {exclude-days-of-month: [01, 15]}
            - {exclude-days-of-year: [Dec 25, 12-31, Feb 29]}
            - {exclude-between: 01:00-02:30}
            - {exclude-outside: "00:10:30-23:00"}
            - {exclude-cron: "* * 12 * * ?"}
            - {exclude-nothing: true}
      jobs:
        - name: accrue
          group: money
          description: "Interest: daily # é 😀\\nsecond line"
          class: com.example.Accrue
          data: {product: "no", code: 010, rate: 1.50, big: {"@bigDecimal": "10.10"}, list: [1, null, "1e3", ""]}
          queue: batch
          overlap: skip
          recover: no
          timeout: 10m
          deadline: 1h30m
          retry: {attempts: 5, delay: 30s, backoff: 1.5, max-delay: 2h, jitter: 0.25}
          triggers:
            - {cron: "0 0 0 * * ?", zone: Asia/Shanghai, calendars: [bank], on-excluded: next, misfire: fire-all}
            - {name: spring, group: other, cron: "0 0 9 ? * 1", dialect: spring, priority: 9, data: {a: 1}}
            - {every: 90s, times: 3, start: 2090-01-01 09:00, misfire: now-with-existing-count}
            - {delay: 5m, calendars: chain, description: Polls}
            - {at: 2090-06-01T12:00:00+02:00, misfire: skip, misfire-threshold: 5s}
            - {interval: 1 month, start: 2090-01-31 02:30, zone: America/New_York, skip-missing-hour: true}
            - {daily: {every: 30m, from: 9:00, until: 17:00, days: mon-fri}, times: 100, jitter: 10s, end: 2095-12-31}
        - name: reconcile
          http:
            url: "http://localhost:8080/r?day=${run:scheduled}"
            headers: {Authorization: "Bearer ${secret:bank}"}
            json: {amount: 1.10, ids: [1, 2]}
            timeout: 5s
            success: [2xx, 404]
          after: [money/accrue]
        - name: back/up
          command: [/usr/bin/rsync, -a, 010, "no"]
        - name: remote
          handler: send-mail
          durable: false
          triggers: {every: 1h}
        - name: last
          handler: h
          after: [back/up]
      """;

  private Samples() {}

  static JobsFile parse(String text) {
    return JobsFile.parse(Document.parse("jobs.yaml", text), "jobs.yaml", Attachments.NONE);
  }
}
