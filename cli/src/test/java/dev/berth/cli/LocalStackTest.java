package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code berth dev} and {@code berth demo}, as real processes. */
class LocalStackTest {
    @Test
    void devKeepsItsDataThroughAStopAndAKill(@TempDir Path directory) throws Exception {
        try (BerthProcess starting = dev(directory)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(directory.resolve(".berth/dev")));
            starting.terminate();
            assertThat(starting.awaitExit()).isEqualTo(143);
            assertThat(starting.err()).doesNotContain("cannot");
        }
        try (BerthProcess dev = dev(directory, "--no-scheduler")) {
            assertThat(clientOf(dev)
                            .apply("{nodes: [{name: a}], workloads: [{name: queued}]}", "--timeout=100ms")
                            .failure(3))
                    .contains("stays queued");
            dev.terminate();
            assertThat(dev.awaitExit()).isEqualTo(143);
            assertThat(dev.err().lines()).containsExactly("berth: starting Kafka in .berth/dev", "berth: stopping");
        }
        try (BerthProcess killed = dev(directory)) {
            assertThat(clientOf(killed)
                            .apply("workloads: [{name: later}]")
                            .done()
                            .out())
                    .contains("later/0 on a");
        }
        try (BerthProcess dev = dev(directory)) {
            Client client = clientOf(dev);
            assertThat(client.apply("stop: [queued, later]").done().out()).contains("queued/0 on a", "later/0 on a");
            client.run("verify").done();

            try (BerthProcess second = dev(directory)) {
                assertThat(second.awaitExit()).isEqualTo(3);
                assertThat(second.err()).contains(".berth/dev is in use");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--port", "--registry-port", "--http-port"})
    void devNamesATakenPortBeforeItStartsAnything(String option, @TempDir Path directory) throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Path data = directory.resolve("data");
            Stream<String> ports = Stream.of("--port", "--registry-port", "--http-port")
                    .map(name -> name + "=" + (name.equals(option) ? taken.getLocalPort() : 0));
            String[] arguments =
                    Stream.concat(Stream.of("dev", "--data-dir=" + data), ports).toArray(String[]::new);

            assertThat(Client.plain("", arguments).failure(3))
                    .contains("port " + taken.getLocalPort() + " is in use", option)
                    .doesNotContain("ready");
            assertThat(data).doesNotExist();
        }
    }

    @Test
    void demoTellsItsStoryWhateverTheVariablesSayAndCleansUp(@TempDir Path directory) throws Exception {
        Map<String, String> variables = Map.of(
                "BERTH_BOOTSTRAP_SERVER", "not an address", "BERTH_POOL", "other", "BERTH_COMMAND_CONFIG", "missing");

        try (BerthProcess demo = new BerthProcess(directory, variables, "demo")) {
            assertThat(demo.awaitExit()).as(demo.err()).isZero();
            assertThat(demo.out())
                    .containsSubsequence(
                            "$ berth apply -",
                            "db/0 on alder",
                            "report (no-room)",
                            "$ berth why report",
                            "on birch (drained, to cedar)",
                            "report/0 on cedar",
                            "$ berth why web",
                            "free/cpu",
                            "cache/0 on dune",
                            "dune loses power",
                            "$ berth why cache",
                            "lost",
                            "$ berth verify");
            assertThat(demo.out().lines()).allMatch(line -> line.length() <= 80);
            assertThat(directory.resolve("tmp")).isEmptyDirectory();
        }
    }

    private static BerthProcess dev(Path directory, String... options) throws IOException {
        Stream<String> free = Stream.of("dev", "--json", "--port=0", "--registry-port=0", "--http-port=0");
        return new BerthProcess(
                directory, Map.of(), Stream.concat(free, Stream.of(options)).toArray(String[]::new));
    }

    private static Client clientOf(BerthProcess dev) throws IOException {
        dev.awaitOut("ready");
        JsonNode ready = Client.parse(dev.out()).get(0);
        return new Client(
                Connection.to(
                        ready.get("bootstrapServer").asText(),
                        ready.get("schemaRegistry").asText(),
                        Topics.DEFAULT_PREFIX),
                "p");
    }
}
