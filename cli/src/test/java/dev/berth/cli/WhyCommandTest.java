package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhyCommandTest {
    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    private Postmortem after(String steps) {
        return Postmortem.of(folder, steps);
    }

    @Test
    void aChainLeadsThroughConfirmationsAndKnockOnMovesToItsAuthor() {
        Postmortem pool = after(Postmortem.CONFIRMED);
        assertThat(pool.ask("why", "app").fitsATerminal().words())
                .containsSubsequence("Asked", "by ops", "Then", "20s in: b confirmed");
    }

    @Test
    void whatHostsHaveYetToDoStandsBesideTheLatestDecision() {
        Postmortem pool = after(Postmortem.KNOCK_ON);
        assertThat(pool.ask("why", "app").words()).contains("Now 1 instance stopping on b");
        assertThat(pool.ask("status").words())
                .contains("0 waiting, 2 stopping", "Not running as asked: app 1 instance stopping on b");
    }

    @Test
    void aFailureIsARootOfItsOwn() {
        String steps =
                "nodes: [{name: a, lease: 10s, confirms: true}, {name: b}]\nworkloads: [{name: web, runningOn: [a]}]\n";

        Postmortem failed = after(steps + Postmortem.ack("web", "failed"));
        assertThat(failed.ask("why", "web").words())
                .startsWith("web was restarted on a because it had failed.")
                .contains("ack web/0 as failed", "on a; 1 failure counted there, and maxFailures is 3");
    }

    @Test
    void anyNodeCanBeSetAgainstTheChosenOne() {
        Postmortem pool = after("""
                nodes: [{name: a, capacity: {cpu: 8}}, {name: b, capacity: {cpu: 6}}, {name: c, capacity: {cpu: 4}}, {name: tiny, capacity: {cpu: 1}}]
                workloads: [{name: web, demand: {cpu: 2}}]
                """);

        assertThat(pool.ask("why", "web", "--not", "c").words())
                .startsWith("web went to a, ahead of c by 0.5000.")
                .contains("strategy=pack: it goes to c", "weighers={free/cpu: -0.001}: it goes to c");
        assertThat(pool.json("why", "web", "--not", "b").path("whatIf")).isEmpty();
        assertThat(pool.ask("why", "web", "--not", "tiny").words())
                .startsWith("web went to a. tiny was ruled out by room: needs 2 cpu, 1 free.");
        assertThat(pool.ask("why", "web", "--not", "tiyn").exits(2).err()).contains("Did you mean \"tiny\"?");
    }

    @Test
    void aWaitNamesOnlyTheSettingsThatEndIt() {
        Postmortem pool = after(Postmortem.history("several-waits"));
        assertThat(pool.ask("why", "urgent").words())
                .contains("To start preemption=true: it starts on a, low stops on a");
    }

    @Test
    void thePastIsAskedByNumberTimeOrAge() {
        Postmortem pool = after(Postmortem.CONFIRMED);
        String stop = pool.ask("history", "batch", "--json")
                .jsonLines()
                .get(1)
                .path("seq")
                .asText();

        assertThat(pool.json("why", "batch", "--at", stop).at("/decision/seq").asText())
                .isEqualTo(stop);
        for (String at : List.of("1", "30m", "2000-01-01 00:59:59Z")) {
            assertThat(pool.ask("why", "batch", "--at", at).words())
                    .startsWith("batch was adopted on b")
                    .contains("running on b");
        }
        assertThat(pool.ask("why", "batch", "--at", "0").exits(2).err()).contains("had not, by #0");
        assertThat(pool.ask("why", "batch", "--at", "999").exits(2).err()).contains("no entry #999");
        assertThat(pool.ask("why", "batch", "--at", "dawn").exits(2).err()).contains("--at dawn is no moment");
    }
}
