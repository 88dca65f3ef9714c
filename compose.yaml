# The site, a worker, PostgreSQL and Redis, for a proxy on the same host. See docs/deployment.md.
name: foldwise

x-foldwise: &foldwise
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}
  environment:
    FOLDWISE_URL: ${FOLDWISE_URL:-}
    FOLDWISE_DATABASE_URL: postgresql://foldwise:${DATABASE_PASSWORD:?set it in .env}@database/foldwise
    FOLDWISE_BROKER_URL: redis://broker:6379/0
    # Where a connection from the host appears to come from.
    FOLDWISE_PROXIES: 172.28.0.1

services:
  web:
    <<: *foldwise
    command: [foldwise, serve, --host, 0.0.0.0, --workers, "0"]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["site:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
      start_period: 60s

  worker:
    <<: *foldwise
    command: [foldwise, worker]

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: foldwise
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, foldwise]
      interval: 3s

  broker:
    image: redis:7
    restart: unless-stopped
    # Its messages only wake workers, so it keeps nothing on disk.
    command: [redis-server, --save, ""]

networks:
  default:
    ipam:
      config: [{subnet: 172.28.0.0/24, gateway: 172.28.0.1}]

volumes:
  site:
  database:
