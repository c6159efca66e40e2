jobs:
  - name: call
    http:
      url: "http://localhost:8080/r?day=${run:scheduled}"
      method: POST
      headers: {Authorization: "Bearer ${secret:bank}"}
      json: {amount: 1.10}
      timeout: 5s
      success: [2xx, 404]
  - {name: back/up, command: [/usr/bin/rsync, -a, "${run:attempt}"]}
