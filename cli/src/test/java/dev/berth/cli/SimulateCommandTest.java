package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.piping;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulateCommandTest {
    private static final String WEB =
            "nodes: [{name: a, capacity: {cpu: 2}}]\nworkloads: [{name: web, demand: {cpu: 1}}]\n";

    @Test
    void printsALineForEachStep() {
        List<JsonNode> steps = piping(WEB + "---\nstop: [web]\n", "simulate", "-", "--json")
                .exits(0)
                .jsonLines();
        assertThat(steps).extracting(step -> step.path("step").asInt()).containsExactly(1, 2);
        assertThat(steps.get(1).path("refused").isNull()).isTrue();
        assertThat(steps.get(1).at("/decisions/0").toString())
                .endsWith(
                        "\"action\":\"stop\",\"workload\":\"web\",\"instance\":0,\"node\":\"a\",\"reason\":\"requested\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            running: {web: [b]}              | running.web: wanted [b], got [a]
            running: {web: 0}                | running.web: wanted 0, got 1: a
            starts: 2                        | starts: wanted 2, got 1: web/0 on a (requested)
            stops: 1                         | stops: wanted 1, got 0
            waits: 1                         | waits: wanted 1, got 0
            includes: [{node: b}]            | includes[0]: wanted {node: b}, got start web/0 on a
            includes: [{node: a}, {node: a}] | includes[1]: wanted {node: a}, got it, but not after includes[0]
            groups: [{name: g}]              | groups[0]: wanted g, got no groups
            warnings: [x]                    | warnings: wanted one with "x", got none
            refused: x                       | refused: wanted a refusal with "x", got none
            """)
    void aFailedExpectationShowsWantedAndActual(String expect, String message) {
        assertThat(piping(WEB + "expect: {" + expect + "}", "simulate", "-")
                        .exits(1)
                        .words())
                .contains(message);
    }

    @Test
    void groupFiguresAreComparedToSixDigits() {
        String step = WEB + "policy: {groups: [{name: g, share: 0.3333333}]}\nexpect: {groups: [{name: g, quota: %s}]}";
        piping(step.replace("%s", "0.666667"), "simulate", "-").exits(0);
        assertThat(piping(step.replace("%s", "0.66666"), "simulate", "-")
                        .exits(1)
                        .words())
                .contains("wanted 0.66666, got 0.666667");
    }

    @Test
    void anUnexpectedRefusalIsAFindingAndTheNextStepGoesOn() {
        Invocation run =
                piping("stop: [nobody]\n---\n" + WEB, "simulate", "-", "--json").exits(1);
        assertThat(run.jsonLines())
                .extracting(step -> step.path("ok").asBoolean())
                .containsExactly(false, true);
        assertThat(run.err()).contains("step 1 was refused", "nobody");
    }

    @Test
    void anIdHasOneEffectForADay() {
        piping(WEB + """
                ---
                {id: halt, stop: [wbe], expect: {refused: wbe}}
                ---
                {id: halt, stop: [web], expect: {stops: 1}}
                ---
                {id: step-1, start: [web], expect: {starts: 1}}
                ---
                {id: halt, stop: [web], advance: 23h, expect: {stops: 0, warnings: [already]}}
                ---
                {id: halt, remove: {workloads: [web]}, expect: {refused: different request}}
                ---
                {id: halt, pool: other, advance: 7d}
                ---
                {id: halt, stop: [web], expect: {stops: 0}}
                ---
                {id: halt, stop: [web], advance: 1h, expect: {stops: 1}}
                """, "simulate", "-").exits(0);
    }

    @Test
    void timersFireInTurnUpToAndIncludingTheEndEvenInAMalformedStep() {
        piping("""
                nodes: [{name: a, capacity: {cpu: 1}}]
                workloads: [{name: job, kind: job, instances: 3, duration: 1m, demand: {cpu: 1}}]
                ---
                {advance: 2m, oops: 1, expect: {refused: oops, stops: 2, starts: 2}}
                ---
                {advance: 59999ms, expect: {stops: 0, running: {job: 1}}}
                """, "simulate", "-").exits(0);
    }

    @Test
    void usersTextCannotSteerATerminal() {
        String step = "note: \"\\e[2J\\x9b\\u202e\\n\"\n\"\\e]0;x\\x9b\": 1\n---\nnote: \"\\e[2J\\n\"";
        Invocation text = piping(step, "simulate", "-").exits(1);
        Invocation json = piping(step, "simulate", "-", "--json").exits(1);
        assertThat(text.out()).contains("\\u001b[2J\\n");
        assertThat(text.out() + json.out() + json.err()).doesNotContain("\033", "\u009b");
        assertThat(json.jsonLines().get(0).path("refused").asText()).contains("\033]0;x\u009b");
    }

    @Test
    void aBadFileStopsTheCommandBeforeAnyStep(@TempDir Path folder) {
        Invocation run = piping(WEB + "---\nstop: [web\n", "simulate", "-").exits(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains("not valid YAML", "line 4");
        assertThat(berth("simulate", folder.resolve("none.yaml").toString())
                        .exits(2)
                        .err())
                .contains("cannot read", "none.yaml");
        assertThat(berth("simulate", folder.toString()).exits(2).err()).contains("is a directory");
    }

    @Test
    void aJournalIsOfOneFileAndReplacesNothingButAJournal(@TempDir Path folder) throws IOException {
        String steps = Files.writeString(folder.resolve("steps.yaml"), WEB).toString();
        String journal = folder.resolve("journal.avro").toString();
        assertThat(berth("simulate", steps, steps, "--journal", journal)
                        .exits(2)
                        .err())
                .contains("one step file");
        assertThat(berth("simulate", "--journal", steps, steps).exits(2).err()).contains("left alone");
        assertThat(Path.of(steps)).hasContent(WEB);
        berth("simulate", steps, "--journal", journal).exits(0);
        berth("simulate", steps, "--journal", journal).exits(0);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("steps.yaml", "journal.avro");
    }

    @Test
    void badUsageIsOneLine() {
        assertThat(berth("simulte").exits(2).err()).hasLineCount(1).contains("Did you mean \"simulate\"?");
        assertThat(berth("simulate", "-", "--jsno").exits(2).err())
                .hasLineCount(1)
                .contains("Did you mean \"--json\"?");
        assertThat(berth("simulate").exits(2).err()).hasLineCount(1).contains("FILE", "berth simulate --help");
    }

    @ParameterizedTest
    @ValueSource(strings = {"simulate", "why", "verify", "status", "groups"})
    void eachCommandHasHelp(String command) {
        assertThat(berth(command, "--help").exits(0).fitsATerminal().out()).contains("--json", "--journal", "--pool");
    }
}
