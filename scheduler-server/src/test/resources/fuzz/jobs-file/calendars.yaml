zone: Asia/Shanghai
calendars:
  - name: bank
    description: Bank days
    weekend: [sat, sun]
    holidays: [2090-10-01..2090-10-03]
    workdays: [2090-10-07]
    last-covered-date: 2099-12-31
    also:
      - {exclude-dates: [2090-12-24]}
      - {exclude-days-of-week: [sun], zone: UTC}
      - {exclude-days-of-month: [1, 15]}
      - {exclude-days-of-year: [Dec 25]}
      - {exclude-between: 01:00-02:30}
      - {exclude-outside: 00:10-23:00}
      - {exclude-cron: "* * 12 * * ?"}
      - {exclude-nothing: true}
jobs:
  - {name: a, handler: h, triggers: {cron: "0 9 * * *", calendars: bank, on-excluded: next}}
