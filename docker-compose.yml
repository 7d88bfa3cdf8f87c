# A desk for a team. See docs/deploy.md.
name: factcheck-desk

x-environment: &environment
  DATABASE_URL: postgres://factcheck@database:5432/factcheck
  PGPASSWORD: ${POSTGRES_PASSWORD:?copy .env.example to .env, and fill in its passwords}
  CELERY_BROKER_URL: redis://:${BROKER_PASSWORD:?copy .env.example to .env, and fill in its passwords}@broker:6379/0
  FACTCHECK_URL: ${FACTCHECK_URL:-http://localhost:8000}

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-desk: &desk
  <<: *service
  build: .
  init: true
  env_file:
    - path: .env
      required: false
  environment: *environment
  volumes:
    - data:/data
    - models:/models
  depends_on:
    migrate:
      condition: service_completed_successfully
    broker:
      condition: service_healthy

x-ping: &ping
  interval: 60s
  timeout: 30s
  start_period: 60s

x-models-worker: &models-worker
  <<: *desk
  command: [factcheck, worker, --queue, models, --queue, train]
  healthcheck:
    <<: *ping
    test: [CMD, factcheck, worker, --ping, --queue, models, --queue, train]

services:
  database:
    <<: *service
    image: postgres:17-bookworm
    user: postgres
    shm_size: 1gb
    command:
      - postgres
      - --shared_buffers=1GB
      - --work_mem=32MB
      - --max_connections=200
      - --random_page_cost=1.1
      - --jit=off
      # The dashboard counts from indexes alone only where the table was vacuumed since it changed.
      - --autovacuum_vacuum_scale_factor=0.01
      # A failed statement, and the detail of its error, would put a claim's text in the log.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: factcheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?copy .env.example to .env, and fill in its passwords}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, factcheck]
      interval: 5s
      retries: 20

  # It keeps nothing: a message says only that the database has work.
  broker:
    <<: *service
    image: redis:7.2-bookworm
    user: redis
    command:
      - redis-server
      - --save
      - ""
      - --maxmemory
      - 128mb
      - --maxmemory-policy
      - allkeys-lru
      - --requirepass
      - ${BROKER_PASSWORD}
    environment:
      REDISCLI_AUTH: ${BROKER_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

  migrate:
    <<: *desk
    command: [factcheck, migrate, --no-input]
    restart: "no"
    depends_on:
      database:
        condition: service_healthy

  web:
    <<: *desk
    command: [factcheck, serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=8)"]
      interval: 10s
      start_period: 30s

  worker-io:
    <<: *desk
    command: [factcheck, worker, --queue, io]
    healthcheck:
      <<: *ping
      test: [CMD, factcheck, worker, --ping, --queue, io]

  worker-cpu:
    <<: *models-worker
    deploy:
      replicas: ${CPU_WORKERS:-1}

  worker-gpu:
    <<: *models-worker
    profiles: [gpu]
    environment:
      <<: *environment
      FACTCHECK_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

volumes:
  data:
  database:
  models:
