# The scaled-out layout. docs/operations.md has the steps, and the variables to put in .env.
x-environment: &environment
  DOCAGENT_DATABASE_URL: postgresql://docagent@postgres/docagent
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  DOCAGENT_STORAGE_URL: ${DOCAGENT_STORAGE_URL:-/data/files}
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_REGION:
  AWS_ENDPOINT:
  AWS_ALLOW_HTTP:
  DOCAGENT_MODEL:
  DOCAGENT_MODEL_URL:
  DOCAGENT_MODEL_KEY:

x-docagent: &docagent
  build: .
  environment: *environment
  volumes: [data:/data]
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
    interval: 30s
    start_period: 30s

services:
  postgres:
    image: postgres:17
    command: >-
      -c max_connections=300 -c jit=off
      -c log_min_messages=log -c log_error_verbosity=terse -c log_min_error_statement=panic
    environment:
      POSTGRES_USER: docagent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, docagent]
      interval: 5s
      retries: 24

  # Uploads, the API and the review pages.
  api:
    <<: *docagent
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]

  # The MCP server. Parsing and OCR happen here, so this is the service to scale for scans.
  tools:
    <<: *docagent
    command: [serve, --host, 0.0.0.0, --no-worker]

  # Runs the graphs.
  worker:
    <<: *docagent
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "8000"]
    environment:
      <<: *environment
      DOCAGENT_TOOLS_URL: http://tools:8000/mcp
      DOCAGENT_TOOLS_KEY: ${WORKER_KEY:-}
    deploy: {replicas: 2}

volumes:
  data:
  postgres:
