package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.piping;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCommandsTest {
    private static final String TWO_NODES = "nodes: [{name: a, capacity: {cpu: 2}}, {name: b, capacity: {cpu: 1}}]\n";

    private String journal = "";

    @BeforeEach
    void nameTheJournal(@TempDir Path folder) {
        journal = folder.resolve("journal.avro").toString();
    }

    private void simulate(String steps) {
        piping(steps, "simulate", "-", "--journal", journal).exits(0);
    }

    private void simulateIncident(String name) throws IOException {
        simulate(Postmortem.incident(name));
    }

    private Invocation ask(String... question) {
        return berth(Stream.concat(Stream.of(question), Stream.of("--journal", journal))
                .toArray(String[]::new));
    }

    @Test
    void aStartHasItsScoresAndTheMultiplierThatWouldHaveChangedIt() throws IOException {
        simulateIncident("asked-to-stack-got-spread");
        assertThat(ask("why", "vm2").words())
                .startsWith("vm2 went to cpu1, ahead of cpu2 by 1.0090. metric/io_ops gave 1.0000 of that.")
                .contains("free/memory -1 32153 -1.0000 30105 -0.9363 -0.0637", "free/memory below -16.84");
    }

    @Test
    void anEvictionLeadsToWhoAskedAndThenToTheWait() throws IOException {
        simulateIncident("evicted-by-priority");
        JsonNode why = ask("why", "DummyVM5", "--json").exits(0).json();
        assertThat(why.at("/decision/reason").asText()).isEqualTo("preempted");
        assertThat(ask("why", "DummyVM5").words())
                .startsWith("DummyVM5 was stopped on vmHost2 to make room for DummyVM4.");
    }

    @Test
    void anEvictionNamesWhoAskedForTheNewcomerWhenAnotherSetItOff() {
        simulate("""
                nodes: [{name: a, capacity: {cpu: 1}}]
                workloads: [{name: low, demand: {cpu: 1}}]
                ---
                {by: billing, workloads: [{name: high, demand: {cpu: 1}, priority: 1}]}
                ---
                {by: ops, policy: {preemption: true}}
                """);
        JsonNode why = ask("why", "low", "--json").json();
        assertThat(why.at("/cause/by").asText()).isEqualTo("ops");
        assertThat(why.at("/madeWayFor/asked/by").asText()).isEqualTo("billing");
        assertThat(ask("why", "low").words()).containsSubsequence("Asked for high", "by billing", "Trigger", "by ops");
    }

    @Test
    void aStartAfterAWaitNamesItsTimerAndItsRequest() {
        simulate("""
                by: batch
                nodes: [{name: a, capacity: {cpu: 1}}]
                workloads: [{name: job, kind: job, duration: 1m, demand: {cpu: 1}}, {name: next, demand: {cpu: 1}}]
                ---
                advance: 1h
                """);
        assertThat(ask("why", "next").words()).contains("by batch", "Trigger 2000-01-01 00:01:00Z", "a timer fired");
        assertThat(ask("why", "job").words()).startsWith("job finished on a.").contains("no longer in the pool");
    }

    @Test
    void aWaitIsTheDecisionUnlessAStopBeganIt() {
        simulate(TWO_NODES + """
                workloads: [{name: web, demand: {cpu: 2}}]
                ---
                {stop: [web], workloads: [{name: db, instances: 3, demand: {cpu: 1}}]}
                ---
                {by: ops, start: [web], workloads: [{name: db, instances: 4, demand: {cpu: 1}}]}
                """);
        JsonNode why = ask("why", "web", "--json").json();
        assertThat(why.at("/decision/action").asText()).isEqualTo("wait");
        assertThat(why.at("/cause/by").asText()).isEqualTo("ops");
        assertThat(ask("why", "db").words()).startsWith("db has 1 instance waiting for room.");
        assertThat(ask("why", "db", "--instance", "0").words()).startsWith("db/0 went to a");
        assertThat(ask("why", "db", "--instance", "9").exits(2).err()).contains("0, 1, 2, 3");
        assertThat(ask("why", "wbe").exits(2).err()).contains("Did you mean \"web\"?");
    }

    @Test
    void aMoveHasATableAndARestartInPlaceHasNone() {
        simulate(TWO_NODES + """
                workloads: [{name: db, demand: {cpu: 1}}, {name: app, after: [db], only: [b]}]
                ---
                nodes: [{name: a, mode: drain}]
                """);
        assertThat(ask("why", "db").words())
                .startsWith("db moved from a to b because a was being drained.")
                .contains("free/cpu");
        assertThat(ask("why", "app").words())
                .startsWith("app was restarted on b because it runs after db.")
                .doesNotContain("weigher");
    }

    @Test
    void statusShowsUseWaitsAndAPause() {
        simulate(TWO_NODES + "workloads: [{name: web, demand: {cpu: 1500m}}, {name: big, demand: {cpu: 2}}]");
        assertThat(ask("status").exits(0).words())
                .contains(
                        "a web cpu [##################......] 75% 1.5 of 2", "big 1 instance waiting for room (2 cpu)");
        assertThat(ask("status", "--json").json().at("/nodes/0/used/cpu").asDouble())
                .isEqualTo(1.5);
        simulate("policy: {paused: true}\nworkloads: [{name: web}]");
        assertThat(ask("status").words()).contains("Paused");
        assertThat(ask("why", "web").words()).startsWith("web has never started: the pool is paused.");
        simulate(TWO_NODES + "workloads: [{name: web}]\n---\n{policy: {paused: true}, stop: [web]}");
        assertThat(ask("why", "web").words()).startsWith("web went to a").contains("the pool is paused");
    }

    @Test
    void statusOfALargePoolStaysShort() {
        simulate(IntStream.range(0, 200)
                        .mapToObj(i -> "{name: n" + i + ", capacity: {cpu: 1}" + (i == 77 ? ", mode: cordon}" : "}"))
                        .collect(Collectors.joining(", ", "nodes: [", "]\n"))
                + "workloads: [{name: web, demand: {cpu: 1}, only: [n99]}]");
        assertThat(ask("status").out())
                .contains("n77 (cordon)", "n99  web", "188 more nodes")
                .hasLineCount(30);
        assertThat(ask("status", "--all").out()).contains("n199");
    }

    @Test
    void groupsShowTheTreeInServingOrder() {
        simulate("""
                policy: {groups: [{name: p, quota: 2, acceptSurplus: true}, {name: c, quota: 4}, {name: c.x, quota: 1}]}
                nodes: [{name: a, capacity: {cpu: 6}}]
                workloads: [{name: w, instances: 7, demand: {cpu: 1}, group: p, user: batch}]
                """);
        assertThat(ask("groups").exits(0).words())
                .containsSubsequence(
                        "c 1 0 3 0 0 0 capped", "c.x 2 0 1 0 0 0 capped", "p 3 3 2 6 4 1 accepts", "batch 6 1")
                .doesNotContain("<none>");
    }

    @Test
    void groupsShowEachDimensionWithItsLimitAndUsersTheirDominantShare() {
        simulate("""
                policy:
                  groups:
                    - {name: serving, quota: {gpu: 6, cpu: 16}}
                    - {name: research, quota: {gpu: 2}, limit: {gpu: 4}, acceptSurplus: true}
                nodes: [{name: a, capacity: {cpu: 64, gpu: 8}}]
                workloads: [{name: w, instances: 5, demand: {cpu: 1, gpu: 1}, group: research, user: ann}]
                """);
        assertThat(ask("groups").exits(0).words())
                .containsSubsequence(
                        "serving 1 0 cpu 16 0 0 0 capped gpu 6 0 0 0",
                        "research 2 2 cpu (48) 4 0 1 accepts gpu 2 4 4 2 1",
                        "ann 32 1 0.5 1 16 gpu");
    }

    @Test
    void workWithoutAGroupIsServedLast() {
        simulate("""
                policy: {groups: [{name: p, quota: 2}]}
                nodes: [{name: a, capacity: {cpu: 6}}]
                workloads: [{name: w, demand: {cpu: 1}}]
                """);
        assertThat(ask("groups").exits(0).words()).contains("<none> 2 last 4 1").doesNotContain("e+38");
    }

    @Test
    void theOnlyPoolOfAFileNeedsNoName() {
        simulate("pool: east\n" + TWO_NODES);
        assertThat(ask("status").exits(0).out()).startsWith("Pool east");
        assertThat(ask("status", "--pool", "default").exits(2).err()).contains("no pool \"default\"", "east");
        simulate("pool: east\n---\npool: west");
        assertThat(ask("status").exits(2).err()).contains("--pool", "east, west");
        assertThat(ask("verify").exits(0).out()).contains("east", "west");
        assertThat(ask("verify", "--pool", "west").exits(0).out()).doesNotContain("east");
    }
}
