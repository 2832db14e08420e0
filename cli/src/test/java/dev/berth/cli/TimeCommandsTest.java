package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands say of holds, limits, reservations and expected starts. */
class TimeCommandsTest {
    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    private Postmortem morning() {
        return Postmortem.of(folder, Postmortem.history("in-time"));
    }

    @Test
    void aWaitHasItsExpectedStartAndWhatThatAssumes() {
        Postmortem pool = morning();

        assertThat(pool.ask("why", "wide").fitsATerminal().words())
                .contains(
                        "Expected to start at 2000-01-01 06:00:00Z, in 3h, on a",
                        "Assuming every job runs for its whole time limit",
                        "a is held for it from 2000-01-01T06:00:00Z");
        assertThat(pool.ask("why", "wide", "--at", "2000-01-01T00:10:00Z").words())
                .contains("06:00:00Z, in 5h 50m, on a");
        assertThat(pool.json("why", "long").path("expectedStart").asText()).isEqualTo("2000-01-01T10:00:00Z");
        assertThat(pool.ask("get", "workloads").words())
                .contains("nodes start", "waiting:held 0/1 0/1", "2000-01-01T10:00:00Z", "2000-01-01T22:00:00Z");
        assertThat(pool.ask("get", "workloads", "--state", "waiting", "--json").jsonLines())
                .map(row -> row.path("name").asText() + " "
                        + row.path("expectedStart").asText().substring(11, 16) + " "
                        + row.at("/forecast/node").asText())
                .containsExactly("long 10:00 a", "nightly 22:00 a", "web 05:00 b", "wide 06:00 a");
    }

    @Test
    void eachRuleExplainsItselfAndItsRemedyIsReplayed() {
        Postmortem pool = morning();

        assertThat(pool.ask("why", "long").words())
                .startsWith("long waits behind wide's hold.")
                .contains(
                        "it could run until 2000-01-01T11:00:00Z, past the hold's 2000-01-01T06:00:00Z, and it does not fit beside wide",
                        "To start workloads.long.timeLimit=3h: it starts on a");
        assertThat(pool.ask("why", "short", "--at", "2000-01-01T01:30:00Z").words())
                .contains(
                        "a was held for wide from 2000-01-01T06:00:00Z, and its limit has it end by 2000-01-01T02:00:00Z");
        assertThat(pool.ask("why", "short").words())
                .startsWith("short was stopped on a because it reached its timeLimit of 1h.");
        assertThat(pool.ask("why", "nightly").words())
                .startsWith("nightly waits for its notBefore, 2000-01-01T22:00:00Z.")
                .contains("workloads.nightly.notBefore=null: it starts on");
        assertThat(pool.ask("why", "web").words())
                .startsWith("web was stopped on b because b was reserved by firmware.")
                .containsSubsequence(
                        "by ops",
                        "the window of firmware opened",
                        "firmware (set by request chg-7) keeps b empty",
                        "waiting because of a reservation",
                        "Its story",
                        "because b was reserved by firmware");
    }

    @Test
    void aJobThatSmallerOnesPassSaysSo() {
        Postmortem pool = Postmortem.of(folder, """
            nodes: [{name: a, capacity: {cpu: 2}}]
            workloads: [{name: first, kind: job, timeLimit: 1m, demand: {cpu: 2}}, {name: big, kind: job, timeLimit: 9h, demand: {cpu: 2}}]
            ---
            workloads: [{name: small, kind: job, timeLimit: 1h, demand: {cpu: 2}}]
            policy: {holdAfter: 1d}
            ---
            advance: 2m
            """);
        assertThat(pool.ask("why", "big").words())
                .contains(
                        "Passed by small, as equal jobs go by the smallest timeLimit x demand; from 2000-01-02T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"group: team", "counters: {seat: 1}"})
    void aJobThatACapOrCounterKeepsBackIsPromisedNoHold(String share) {
        Postmortem pool = Postmortem.of(folder, """
            policy: {groups: [{name: team, quota: 2}], counters: {seat: 1}}
            nodes: [{name: a, capacity: {cpu: 8}}]
            workloads:
              - {name: first, kind: job, timeLimit: 1m, demand: {cpu: 2}, %1$s}
              - {name: big, kind: job, timeLimit: 9h, demand: {cpu: 2}, %1$s}
            ---
            workloads: [{name: small, kind: job, timeLimit: 1h, demand: {cpu: 2}, %1$s}]
            ---
            advance: 2m
            """.formatted(share));
        assertThat(pool.ask("why", "big").words())
                .contains(
                        "from 2000-01-02T00:00:00Z it goes by its arrival, and it gets no hold while a cap or a counter keeps it back");
    }

    @Test
    void aHolderThatBorrowsIsToldWhatMayPassIt() {
        Postmortem pool = Postmortem.of(folder, """
            policy: {groups: [{name: team, quota: 4, acceptSurplus: true}, {name: idle, quota: 4}]}
            nodes: [{name: a, capacity: {cpu: 8}}]
            workloads: [{name: first, kind: job, group: team, timeLimit: 1h, demand: {cpu: 1}}]
            ---
            workloads: [{name: wide, kind: job, group: team, timeLimit: 2h, demand: {cpu: 8}}]
            ---
            advance: 40m
            """);
        assertThat(pool.ask("why", "wide").words())
                .contains(
                        "it can still be delayed by another group's work within that group's own quota, as this borrows");
    }

    @Test
    void aJobThatWindowsKeepOffForGoodIsNotSaidToWaitForTheirEnd() {
        Postmortem pool = Postmortem.of(folder, """
            nodes: [{name: a, capacity: {cpu: 4}}]
            reservations:
              - {name: weekly, nodes: [a], from: 2000-01-02T00:00:00Z, until: 2000-01-02T01:00:00Z, every: 7d}
            workloads: [{name: endless, kind: job}, {name: later, kind: job, timeLimit: 2d}]
            """);
        assertThat(pool.ask("why", "endless").words())
                .startsWith("endless waits because it fits in no gap between the windows of weekly.")
                .doesNotContain("to end");
        assertThat(pool.ask("why", "later").words()).startsWith("later waits because of a reservation.");
    }

    @Test
    void statusGetAndDiffShowHoldsAndReservations() {
        Postmortem pool = morning();

        assertThat(pool.ask("status").fitsATerminal().words())
                .contains(
                        "Held for wide/0: a, from 2000-01-01 06:00:00Z",
                        "Reserved by firmware: b, now and until 2000-01-01 05:00:00Z",
                        "Reserved by audit for finance: a, from 2000-01-02 00:00:00Z");
        JsonNode status = pool.json("status");
        assertThat(status.path("holds")).containsExactly(status.path("hold"));
        assertThat(pool.ask("get", "reservations").words())
                .contains("audit coming 2000-01-02T00:00:00Z 2000-01-02T01:00:00Z 7d finance a", "firmware open");
        assertThat(pool.ask("get", "reservation", "audit").words())
                .contains("reservations:", "every: 7d", "for: finance");
        assertThat(pool.ask("get", "reservation", "audti").exits(2).err()).contains("Did you mean \"audit\"?");
        assertThat(pool.ask("get", "all").words()).contains("name: firmware", "timeLimit: 8h", "notBefore:");
        assertThat(pool.ask("diff", "2000-01-01T00:10:00Z", "now").words())
                .contains(
                        "+ reservation firmware: window 2000-01-01T02:00:00Z to 2000-01-01T05:00:00Z",
                        "+ hold <none>: for wide/0");
    }

    @Test
    void aStopForAWindowIsMinimizedOntoTheSimulatorsClockUnderOtherNames() {
        Postmortem pool = Postmortem.of(
                folder, "advance: 366d\n" + Postmortem.history("in-time").replace("2000-", "2001-"));

        String steps = pool.ask("minimize", "web", "--anonymize").exits(0).out();

        assertThat(steps)
                .contains("reservation1", "reason: drained", "2000-01-01T")
                .doesNotContain("firmware", "secret", "2001");
        Invocation.piping(steps, "simulate", "-").exits(0);
    }

    @Test
    void aNodeInAnOpenWindowIsMarkedAndKeepsItsMode() {
        Postmortem pool = morning();

        assertThat(pool.ask("status").words()).contains("b (reserved)").doesNotContain("a (reserved)");
        assertThat(pool.ask("get", "nodes").words()).contains("a active", "b reserved");
        assertThat(pool.ask("get", "nodes", "--state", "reserved", "--json").jsonLines())
                .map(row -> row.path("mode").asText() + " " + row.path("reservedBy"))
                .containsExactly("active [\"firmware\"]");
        assertThat(pool.ask("remove", "firmware", "--dry-run").exits(1).err().replaceAll("\\s+", " "))
                .contains("firmware is a reservation", "remove: {reservations: [\"firmware\"]}");
    }

    @Test
    void theWindowsOfAPausedPoolAreOverdue() {
        Postmortem pool = Postmortem.of(folder, """
            nodes: [{name: a}]
            reservations:
              - {name: begun, nodes: [a], from: 2000-01-01T00:00:00Z, until: 2000-01-01T00:30:00Z}
              - {name: fw, nodes: [a], from: 2000-01-01T01:00:00Z, until: 2000-01-01T03:00:00Z}
              - {name: later, nodes: [a], from: 2000-01-02T01:00:00Z, until: 2000-01-02T03:00:00Z}
            ---
            policy: {paused: true}
            ---
            {advance: 2h, note: still paused}
            """);

        assertThat(pool.ask("status").fitsATerminal().words())
                .contains(
                        "fw: a. Its window is overdue because the pool is paused: it should have opened at 2000-01-01 01:00:00Z",
                        "it should have closed at 2000-01-01 00:30:00Z",
                        "later: a, from");
        Invocation listed = pool.ask("get", "reservations");
        assertThat(listed.words()).contains("begun open", "fw overdue", "later coming");
        assertThat(listed.err()).contains("because the pool is paused");
    }

    @Test
    void heldNodesAreListedByName() {
        Postmortem pool = Postmortem.of(folder, """
            nodes: [{name: a, capacity: {cpu: 1}}, {name: b, capacity: {cpu: 1}}]
            workloads:
              - {name: slow, kind: job, timeLimit: 3h, demand: {cpu: 1}, only: [a]}
              - {name: quick, kind: job, timeLimit: 2h, demand: {cpu: 1}, only: [b]}
            ---
            workloads: [{name: mpi, kind: job, gang: true, instances: 2, timeLimit: 1h, demand: {cpu: 1}}]
            ---
            advance: 1h
            """);
        assertThat(pool.ask("status").words()).contains("Held for mpi/0: a, b,");
    }

    @Test
    void aHolderThatWillLoseItsHoldIsNotPromisedItsTime() {
        Postmortem pool = Postmortem.of(folder, """
            nodes: [{name: a, capacity: {cpu: 4}}]
            workloads: [{name: first, kind: job, user: ada, timeLimit: 2h, demand: {cpu: 3}}]
            ---
            workloads: [{name: wide, kind: job, user: ada, timeLimit: 1h, demand: {cpu: 4}}]
            ---
            advance: 20m
            workloads: [{name: long, kind: job, user: bob, timeLimit: 5d, demand: {cpu: 1}}]
            """);
        assertThat(pool.ask("why", "wide").fitsATerminal().words())
                .contains(
                        "Expected to start at 2000-01-06",
                        "a is held for it for now, but it is not expected to start by the hold's time",
                        "the hold can move to work that comes first in its group")
                .doesNotContain("02:00:00", "borrows");
    }

    @Test
    void aJobThatTimedOutIsToldOfItsLimit() {
        assertThat(morning().ask("why", "short").words()).contains("short/0 did not finish within its time limit");
    }

    @Test
    void aWhatIfThatLeavesMoreWaitingIsNotAsInTheRecord() throws IOException {
        Path more = Files.writeString(folder.resolve("more.yaml"), "workloads: [{name: vast, demand: {cpu: 99}}]");
        assertThat(Postmortem.of(folder, "nodes: [{name: a, capacity: {cpu: 1}}]")
                        .ask("what-if", "--with", more.toString())
                        .words())
                .contains("the same work runs, but 1 instance would wait, against 0 in the record.");
    }
}
