package dev.berth.benchmarks;

import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/** A new broker and registry in a process of their own. */
final class LocalKafka implements AutoCloseable {
    private final Path directory = Files.createTempDirectory("berth-benchmark");
    private final LocalService broker;
    private final Connection connection;

    LocalKafka() throws IOException {
        broker = new LocalService(
                List.of(),
                "dev",
                "--no-scheduler",
                "--port=0",
                "--registry-port=0",
                "--data-dir=" + directory.resolve("kafka"));
        connection =
                Connection.to(broker.said("bootstrapServer"), broker.said("schemaRegistry"), Topics.DEFAULT_PREFIX);
    }

    LocalService broker() {
        return broker;
    }

    Connection connection() {
        return connection;
    }

    /** With default settings, and always the same state directory. */
    LocalService startScheduler(String... jvmOptions) throws IOException {
        return new LocalService(
                List.of(jvmOptions),
                "scheduler",
                "--bootstrap-server=" + connection.bootstrapServers(),
                "--schema-registry=" + connection.registryUrl(),
                "--http-port=0",
                "--state-dir=" + directory.resolve("scheduler"));
    }

    @Override
    public void close() throws IOException {
        broker.close();
        Utils.delete(directory.toFile());
    }
}
