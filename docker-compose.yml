# PostgreSQL and three nodes. Put two secrets in the environment, or in a file .env beside this one:
#   printf 'BELFRY_DB_PASSWORD=%s\nBELFRY_TOKEN=%s\n' "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" > .env
#   docker compose up --build
name: belfry

x-node: &node
  build:
    context: .
    dockerfile: scheduler-server/Dockerfile
  init: true
  restart: unless-stopped
  # Longer than --drain, so that a node is not killed while it waits for its jobs.
  stop_grace_period: 70s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    BELFRY_DB_URL: jdbc:postgresql://postgres:5432/belfry
    BELFRY_DB_USER: scheduler
    BELFRY_DB_PASSWORD: ${BELFRY_DB_PASSWORD:?Set it to a password for the database}
    BELFRY_TOKEN: ${BELFRY_TOKEN:?Set it to a long random admin token}
  volumes:
    - ./examples/jobs.yaml:/etc/belfry/jobs.yaml:ro
  healthcheck:
    test: [CMD, curl, -fsS, "http://127.0.0.1:7700/health/ready"]
    interval: 5s
    timeout: 3s
    retries: 3
    start_period: 60s

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_DB: belfry
      # Not "belfry": a user named like a schema gets it as the default for its own tables.
      POSTGRES_USER: scheduler
      POSTGRES_PASSWORD: ${BELFRY_DB_PASSWORD:?Set it to a password for the database}
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      # Over TCP, as the server that first sets the database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, scheduler, --dbname, belfry]
      interval: 2s
      timeout: 3s
      retries: 30

  node1:
    <<: *node
    command: [serve, --name, node1, --host, 0.0.0.0, --plain-http, --port, "7700", --drain, 60s, --jobs, /etc/belfry/jobs.yaml]
    ports: ["127.0.0.1:7700:7700"]

  node2:
    <<: *node
    command: [serve, --name, node2, --host, 0.0.0.0, --plain-http, --port, "7700", --drain, 60s, --jobs, /etc/belfry/jobs.yaml]
    ports: ["127.0.0.1:7701:7700"]

  node3:
    <<: *node
    command: [serve, --name, node3, --host, 0.0.0.0, --plain-http, --port, "7700", --drain, 60s, --jobs, /etc/belfry/jobs.yaml]
    ports: ["127.0.0.1:7702:7700"]

volumes:
  data:
