# A watcher, RabbitMQ and workers. It takes the variables of compose.yaml, and a BROKER_PASSWORD of letters and digits:
#   docker compose -f deploy/compose.broker.yaml up -d --scale worker=4
name: mpeg7gen

x-client: &client
  environment:
    MPEG7GEN_BROKER: amqp://mpeg7gen:${BROKER_PASSWORD:?letters and digits}@rabbitmq//
  depends_on:
    rabbitmq: { condition: service_healthy }

services:
  rabbitmq:
    image: rabbitmq:3.13
    hostname: rabbitmq # it files its data under this name
    environment:
      RABBITMQ_DEFAULT_USER: mpeg7gen
      RABBITMQ_DEFAULT_PASS: ${BROKER_PASSWORD:?letters and digits}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      test: [CMD, gosu, rabbitmq, rabbitmq-diagnostics, -q, check_port_connectivity]
      interval: 15s
      start_period: 1m
    restart: unless-stopped

  watcher:
    <<: *client
    extends: { file: compose.yaml, service: watcher }
    command: [watch, /inbox, -o, /described, --log-format, json, --metrics-port, "9400"]

  worker:
    <<: *client
    extends: { file: compose.yaml, service: watcher }
    command: [worker, --log-format, json, --metrics-port, "9400"]
    build: !reset null # the watcher's image serves
    pull_policy: never
    deploy:
      replicas: 2

volumes:
  state:
  rabbitmq:
