package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.piping;
import static dev.berth.cli.Postmortem.SCENARIOS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MinimizeCommandTest {
    private String journal = "";

    @BeforeEach
    void nameJournal(@TempDir Path folder) {
        journal = folder.resolve("journal.avro").toString();
    }

    @Test
    void anonymizeReplacesTheNamesAndKeepsTheStrategy() {
        simulate("""
                policy: {strategy: fit}
                nodes: [{name: secret-a, capacity: {cpu: 8}}, {name: secret-b, capacity: {cpu: 4}}]
                workloads: [{name: secret-web, demand: {cpu: 1}}]
                """);

        assertThat(minimize("secret-web", "--anonymize"))
                .contains("strategy: fit")
                .doesNotContain("secret");
    }

    @Test
    void whatOtherNamesWouldChangeIsNotPrinted() {
        simulate("""
                nodes: [{name: aa}, {name: b}]
                workloads: [{name: web, prefer: [{where: "size(node.name) == 1", score: 1}]}]
                """);

        Invocation run =
                berth("minimize", "web", "--anonymize", "--journal", journal).exits(1);

        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("Leave --anonymize out");
    }

    @Test
    void withNoTimeToSearchTheFileStillHolds() throws IOException {
        simulate(Files.readString(SCENARIOS.resolve("incidents/evicted-by-priority.yaml")));

        JsonNode found = berth("minimize", "DummyVM5", "--timeout", "0", "--json", "--journal", journal)
                .exits(0)
                .json();

        assertThat(found.path("finished").asBoolean(true)).isFalse();
        piping(found.path("stepFile").asText(), "simulate", "-").exits(0);
    }

    @Test
    void anEarlierDecisionIsPickedByItsTime() {
        simulate("""
                nodes: [{name: a}]
                workloads: [{name: web}]
                ---
                advance: 3h
                stop: [web]
                """);

        assertThat(minimize("web")).contains("action: stop");
        assertThat(minimize("web", "--at", "2h")).contains("action: start");
    }

    @Test
    void aWorkloadWithoutADecisionIsSaidToHaveNone() {
        simulate("workloads: [{name: idle, stopped: true}]");

        assertThat(berth("minimize", "idle", "--journal", journal).exits(2).err())
                .contains("no decision to minimize", "it is stopped");
    }

    private void simulate(String steps) {
        piping(steps, "simulate", "-", "--quiet", "--journal", journal).exits(0);
    }

    /** The file, which has been seen to hold. */
    private String minimize(String... args) {
        String[] line = Stream.concat(Stream.of("minimize", "--journal", journal), Stream.of(args))
                .toArray(String[]::new);
        String file = berth(line).exits(0).out();
        assertThat(piping(file, "simulate", "-").exits(0).words()).contains("1 expectation held");
        return file;
    }
}
