package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
@ExtendWith(KafkaExtension.class)
class AgentOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --lease=30                    | not a duration
            --lease=10ms                  | not between 1s and
            --capacity=cores              | NAME=VALUE
            --capacity=cores=many         | not an amount
            --capacity=cores=-1           | cannot report this host
            --discover=gpus               | Did you mean
            --device=gpu                  | neither NAME=COUNT
            --discover=numa --capacity=cpu=1 | both give cpu
            --device=gpu=0                | must be at least 1
            --device={id: x}              | capacity
            --device={id: x               | not valid YAML
            --label==x                    | cannot report this host
            --allow-command=no-such-thing | is not a program on this host
            --allow-systemd=-x            | is not a unit's name
            --allow-ocf=Dummy             | is not PROVIDER:TYPE
            """)
    void aWrongOptionIsNamedBeforeAnythingIsDone(String option, String message, TestKafka kafka, @TempDir Path state) {
        assertThat(client(kafka)
                        .run(ObjectArrays.concat(
                                new String[] {"agent", "--node=a", "--state-dir=" + state},
                                option.split(" (?=--)"),
                                String.class))
                        .failure(2))
                .contains(message);
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void withNoWorkToLookAfterItGivesUpOnMissingTopics(TestKafka kafka, @TempDir Path directory)
            throws IOException, InterruptedException {
        try (BerthProcess agent =
                new BerthProcess(directory, client(kafka).variables(), "agent", "--node=a", "--state-dir=a")) {
            assertThat(agent.awaitExit()).isEqualTo(3);
            assertThat(agent.err().lines()).singleElement().asString().contains("no topic", "--topic-prefix");
        }
    }

    private static Client client(TestKafka kafka) {
        return new Client(Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix()), "p");
    }
}
