package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.topics.Connection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs commands in this JVM against one pool of one installation. */
record Client(Connection connection, String pool) {
    record Reply(int code, String out, String err) {
        Reply done() {
            assertThat(code).as("%s%s", out, err).isZero();
            return this;
        }

        List<JsonNode> json() throws IOException {
            return parse(out);
        }

        /** Asserts that it failed with one message, not counting progress, and returns that. */
        String failure(int expectedCode) {
            assertThat(code).as("%s%s", out, err).isEqualTo(expectedCode);
            List<String> lines = err.lines()
                    .filter(line -> !line.matches("berth: (sent )?\\d+ of \\d+ steps?( decided)?"))
                    .toList();
            assertThat(lines).singleElement().asString().startsWith("berth: ");
            return lines.get(0);
        }
    }

    static List<JsonNode> parse(String lines) throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(lines)
                .readAll();
    }

    /** With only these arguments. */
    static Reply plain(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false, false);
        int code = Berth.run(terminal, arguments);
        return new Reply(code, out.toString(), err.toString());
    }

    Reply apply(String steps, String... options) {
        return plain(steps, connected(Stream.concat(Stream.of("apply", "-"), Stream.of(options))));
    }

    Reply run(String... arguments) {
        return pipe("", arguments);
    }

    Reply pipe(String input, String... arguments) {
        return plain(input, connected(Stream.of(arguments)));
    }

    Map<String, String> variables() {
        return Map.of(
                "BERTH_BOOTSTRAP_SERVER", connection.bootstrapServers(),
                "BERTH_SCHEMA_REGISTRY", connection.registryUrl(),
                "BERTH_TOPIC_PREFIX", connection.topics().prefix(),
                "BERTH_POOL", pool);
    }

    private String[] connected(Stream<String> arguments) {
        List<String> words = new ArrayList<>(arguments.toList());
        words.addAll(
                words.contains("--") ? words.indexOf("--") : words.size(),
                List.of(
                        "--bootstrap-server=" + connection.bootstrapServers(),
                        "--schema-registry=" + connection.registryUrl(),
                        "--topic-prefix=" + connection.topics().prefix(),
                        "--pool=" + pool));
        return words.toArray(String[]::new);
    }
}
