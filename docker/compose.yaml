# Kafka, Confluent's Schema Registry, two schedulers and two agents, on one machine. See docs/install.md.
name: berth

x-berth: &berth
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  restart: unless-stopped
  stop_grace_period: 70s
  environment: &connection
    BERTH_BOOTSTRAP_SERVER: kafka:19092
    BERTH_SCHEMA_REGISTRY: http://schema-registry:8081

x-scheduler: &scheduler
  <<: *berth
  command: scheduler --state-dir scheduler --http-host 0.0.0.0
  environment:
    <<: *connection
    BERTH_HTTP_TOKEN: ${BERTH_HTTP_TOKEN:?make one with openssl rand -hex 32}
  depends_on:
    schema-registry: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /ready HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.. 200' <&3
    interval: 5s
    start_period: 2m

x-agent: &agent
  <<: *berth
  depends_on:
    # A scheduler makes the topics.
    scheduler-1: {condition: service_healthy}

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # One broker cannot hold the three replicas that these ask for by default.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 15s
      start_period: 2m

  schema-registry:
    image: confluentinc/cp-schema-registry:8.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8081"]
    depends_on:
      kafka: {condition: service_healthy}
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:19092
      SCHEMA_REGISTRY_SCHEMA_COMPATIBILITY_LEVEL: backward_transitive
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8081"]
      interval: 5s
      start_period: 2m

  scheduler-1:
    <<: *scheduler
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["scheduler-1:/var/lib/berth"]

  scheduler-2:
    <<: *scheduler
    ports: ["127.0.0.1:8082:8080"]
    volumes: ["scheduler-2:/var/lib/berth"]

  agent-1:
    <<: *agent
    command: agent --node agent-1 --state-dir agent --capacity cpu=2 --allow-command sleep
    volumes: ["agent-1:/var/lib/berth"]

  agent-2:
    <<: *agent
    command: agent --node agent-2 --state-dir agent --capacity cpu=2 --allow-command sleep
    volumes: ["agent-2:/var/lib/berth"]

volumes:
  kafka:
  scheduler-1:
  scheduler-2:
  agent-1:
  agent-2:
