package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code history}, {@code diff} and {@code status --at}. */
class PastCommandsTest {
    private static List<String> actions(Invocation history) {
        return history.exits(0).jsonLines().stream()
                .map(line -> (line.path("action").asText() + " "
                                + line.path("workload").asText())
                        .strip())
                .toList();
    }

    @Test
    void aMoveIsOneLineUnderItsRootCause(@TempDir Path folder) {
        Postmortem pool = Postmortem.of(folder, Postmortem.CONFIRMED);

        assertThat(pool.ask("history", "db").exits(0).fitsATerminal().words())
                .containsSubsequence("start db/0 on a", "by ops", "move db/0 from a to b (drained, 10s after its stop)")
                .doesNotContain("stop db");
        assertThat(actions(pool.ask("history", "--json", "--node", "a")))
                .containsExactly("start db", "input", "move db");
        assertThat(actions(pool.ask("history", "--json", "--since", "12s"))).containsExactly("move db", "start app");
        assertThat(actions(pool.ask("history", "db", "--json", "--until", "15s")))
                .containsExactly("start db", "stop db");
        assertThat(pool.ask("history", "bacth").exits(2).err()).contains("Did you mean \"batch\"?");
        assertThat(pool.ask("history", "--node", "z").exits(2).err()).contains("no node \"z\"");
    }

    @Test
    void aSummarySaysOfEachNameOnlyWhatIsTrueOfIt(@TempDir Path folder) {
        Postmortem pool = Postmortem.of(folder, """
                nodes: [{name: a}, {name: b}]
                workloads: [{name: x, runningOn: [a]}, {name: y, runningOn: [a]}, {name: z, stopped: true}]
                ---
                nodes: [{name: c}, {name: d}, {name: a, mode: cordon}]
                move: [{workload: x}, {workload: y, to: b}]
                ---
                {note: "\\e[2J", stop: [ghost], expect: {refused: ghost}}
                """);

        assertThat(pool.ask("history").words())
                .contains(
                        "submit x, y; submit z as stopped",
                        "set nodes c, d; set node a to cordon; move x; move y to b",
                        "refused")
                .doesNotContain("\033");
    }

    @Test
    void aDiffAndAStatusShowThePoolAsItWas(@TempDir Path folder) {
        Postmortem pool = Postmortem.of(
                folder, Postmortem.CONFIRMED + "---\n{policy: {holdAfter: 90s}, remove: {workloads: [batch]}}");

        assertThat(pool.ask("diff", "1", "now").exits(0).out().lines().skip(2))
                .containsExactly(
                        "~ policy: holdAfter 15m -> 90s",
                        "~ node a: mode active -> drain",
                        "+ node c: capacity {cpu: 1}",
                        "- workload batch: demand {cpu: 2}",
                        "- instance batch/0: on b",
                        "~ instance db/0: on a -> on b",
                        "",
                        "1 added (+), 3 changed (~), 2 gone (-).");
        assertThat(pool.ask("diff", "now", "30m").words()).contains("instance db/0: on b -> on a");
        assertThat(pool.ask("diff", "1", "30m").words()).contains("No differences.");
        assertThat(pool.ask("diff", "1", "999").exits(2).err()).contains("no entry #999");
        assertThat(pool.json("status", "--at", "30m")
                        .at("/workloads/0/running/0")
                        .asText())
                .isEqualTo("a");
    }
}
