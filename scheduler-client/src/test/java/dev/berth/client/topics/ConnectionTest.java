package dev.berth.client.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionTest {
    @Test
    void aFileSavedOnWindowsGivesItsSettingsToEveryClient(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("c.properties"),
                "\uFEFFsecurity.protocol=SSL\r\nssl.key.password=sécret\r\nbootstrap.servers=file:1\r\n");

        Connection connection = Connection.of(null, null, Topics.DEFAULT_PREFIX, Connection.readProperties(file));

        assertThat(List.of(connection.adminConfig(), connection.producerConfig(), connection.consumerConfig()))
                .allSatisfy(config -> assertThat(config)
                        .containsEntry("security.protocol", "SSL")
                        .containsEntry("ssl.key.password", "sécret")
                        .containsEntry("bootstrap.servers", "file:1"));
        assertThat(connection.toString()).doesNotContain("sécret");
    }

    @Test
    void neitherTheAddressGivenNorReadCommittedYieldsToTheFile() {
        Connection connection = Connection.of(
                "flag:1", null, "x.", Map.of("bootstrap.servers", "file:1", "isolation.level", "read_uncommitted"));

        assertThat(connection.consumerConfig())
                .containsEntry("bootstrap.servers", "flag:1")
                .containsEntry("isolation.level", "read_committed");
    }

    @Test
    void aPrefixThatKafkaWouldRefuseIsRefusedAtOnce() {
        assertThatThrownBy(() -> new Topics("my team/")).hasMessageContaining("topic prefix");
    }
}
