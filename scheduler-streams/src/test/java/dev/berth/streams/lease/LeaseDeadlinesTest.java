package dev.berth.streams.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.berth.core.model.Liveness;
import dev.berth.core.report.Lease;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LeaseDeadlinesTest {
    private final LeaseDeadlines deadlines = new LeaseDeadlines();

    @Test
    void aGapRenewsOnlyTheLeasesThatItIsLongFor() {
        watch("short", 3);
        watch("long", 60);
        deadlines.bridge(2_000, 59_000);
        deadlines.judge(60_000);

        assertThat(deadlines.takeChange().nodes()).containsExactly(entry("long", Liveness.LOST));
    }

    @Test
    void aReportCancelsALossThatTheEngineHasNotHeardOf() {
        watch("a", 30);
        deadlines.judge(30_000);
        assertThat(deadlines.hasChange()).isTrue();
        deadlines.heard("a", 30_001);
        assertThat(deadlines.hasChange()).isFalse();
    }

    @Test
    void theShortestLeaseFollowsChangesAndRemovals() {
        watch("a", 10);
        watch("b", 10);
        watch("a", 60);
        assertThat(deadlines.shortestLease()).contains(Duration.ofSeconds(10));
        deadlines.forget("b");
        assertThat(deadlines.shortestLease()).contains(Duration.ofSeconds(60));
    }

    @Test
    void aHugeLossComesInSeveralChanges() {
        for (int node = 0; node <= LeaseDeadlines.MOST_IN_A_CHANGE; node++) {
            watch("n" + node, 30);
        }
        deadlines.judge(30_000);

        assertThat(deadlines.takeChange().nodes()).hasSize(LeaseDeadlines.MOST_IN_A_CHANGE);
        assertThat(deadlines.takeChange().nodes()).hasSize(1);
    }

    private void watch(String node, int seconds) {
        deadlines.watch(new Lease(node, Duration.ofSeconds(seconds), Liveness.LIVE, false, null), 0);
    }
}
