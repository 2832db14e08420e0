package dev.berth.streams.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Ack;
import dev.berth.core.model.InstanceId;
import dev.berth.streams.DriverTest;
import dev.berth.streams.records.Store;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TombstonesTest extends DriverTest {
    private static final String START = "p/a/web/0 start";
    private static final String STOP = "p/a/web/0 stop";
    private static final String TOMBSTONE = "p/a/web/0 tombstone";

    @BeforeEach
    void runWebOnANodeThatConfirms() {
        driver.send("r", "{nodes: [{name: a, confirms: true}], workloads: [{name: web}]}");
        ack(Ack.Outcome.STARTED);
    }

    @Test
    void anAwaitedStopStaysUntilItIsConfirmed() {
        driver.send("halt", "stop: [web]");
        driver.advance(Duration.ofDays(2));
        driver.restart();
        driver.advance(Duration.ofDays(2));
        assertThat(driver.published()).containsExactly(START, STOP);

        ack(Ack.Outcome.STOPPED);

        assertThat(driver.published()).containsExactly(START, STOP, TOMBSTONE);
        assertThat(driver.store(Store.STOPS)).isEmpty();
    }

    @Test
    void noTombstoneFollowsTheStartOfARestartInPlace() {
        driver.send("change", "workloads: [{name: web, run: {command: [serve]}}]");
        ack(Ack.Outcome.STOPPED);
        ack(Ack.Outcome.STOPPED);
        driver.advance(Duration.ofDays(2));

        assertThat(driver.published()).containsExactly(START, STOP, TOMBSTONE, START);
        assertThat(driver.store(Store.STOPS)).isEmpty();
    }

    private void ack(Ack.Outcome outcome) {
        driver.send(new Ack(new InstanceId("web", 0), outcome, null, "a"));
    }
}
