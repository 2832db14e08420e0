package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageCommandTest {
    private static final String STEPS = """
            policy: {preemption: true, groups: [{name: lab, acceptSurplus: true}]}
            nodes: [{name: a, capacity: {cpu: 4, memory: 16Gi}}]
            workloads: [{name: batch, user: '=SUM(A1);@x "y"', group: lab, demand: {cpu: 4, memory: 2Gi}}]
            ---
            advance: 2h
            workloads: [{name: urgent, user: ada, group: lab, kind: job, duration: 3h, priority: 1, instances: 2, demand: {cpu: 1}}]
            ---
            {advance: 8h, note: the end}
            """;

    private Postmortem pool = new Postmortem(Path.of(""));

    @BeforeEach
    void simulate(@TempDir Path folder) {
        pool = Postmortem.of(folder, STEPS);
    }

    @Test
    void itAddsUpUseWaitsAndEvictions() {
        assertThat(pool.ask("usage", "--by", "workload")
                        .exits(0)
                        .fitsATerminal()
                        .words())
                .contains(
                        "workload cpu hours memory Gi hours starts waits waited longest evictions",
                        "batch 28 14 2 1 3h 3h 1",
                        "urgent 6 0 2 0 0s 0s 0");
        assertThat(pool.json("usage", "--by", "group").at("/rows/0/hours/cpu").asDouble())
                .isEqualTo(34);
    }

    @Test
    void aSpanThatBeginsBetweenTwoInputsCountsOnlyItsOwnPart() {
        JsonNode rows = pool.json("usage", "--by", "workload", "--since", "6h", "--until", "4h")
                .path("rows");

        assertThat(rows.findValuesAsText("cpu")).containsExactly("4.0", "2.0");
        assertThat(rows.at("/0/waitingTime").asText()).isEqualTo("3600s");
        assertThat(rows.at("/0/evictions").asInt()).isZero();
    }

    @Test
    void inCsvAUsersTextIsNoFormula() {
        assertThat(pool.ask("usage", "--csv").exits(0).out().lines())
                .containsExactly(
                        "user,\"cpu hours\",\"memory hours\",starts,waits,waiting hours,longest wait hours,evictions,jobs,jobs waiting,"
                                + "mean job wait hours,longest job wait hours,mean bounded slowdown",
                        "\"'=SUM(A1);'@x \"\"y\"\"\",28,15032385536,2,1,3,3,1,0,0,0,0,",
                        "\"ada\",6,0,2,0,0,0,0,2,0,0,0,1");
    }

    @Test
    void jobsHaveWaitsAndSlowdownWhichWhatIfCompares(@TempDir Path folder) {
        Postmortem farm = Postmortem.of(folder, """
                nodes: [{name: a, capacity: {cpu: 2}}]
                workloads: [{name: pair, user: ada, kind: job, gang: true, instances: 2, duration: 1h, demand: {cpu: 1}}]
                ---
                workloads:
                  - {name: blink, user: bob, kind: job, duration: 1s, demand: {cpu: 2}, notBefore: "2000-01-01T00:50:00Z"}
                  - {name: huge, user: bob, kind: job, timeLimit: 1h, demand: {cpu: 3}}
                  - {name: later, user: bob, kind: job, notBefore: "2000-01-02T00:00:00Z"}
                ---
                advance: 2h
                """);

        // blink has 601 / 10, and huge so far 3 / 1.
        assertThat(farm.ask("usage").exits(0).fitsATerminal().words())
                .contains(
                        "user jobs still waiting mean wait longest wait slowdown ada 1 0 0s 0s 1 bob 2 1 1h 5m 2h 31.55"
                                + " (all) 3 1 43m 20s 2h 21.37");
        assertThat(farm.json("usage").at("/rows/1/waitingTime").asText()).isEqualTo("7800s");
        assertThat(farm.json("usage", "--since", "90m").at("/jobs/longestWait").asText())
                .isEqualTo("7200s");
        assertThat(farm.ask("what-if", "--set", "workloads.pair.timeLimit=55m")
                        .exits(0)
                        .fitsATerminal()
                        .words())
                .contains(
                        "jobs still waiting 1 1",
                        "mean wait of a job 43m 20s 41m 40s",
                        "mean bounded slowdown 21.37 11.37");
        assertThat(farm.json("what-if", "--set", "workloads.blink.notBefore=2000-01-01 01:30Z")
                        .at("/whatIf/jobs/meanWait")
                        .asText())
                .isEqualTo("2400s");
    }

    @Test
    void aJobThatIsEvictedIsStillOneJob(@TempDir Path folder) {
        Postmortem farm = Postmortem.of(folder, """
                policy: {preemption: true}
                nodes: [{name: a, capacity: {cpu: 1}}]
                workloads: [{name: low, kind: job, duration: 2h, demand: {cpu: 1}}]
                ---
                advance: 1h
                workloads: [{name: high, kind: job, priority: 1, duration: 3h, demand: {cpu: 1}}]
                ---
                advance: 9h
                """);
        assertThat(farm.ask("usage", "--by", "workload").exits(0).words()).contains("low 1 0 3h 3h 2 (all) 2 0");
    }

    @Test
    void aWrongKeyIsNamed() {
        assertThat(pool.ask("usage", "--by", "node").exits(2).err())
                .contains("--by node is not user, group or workload");
    }
}
