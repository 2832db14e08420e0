package dev.berth.cli;

import static dev.berth.cli.Invocation.piping;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A simulated history, and questions about it. */
record Postmortem(Path journal) {
    static final Path SCENARIOS = Path.of("../scheduler-core/src/test/resources/scenarios");
    static final String KNOCK_ON = history("knock-on");
    static final String CONFIRMED = KNOCK_ON + "---\n" + history("knock-on-acks");

    static Postmortem of(Path folder, String steps) {
        Path journal = folder.resolve("journal.avro");
        piping(steps, "simulate", "-", "--journal", journal.toString()).exits(0);
        return new Postmortem(journal);
    }

    static String incident(String name) throws IOException {
        return Files.readString(SCENARIOS.resolve("incidents/" + name + ".yaml"));
    }

    /** A step, five seconds after the last. */
    static String ack(String workload, String outcome) {
        return "---\n{advance: 5s, acks: [{workload: " + workload + ", instance: 0, outcome: " + outcome + "}]}\n";
    }

    Invocation ask(String... question) {
        return give("", question);
    }

    Invocation give(String input, String... question) {
        return piping(
                input,
                Stream.concat(Stream.of(question), Stream.of("--journal", journal.toString()))
                        .toArray(String[]::new));
    }

    JsonNode json(String... question) {
        return ask(Stream.concat(Stream.of(question), Stream.of("--json")).toArray(String[]::new))
                .exits(0)
                .json();
    }

    /** The sequence number of the request that this author made. */
    String seqBy(String author) {
        return ask("history", "--json").jsonLines().stream()
                .filter(line -> line.at("/cause/by").asText().equals(author))
                .findFirst()
                .orElseThrow()
                .at("/cause/seq")
                .asText();
    }

    static String history(String name) {
        try {
            return Files.readString(Path.of("../replay-tool/src/test/resources/histories", name + ".yaml"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
