package dev.berth.devstack.junit;

import dev.berth.devstack.EmbeddedBroker;
import dev.berth.devstack.LocalRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** The broker and registry of {@code berth dev}, in a temporary directory. */
record EmbeddedStack(Path directory, EmbeddedBroker broker, LocalRegistry registry) implements Stack {
    static Stack start() {
        try {
            Path directory = Files.createTempDirectory("berth-test-kafka");
            return new EmbeddedStack(directory, EmbeddedBroker.start(directory, 0), LocalRegistry.start(directory, 0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String bootstrapServers() {
        return broker.bootstrapServers();
    }

    @Override
    public String registryUrl() {
        return registry.url();
    }

    @Override
    public void close() {
        registry.close();
        broker.close();
        try {
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
