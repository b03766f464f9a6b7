# Hubbub's roles apart, behind nginx.conf with port 8001 in hubbub_connections. Put in deploy/.env:
#   HUBBUB_PUBLIC_URL=https://comments.example
#   HUBBUB_SECRET_KEY and POSTGRES_PASSWORD, each from `openssl rand -hex 32`
name: hubbub

x-hubbub: &hubbub
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  ulimits: { nofile: 200000 }
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  env_file: .env
  environment:
    DATABASE_URL: postgres://hubbub:${POSTGRES_PASSWORD:?}@postgres/hubbub
    REDIS_URL: redis://redis
    HUBBUB_PUBLIC_URL: ${HUBBUB_PUBLIC_URL:?}
    HUBBUB_SECRET_KEY: ${HUBBUB_SECRET_KEY:?}
    HUBBUB_TRUSTED_PROXIES: 172.29.0.1 # The host, as the containers see it.
  volumes: ["files:/data/files"] # Uploads and exports pass between web and worker here.

x-ready: &ready
  test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
  start_period: 60s

services:
  web:
    <<: *hubbub
    command: up --role web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: *ready

  connections:
    <<: *hubbub
    command: up --role connections --host 0.0.0.0
    ports: ["127.0.0.1:8001:8000"]
    healthcheck: *ready

  worker:
    <<: *hubbub
    command: up --role worker --role beat

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: -c max_connections=300 -c shared_buffers=256MB -c log_min_error_statement=panic
    shm_size: 256m
    environment:
      POSTGRES_USER: hubbub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hubbub]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.0.0/24, gateway: 172.29.0.1 }]

volumes:
  files:
  postgres:
