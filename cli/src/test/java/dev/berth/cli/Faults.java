package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;

/** What is done to an installation under load. Each returns how long it took until every pool had answered again. */
record Faults(Installation installation, Traffic traffic) {
    Duration killScheduler() {
        installation.takeOldest().close();
        return traffic.probe(Load.POOLS);
    }

    Duration terminateScheduler() throws InterruptedException {
        BerthProcess leaving = installation.takeOldest();
        Stopwatch watch = Stopwatch.createStarted();
        leaving.terminate();
        assertThat(leaving.awaitExit()).isEqualTo(143);
        traffic.probe(Load.POOLS);
        assertThat(leaving.err()).contains("to NOT_RUNNING").doesNotContain("PENDING_ERROR");
        return watch.elapsed();
    }

    /** Its pools can answer only once its session has run out. It then wakes with a state that is no longer true. */
    Duration pauseScheduler() throws IOException, InterruptedException {
        BerthProcess paused = installation.oldest();
        int logged = paused.err().length();
        paused.signal("STOP");
        Duration took = traffic.probe(Load.POOLS);
        paused.signal("CONT");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> paused.err().substring(logged).contains("from REBALANCING to RUNNING"));
        return took;
    }

    Duration killBroker() throws Exception {
        Stopwatch watch = Stopwatch.createStarted();
        installation.broker.close();
        installation.broker.start();
        traffic.probe(Load.POOLS);
        return watch.elapsed();
    }
}
