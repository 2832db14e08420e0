package dev.berth.core.example;

import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Ack;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Request;
import dev.berth.core.report.NodeUse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Fencing a node that never falls silent, whose epochs a step file cannot give. */
class FenceTriesTest {
    private static final FenceTry BEGUN = new FenceTry(
            "a",
            FenceTry.Stage.BEGUN,
            "one",
            new FenceTry.Device("fence_ipmilan", FenceTry.Action.REBOOT, 1, 1),
            Duration.ofMinutes(1),
            null);

    private final Scenario pool = new Scenario();

    FenceTriesTest() {
        report(1, 0);
        pool.submit(service("db", 0));
        pool.ack("db", 0, Ack.Outcome.STARTED);
        pool.nodes(node("a").mode(NodeMode.DRAIN), node("b"));
        pool.ack("db", 0, Ack.Outcome.STUCK);
        pool.send(telling(BEGUN)).accepted();
    }

    @Test
    void aSuccessCountsThoughTheOldAgentHasReportedSince() {
        report(1, 0.5);

        assertThat(pool.send(success()).warnings()).isEmpty();
        assertThat(pool.running("db")).containsExactly("b");
    }

    @Test
    void aSuccessDoesNotCountOnceTheAgentHasBootedAgain() {
        report(2, 0);

        pool.send(success()).expectWarning("had come back");
        assertThat(pool.running("db")).isEmpty();
        assertThat(pool.engine().lease("a").orElseThrow().fenced()).isFalse();
    }

    @Test
    void fencingIsFailingThroughTheNextTryAndUntilNothingWaits() {
        assertThat(pool.use("a").fencing()).extracting(NodeUse.LastTry::failing).isEqualTo(false);

        pool.send(telling(BEGUN.then(FenceTry.Stage.FAILED, "exit code 1"))).expectWarning("a is not fenced");
        pool.send(telling(BEGUN)).accepted();
        assertThat(pool.use("a").fencing()).extracting(NodeUse.LastTry::failing).isEqualTo(true);

        pool.ack("db", 0, Ack.Outcome.STOPPED);
        assertThat(pool.use("a").fencing()).isNull();
    }

    private void report(long epoch, double load) {
        pool.send(new CapacityReport(
                "a", Amounts.NONE, Map.of(), Map.of("load", load), true, Duration.ofMinutes(5), epoch));
    }

    private static Request.Builder success() {
        return telling(BEGUN.then(FenceTry.Stage.SUCCEEDED, null)).fenced(List.of("a"));
    }

    private static Request.Builder telling(FenceTry it) {
        return Request.withId("try").fencing(List.of(it));
    }
}
