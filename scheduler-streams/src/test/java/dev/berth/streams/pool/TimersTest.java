package dev.berth.streams.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Tick;
import dev.berth.streams.Driver;
import dev.berth.streams.DriverTest;
import dev.berth.streams.Histories;
import dev.berth.streams.records.Store;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimersTest extends DriverTest {
    private static final String JOB =
            "{nodes: [{name: a}], workloads: [{name: job, kind: job, duration: 10m, instances: %d}]}";

    @Test
    void aTimerOutlivesARestartAndIsJournaledOnce() {
        driver.send("r", JOB.formatted(1));
        driver.advance(Duration.ofMinutes(9));
        driver.restart();
        assertThat(driver.published()).containsExactly("p/a/job/0 start");

        driver.advance(Duration.ofMinutes(1));
        driver.advance(Duration.ofMinutes(5));

        assertThat(driver.published()).containsExactly("p/a/job/0 start", "p//job/0 end", "p/a/job/0 stop");
        assertThat(ticks()).isEqualTo(1);
        Histories.assertDecidedAgainTheSame(driver.journal(Driver.POOL));
    }

    @Test
    void aTimersLongPassIsSlicedLikeAnyOther() {
        driver.send("r", JOB.formatted(10));
        driver.slicer = Slicer.ofWork(3);
        driver.advance(Duration.ofMinutes(10));
        driver.send("later", "workloads: [{name: web}]");
        assertThat(driver.store(Store.BACKLOG)).hasSize(2);
        driver.restart();
        driver.runRounds(100);

        assertThat(driver.published()).hasSize(22).endsWith("p/a/web/0 start");
        Histories.assertDecidedAgainTheSame(driver.journal(Driver.POOL));
    }

    @Test
    void aTickThatFailsIsTriedLessAndLessOften() {
        driver.send("r", JOB.formatted(1));
        Slicer sound = driver.slicer;
        driver.slicer = (engine, input, nowMs) -> {
            throw new IllegalStateException("broken invariant");
        };
        driver.advance(Duration.ofMinutes(10));
        for (int second = 0; second < 60; second++) {
            driver.advance(Duration.ofSeconds(1));
        }
        // At 0, 1, 3, 7, 15 and 31 seconds.
        assertThat(ticks()).isEqualTo(6);

        driver.slicer = sound;
        driver.advance(Duration.ofSeconds(3));
        assertThat(driver.published()).endsWith("p/a/job/0 stop");
    }

    @Test
    void aTombstoneFollowsAStopAfterADayUnlessItsKeyWasStartedAgain() {
        driver.send("r", "{nodes: [{name: a}], workloads: [{name: web}, {name: db}]}");
        driver.send("halt", "stop: [web, db]");
        driver.send("again", "start: [db]");
        driver.advance(Duration.ofHours(23));
        driver.restart();
        assertThat(driver.published()).noneMatch(it -> it.endsWith("tombstone"));

        driver.advance(Duration.ofHours(1));
        driver.advance(Duration.ofDays(2));

        assertThat(driver.published())
                .filteredOn(it -> it.endsWith("tombstone"))
                .containsExactly("p/a/web/0 tombstone");
        assertThat(driver.store(Store.STOPS)).isEmpty();
    }

    private long ticks() {
        return Histories.inputs(driver.journal(Driver.POOL)).stream()
                .filter(Tick.class::isInstance)
                .count();
    }
}
