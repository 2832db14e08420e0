package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the questions about history print failures. */
class FailureCommandsTest {
    private static Postmortem crashLoop(Path folder) {
        return Postmortem.of(folder, Postmortem.history("crash-loop"));
    }

    @Test
    void historyListsEveryEndWithWhatItsHostSaid(@TempDir Path folder) {
        Postmortem pool = crashLoop(folder);

        assertThat(pool.ask("history").words())
                .doesNotContain("\033")
                .contains(
                        "restart db/0 on a (failed: exit code 3) | starting | \\u001b[31mFATAL\\u001b[0m: no config",
                        "start db/0 on a (after it failed)",
                        "end web/0 on a (interrupted: its lease ran out)",
                        "or the node is fenced | still flushing",
                        "end web/0 on a (failed: exit code 1)");
        assertThat(pool.ask("history", "web", "--json").jsonLines())
                .filteredOn(line -> line.path("action").asText().equals("end"))
                .map(line -> line.path("reason").asText() + ": "
                        + line.at("/diagnosis/cause").asText())
                .containsExactly("interrupted: its lease ran out", "failed: exit code 1");
    }

    @Test
    void whyShowsTheCauseAndEachOutputOnce(@TempDir Path folder) {
        Postmortem pool = crashLoop(folder);

        assertThat(pool.ask("why", "db", "--at", "12").words())
                .doesNotContain("\033")
                .contains("on a (exit code 3)")
                .containsOnlyOnce("| starting | \\u001b[31mFATAL");
        assertThat(pool.ask("why", "web", "--at", "47").words())
                .contains("could not be (stop timed out)", "Output | still flushing");
        assertThat(pool.json("why", "web", "--at", "47")
                        .at("/pending/0/figures/output")
                        .asText())
                .isEqualTo("still flushing");
    }

    @Test
    void diffShowsABackoffAnEarlierRunAndARuleThatDoesNotPull(@TempDir Path folder) {
        assertThat(crashLoop(folder).ask("diff", "1", "24").words()).contains("db/0: on a -> backing off on a");

        Postmortem rollout = Postmortem.of(folder, """
    nodes: [{name: a, confirms: true}]
    workloads: [{name: db}, {name: app, instances: 2, run: {ocf: "heartbeat:Dummy"}}]
    ---
    workloads: [{name: app, instances: 2, with: [{workload: db, pulls: false}], run: {ocf: "heartbeat:Delay", timeouts: {stop: 1m}}}]
    """);
        assertThat(rollout.ask("diff", "1").words())
                .contains(
                        "[{workload: db, pulls: false}]",
                        "timeouts: {stop: 1m}",
                        "app/1: on a -> on a with an earlier run");
    }

    @Test
    void theStartOfAJobThatWasSentAgainIsReproduced(@TempDir Path folder) {
        String job = "workloads: [{name: nightly, kind: job, duration: 1h, run: {command: [backup]}}]\n";
        Postmortem pool = Postmortem.of(
                folder,
                "nodes: [{name: a, confirms: true}]\n" + job + Postmortem.ack("nightly", "started")
                        + "---\nadvance: 2h\n" + Postmortem.ack("nightly", "stopped") + "---\n" + job);

        String steps = pool.ask("minimize", "nightly", "--anonymize").exits(0).out();

        assertThat(steps).contains("action: start");
        Invocation.piping(steps, "simulate", "-").exits(0);
    }
}
