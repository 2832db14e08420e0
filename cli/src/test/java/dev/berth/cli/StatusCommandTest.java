package dev.berth.cli;

import static dev.berth.cli.Postmortem.ack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code berth status} says when things go wrong. */
class StatusCommandTest {
    private static final String DB = """
            nodes: [{name: a, confirms: true, lease: 30s}]
            workloads: [{name: db, maxFailures: 4, run: {command: [db]}}]
            """;
    private static final String CRASH = ack("db", "started") + ack("db", "failed") + ack("db", "stopped");
    private static final String DRAINING =
            DB + ack("db", "started") + "---\nnodes: [{name: a, mode: drain}, {name: b}]\n";

    @TempDir
    Path folder;

    @Test
    void aStartRunsOnlyOnceItIsConfirmed() throws IOException {
        assertThat(status(DB)).contains("0 instances running, 0 waiting, 1 starting", "a db (starting)");
        assertThat(json(DB).at("/workloads/0/running")).isEmpty();
        assertThat(status(DB + ack("db", "started"))).contains("1 instance running, 0 waiting a db");
        assertThat(status(DB.replace("confirms: true", "confirms: false"))).contains("1 instance running");
    }

    @Test
    void anInstanceThatKeepsFailingNeverLooksHealthy() throws IOException {
        String twice = DB + CRASH + CRASH + ack("db", "started");
        assertThat(status(twice)).contains("0 instances running", "1 unstable", "(2 failures in a row)");
        assertThat(status(twice + "---\nadvance: 16s"))
                .contains("1 instance running", "db/0 failed on a", "(2 failures)");

        String thrice = twice + "---\nacks: [{workload: db, instance: 0, outcome: failed}]\n"
                + "---\nacks: [{workload: db, instance: 0, outcome: stopped}]\n";
        assertThat(status(thrice)).contains("db 1 instance backing off on a").doesNotContain("for hosts");
        assertThat(json(thrice).at("/states/backing-off").asInt()).isOne();
    }

    @Test
    void aBanIsBlamedOnlyWhereNothingElseIsInTheWay() throws IOException {
        String banned = DB + CRASH.repeat(4);
        assertThat(status(banned))
                .contains("waiting because it is banned after failures: from a until 2000-01-01 00:10:55Z or a clear")
                .doesNotContain("no node");
        assertThat(status(banned + "---\nnodes: [{name: a, mode: cordon}]"))
                .contains("no node")
                .doesNotContain("banned");
    }

    @Test
    void aFailureShowsItsCauseAndTheEndOfItsOutputWithoutControlCharacters() throws IOException {
        Postmortem pool = after(DB + """
                ---
                acks:
                  - {workload: db, instance: 0, outcome: failed, cause: "exit code 3\\e[0m",
                     output: "first\\n2\\n3\\n4\\r\\n5\\n\\e[2Jno\\tdisk\\n"}
                """);
        assertThat(pool.ask("status").fitsATerminal().out())
                .contains(
                        "db/0 failed on a at 2000-01-01 00:00:00Z: exit code 3\\u001b[0m",
                        "| 5\n",
                        "| \\u001b[2Jno disk\n")
                .doesNotContain("\033", "\r", "first");
        assertThat(pool.ask("status", "--all").out()).contains("| first");
        assertThat(pool.json("status").at("/workloads/0/lastFailure/output").asText())
                .endsWith("\033[2Jno\tdisk\n");
    }

    @Test
    void aDrainingNodeIsNotEmptyWhileItsCopyStops() throws IOException {
        assertThat(status(DRAINING)).contains("a (drain) db (stopping)", "b 1 instance to come");
        assertThat(json(DRAINING).at("/nodes/0/instances").asInt()).isOne();
        assertThat(status(DRAINING + ack("db", "stopped"))).contains("a (drain) empty");
    }

    @Test
    void aStuckCopyIsAtTheHeadWithItsCause() throws IOException {
        assertThat(status(DRAINING + "---\nacks: [{workload: db, instance: 0, outcome: stuck, cause: umount hangs}]"))
                .contains("1 stuck Waiting for fenced: db could not be stopped on a.", "send fenced: [a]")
                .containsSubsequence("db/0 got stuck on a", ": umount hangs");
    }

    @Test
    void workOnALostNodeIsUnknownAndWaitsForFencedAtTheHead() throws IOException {
        String lost = DB + ack("db", "started") + "---\nsilence: [a]\n---\nadvance: 1m\n";
        assertThat(status(lost))
                .contains("0 instances running, 0 waiting, 1 unknown Waiting for fenced: db may still run on a,"
                        + " which is lost. Make sure that the host is off, then send fenced: [a]");
        assertThat(status(lost + "---\nfenced: [a]"))
                .contains("Fenced: a", "a (fenced)")
                .doesNotContain("Waiting for fenced", "unknown", "Lost");
    }

    @Test
    void statusAndWhyBothOpenWithALossWhoseFencingIsHeldBack() throws IOException {
        String lost = DB + ack("db", "started") + "---\nsilence: [a]\n---\nadvance: 1m\npolicy: {paused: true}\n";
        assertThat(status(lost)).contains("Fencing is held back, as the pool is paused");
        assertThat(after(lost).ask("why", "db").exits(0).fitsATerminal().words())
                .startsWith("db is on a, which is lost")
                .containsSubsequence("Lost a has been lost", "Fencing no fencer may switch a off", "Asked", "Now");
    }

    @Test
    void theStepThatIsAdvisedCanBeSentWhateverTheNodesName() throws IOException {
        String lost = DB.replace("name: a", "name: 'a, b: #1'") + "---\nsilence: ['a, b: #1']\n---\nadvance: 1m\n";
        String step = json(lost).at("/awaitingFence/0/step").asText();
        assertThat(step).startsWith("fenced");
        assertThat(json(lost + "---\n" + step).get("awaitingFence")).isEmpty();
    }

    @Test
    void theBrakeMakesReplaceableWorkWaitForFenced() throws IOException {
        assertThat(status("""
                        nodes: [{name: a, lease: 30s}, {name: b, lease: 30s}, {name: c, lease: 30s}]
                        workloads: [{name: web, only: [b]}]
                        ---
                        silence: [a, b, c]
                        ---
                        advance: 1m
                        """))
                .containsOnlyOnce("Waiting for fenced")
                .contains("web may still run on b, which is lost, and the brake is on", "fenced: [b]");
    }

    @Test
    void aSuspectNodeSaysWhatFailedThere() throws IOException {
        assertThat(status(scenario("a-node-that-fails-everything-goes-last")))
                .contains("Suspect: broken is used only when no other node fits, since j1/0, j2/0, j3/0 failed there")
                .contains("broken (suspect)", "3 failed");
    }

    @Test
    void aNodeStaysSuspectWhenWhatFailedThereIsRemoved() throws IOException {
        assertThat(status(scenario("a-node-that-fails-everything-goes-last")
                        + "---\nremove: {workloads: [j1, j2, j3]}\n"
                        + ack("j1", "stopped") + ack("j2", "stopped") + ack("j3", "stopped")))
                .contains("2 workloads", "broken (suspect)");
    }

    @Test
    void aRolloutNamesTheInstanceThatHoldsItUp() throws IOException {
        String rolling = """
                nodes: [{name: a, confirms: true}]
                workloads: [{name: app, instances: 2, run: {command: [v1]}}]
                ---
                acks: [{workload: app, instance: 0, outcome: started}, {workload: app, instance: 1, outcome: started}]
                ---
                workloads: [{name: app, instances: 2, run: {command: [v2]}}]
                """ + ack("app", "stopped") + ack("app", "started");
        assertThat(status(rolling))
                .contains("app is held up until app/0 has stayed up with the new run. 1 instance keeps the old one.");
        assertThat(status(rolling + "---\nadvance: 16s")).doesNotContain("Rollout");
    }

    @Test
    void whatWaitsForAJobInVainNamesIt() throws IOException {
        assertThat(status(scenario("a-killed-job-is-no-success")))
                .contains("ship 1 instance waiting for a job that did not finish: render timed out");
        String jobs = "{nodes: [{name: a}], workloads: [{name: j, kind: job, retries: 0}, {name: k, after: [j]}]}\n";
        assertThat(status(jobs)).contains("for a workload that it needs");
        assertThat(status(jobs + ack("j", "failed"))).contains("did not finish: j failed");
    }

    private static String scenario(String name) throws IOException {
        return Files.readString(Postmortem.SCENARIOS.resolve("failures/" + name + ".yaml"));
    }

    private String status(String steps) throws IOException {
        return after(steps).ask("status").exits(0).fitsATerminal().words();
    }

    private JsonNode json(String steps) throws IOException {
        return after(steps).json("status");
    }

    private Postmortem after(String steps) throws IOException {
        return Postmortem.of(Files.createTempDirectory(folder, "pool"), steps);
    }
}
