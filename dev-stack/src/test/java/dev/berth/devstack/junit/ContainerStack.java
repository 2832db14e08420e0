package dev.berth.devstack.junit;

import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;

/** Apache Kafka and Confluent's Schema Registry in containers, for {@code -Pdocker}. */
record ContainerStack(Network network, KafkaContainer broker, GenericContainer<?> registry) implements Stack {
    private static final String BROKER_IN_NETWORK = "kafka:19092";
    private static final int REGISTRY_PORT = 8081;

    static Stack start() {
        Network network = Network.newNetwork();
        KafkaContainer broker = new KafkaContainer("apache/kafka:4.4.0")
                .withNetwork(network)
                .withListener(BROKER_IN_NETWORK)
                .withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false");
        GenericContainer<?> registry = new GenericContainer<>("confluentinc/cp-schema-registry:8.1.0")
                .withNetwork(network)
                .withExposedPorts(REGISTRY_PORT)
                .withEnv("SCHEMA_REGISTRY_HOST_NAME", "schema-registry")
                .withEnv("SCHEMA_REGISTRY_LISTENERS", "http://0.0.0.0:" + REGISTRY_PORT)
                .withEnv("SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS", "PLAINTEXT://" + BROKER_IN_NETWORK)
                .withEnv("SCHEMA_REGISTRY_SCHEMA_COMPATIBILITY_LEVEL", "backward_transitive")
                .waitingFor(Wait.forHttp("/subjects"));
        broker.start();
        registry.start();
        return new ContainerStack(network, broker, registry);
    }

    @Override
    public String bootstrapServers() {
        return broker.getBootstrapServers();
    }

    @Override
    public String registryUrl() {
        return "http://" + registry.getHost() + ":" + registry.getMappedPort(REGISTRY_PORT);
    }

    @Override
    public void close() {
        registry.close();
        broker.close();
        network.close();
    }
}
