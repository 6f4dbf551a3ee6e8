# One machine:
#   INBOX=/srv/inbox DESCRIBED=/srv/described RUN_AS=$(id -u):$(id -g) docker compose -f deploy/compose.yaml up -d
name: mpeg7gen

services:
  watcher:
    image: mpeg7gen
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [watch, /inbox, -o, /described, --workers, "${WORKERS:-1}", --log-format, json, --metrics-port, "9400"]
    user: ${RUN_AS:-10001:10001}
    volumes:
      - type: bind
        source: ${INBOX:?the folder in which masters arrive}
        target: /inbox
        read_only: true
        bind: { create_host_path: false }
      - type: bind
        source: ${DESCRIBED:?the folder for descriptions}
        target: /described
        bind: { create_host_path: false }
      - state:/var/lib/mpeg7gen
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9400/health', timeout=5)"]
      interval: 1m
      start_period: 2m
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # rotates

volumes:
  state:
