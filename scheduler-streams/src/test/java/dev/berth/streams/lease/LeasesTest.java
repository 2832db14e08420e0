package dev.berth.streams.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.streams.Driver;
import dev.berth.streams.DriverTest;
import dev.berth.streams.Histories;
import dev.berth.streams.pool.Slicer;
import dev.berth.streams.records.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeasesTest extends DriverTest {
    private static final Duration LEASE = Duration.ofSeconds(30);
    private static final CapacityReport A = Histories.report("a", LEASE, 1);
    private static final CapacityReport A_RESTARTED = Histories.report("a", LEASE, 2);
    private static final CapacityReport B = Histories.report("b", LEASE, 1);

    @BeforeEach
    void runWebOnA() {
        driver.send(A);
        driver.send(B);
        driver.send("web", "workloads: [{name: web}]");
        pass(5, A, B);
        assertThat(driver.published()).containsExactly("p/a/web/0 start");
    }

    @AfterEach
    void nothingIsADeadLetter() {
        assertThat(driver.read(driver.topics.deadLetters())).isEmpty();
    }

    @Test
    void heartbeatsAndMarkersLeaveNoTraceInTheJournal() {
        pass(100, A, B);

        assertThat(inputs()).hasSize(3);
        assertThat(driver.read(driver.topics.capacity())).hasSizeBetween(25, 36).allSatisfy(marker -> {
            assertThat(marker.key()).isEqualTo("p/");
            assertThat(marker.value()).isNull();
        });
    }

    @Test
    void aSilentNodeIsLostAfterItsLeaseAndReturnsWithAHeartbeat() {
        pass(14, B);
        assertThat(changes()).isEmpty();
        pass(15, B);
        assertThat(changes()).containsExactly("a silent");
        pass(5, B);
        assertThat(changes()).containsExactly("a silent", "a lost");
        assertThat(driver.published()).contains("p/a/web/0 stop", "p/b/web/0 start");

        pass(1, A, B);

        assertThat(inputs()).endsWith(new LivenessChange(Map.of("a", Liveness.LIVE)));
        Histories.assertDecidedAgainTheSame(driver.journal(Driver.POOL));
    }

    @Test
    void newsMakesANodeLiveByItself() {
        pass(35, B);
        pass(40, A_RESTARTED, B);

        assertThat(changes()).containsExactly("a silent", "a lost", "a live");
        assertThat(inputs()).endsWith(A_RESTARTED);
    }

    @Test
    void aSecondAgentIsRefusedAndNeitherChangesTheEpochNorKeepsTheLease() {
        CapacityReport first = named("first", 3);
        CapacityReport second = named("second", 4);
        pass(5, first, second, B);
        assertThat(claims()).containsOnly("first refuses 0", "first refuses 4");
        pass(5, named("first", 5), B);
        assertThat(claims()).containsExactly("first refuses 0");

        pass(35, second, B);
        assertThat(changes()).containsExactly("a silent", "a lost");
        assertThat(claims()).containsOnly("first refuses 4");

        // The first one's fence work may still be stopping.
        pass(8, second, B);
        assertThat(claims()).isEmpty();

        pass(60, second, B);
        assertThat(claims()).containsExactly("second refuses 0");
        assertThat(changes()).containsExactly("a silent", "a lost", "a live");

        pass(1, first, B);
        assertThat(claims()).containsExactly("second refuses 3");
        Histories.assertDecidedAgainTheSame(driver.journal(Driver.POOL));
    }

    @Test
    void aFencedNodePassesToAnotherAgentAtOnce() {
        pass(1, named("first", 3), B);
        driver.send("off", "fenced: [a]");
        pass(8, named("second", 4), B);

        assertThat(claims()).containsExactly("first refuses 0", "second refuses 0");
    }

    @Test
    void lagLosesNoNode() {
        driver.lag();
        pass(100, A, B);
        driver.catchUp();
        pass(40, A, B);

        assertThat(changes()).isEmpty();
    }

    @Test
    void aMarkerThatOutrunsTheHostsAfterAnOutageLosesNoNode() {
        driver.lag();
        pass(100);
        driver.catchUp();
        pass(14);
        assertThat(changes()).isEmpty();

        pass(20, B);
        assertThat(changes()).containsExactly("a silent", "a lost");
    }

    @Test
    void aStalledSchedulerLosesNoNode() {
        driver.advance(LEASE.multipliedBy(3));
        pass(14);

        assertThat(changes()).isEmpty();
    }

    @Test
    void aRestartGivesAWholeNewLease() {
        pass(25, B);
        driver.restart();
        pass(29, B);
        assertThat(changes()).containsExactly("a silent");

        pass(6, B);
        assertThat(changes()).containsExactly("a silent", "a lost");
    }

    @Test
    void heartbeatsFromTheSchedulersDowntimeReviveNoNode() {
        pass(35, B);
        driver.lag();
        pass(10, A, B);
        driver.restart();
        driver.catchUp();
        pass(5, B);
        assertThat(changes()).endsWith("a lost");

        pass(1, A, B);
        assertThat(changes()).endsWith("a live");
    }

    @Test
    void reportsFromBeforeAFencingDoNotUndoIt() {
        pass(20, B);
        driver.lag();
        pass(4, A, B);
        driver.send(A_RESTARTED);
        driver.send("off", "fenced: [a]");
        driver.catchUp();
        pass(4, B);
        driver.send("probe", "workloads: [{name: db, only: [a]}]");
        assertThat(driver.published()).doesNotContain("p/a/db/0 start");

        pass(1, A, B);
        assertThat(driver.published()).contains("p/a/db/0 start");
    }

    @Test
    void aReportThatWaitsBehindAFencingDoesNotUndoIt() {
        driver.slicer = Slicer.ofWork(3);
        driver.send("long", "workloads: [{name: many, instances: 10, only: [b]}]");
        driver.send("off", "{fenced: [a], workloads: [{name: db, only: [a]}]}");
        driver.send(A_RESTARTED);
        assertThat(driver.store(Store.BACKLOG)).hasSize(3);
        driver.runRounds(100);
        pass(4, B);
        assertThat(driver.published()).doesNotContain("p/a/db/0 start");

        pass(3, A_RESTARTED, B);
        assertThat(driver.published()).contains("p/a/db/0 start");
    }

    @Test
    void aFencedNodeThatNeverFellSilentNeedsANewEpoch() {
        driver.send("off", "{fenced: [a], workloads: [{name: db, only: [a]}]}");
        pass(40, A, B);
        assertThat(driver.published()).doesNotContain("p/a/db/0 start");

        pass(1, A_RESTARTED, B);
        assertThat(driver.published()).contains("p/a/db/0 start");
    }

    @Test
    void heartbeatsAreHeardAndNotQueuedDuringALongPass() {
        driver.slicer = Slicer.ofWork(1);
        driver.send("long", "workloads: [{name: many, instances: 150}]");
        pass(40, A_RESTARTED, B);
        assertThat(driver.store(Store.BACKLOG))
                .as("the request, and the one report that is news")
                .hasSize(2);

        driver.slicer = Slicer.ofWork(500);
        pass(10, A_RESTARTED, B);

        assertThat(driver.store(Store.BACKLOG)).isEmpty();
        assertThat(changes()).isEmpty();
        assertThat(inputs()).hasSize(5).endsWith(A_RESTARTED);
    }

    @Test
    void aLossWaitsForTheInputsThatWereReadBeforeIt() {
        driver.slicer = Slicer.ofWork(1);
        driver.send("long", "workloads: [{name: many, instances: 150}]");
        driver.send("patience", "nodes: [{name: a, lease: 1h}]");
        pass(40, B);
        driver.slicer = Slicer.ofWork(500);
        pass(10, B);

        assertThat(driver.store(Store.BACKLOG)).isEmpty();
        assertThat(changes()).isEmpty();
    }

    @Test
    void aChangeOfLivenessIsSlicedAndOutlivesARestart() {
        driver.send("many", "workloads: [{name: many, instances: 60, prefer: [{node: a, score: 100}]}]");
        pass(28, B);
        driver.slicer = Slicer.ofWork(1);
        pass(8, B);
        assertThat(driver.store(Store.BACKLOG)).hasSize(1);
        driver.restart();
        driver.slicer = Slicer.ofWork(500);
        pass(3, B);

        assertThat(driver.published()).contains("p/b/many/59 start");
        Histories.assertDecidedAgainTheSame(driver.journal(Driver.POOL));
    }

    @Test
    void aChangeThatFailsIsTriedLessAndLessOften() {
        driver.slicer = (engine, input, nowMs) -> {
            throw new IllegalStateException("broken invariant");
        };
        pass(150, B);

        assertThat(inputs()).filteredOn(LivenessChange.class::isInstance).hasSizeBetween(5, 8);
    }

    @Test
    void markersEndWithTheLastLease() {
        driver.send("gone", "remove: {nodes: [a, b]}");
        assertThat(driver.read(driver.topics.capacity())).isNotEmpty();
        pass(40, A);

        assertThat(driver.read(driver.topics.capacity())).isEmpty();
        assertThat(changes()).isEmpty();
    }

    /** Each host reports at the end of each second. */
    private void pass(int seconds, CapacityReport... reports) {
        for (int second = 0; second < seconds; second++) {
            driver.advance(Duration.ofMillis(999));
            List.of(reports).forEach(driver::send);
            driver.runRounds(1);
        }
    }

    private static CapacityReport named(String agent, long epoch) {
        return new CapacityReport(
                "a", Amounts.NONE, Map.of(), Map.of(), false, LEASE, epoch, Abilities.BASELINE, agent, List.of());
    }

    /** Those since the last call. */
    private List<String> claims() {
        return driver.read(driver.topics.decisions()).stream()
                .filter(record -> record.key().equals("p/a"))
                .map(record -> driver.codecs.decisions.read(record.value()))
                .map(claim -> claim.getAgent() + " refuses " + claim.getRefusedEpoch())
                .toList();
    }

    private List<Input> inputs() {
        return Histories.inputs(driver.journal(Driver.POOL));
    }

    private List<String> changes() {
        return Histories.livenessChanges(driver.journal(Driver.POOL));
    }
}
