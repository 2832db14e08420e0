package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The full form of {@link ProductionTest}'s faults, with the default settings of both Kafka and Berth. */
@Tag("long")
@Timeout(1800)
class ChaosTest {
    private static final int KILLS = Integer.getInteger("berth.chaos.kills", 20);
    private static final Set<Integer> BROKER_KILLS_AFTER = Set.of(2, 10, 16);
    private static final int PAUSE_AFTER = 3;
    private static final int HAND_OVERS = 5;
    private static final int REQUESTS_A_SECOND = 50;

    @Test
    void nothingIsLostOrRepeatedAndAStandbyTakesOverInTime(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
            throws Exception {
        try (Installation installation = new Installation(directory, Map.of(), Map.of())) {
            installation.broker.start();
            for (int i = 0; i < 3; i++) {
                installation.addScheduler();
            }
            installation.awaitReady(3);
            try (Traffic traffic = new Traffic(installation)) {
                List<Duration> takeovers;
                List<Duration> handOvers;
                Load load = new Load(traffic, REQUESTS_A_SECOND);
                try (load) {
                    traffic.probe(Load.POOLS);
                    Faults faults = new Faults(installation, traffic);
                    takeovers = strike(installation, faults);
                    handOvers = handOver(installation, faults);
                }
                System.out.println(Audit.of(installation, traffic));
                print("shortest takeover", Collections.min(takeovers));
                print("longest takeover", Collections.max(takeovers));
                assertThat(Collections.max(takeovers)).isLessThan(Duration.ofSeconds(20));
                assertThat(Collections.max(handOvers)).isLessThan(Duration.ofSeconds(20));
            }
        }
    }

    private static List<Duration> strike(Installation installation, Faults faults) throws Exception {
        List<Duration> takeovers = new ArrayList<>();
        for (int kill = 1; kill <= KILLS; kill++) {
            installation.awaitReady(2);
            // The victim's replacement starts while the others take over, as under a supervisor.
            installation.addScheduler();
            Duration takeover = faults.killScheduler();
            takeovers.add(takeover);
            print("kill -9 of a scheduler, " + kill + " of " + KILLS, takeover);
            if (BROKER_KILLS_AFTER.contains(kill)) {
                installation.awaitReady(3);
                print("kill -9 of the broker, with its restart", faults.killBroker());
            } else if (kill == PAUSE_AFTER) {
                print("a scheduler paused past its session", faults.pauseScheduler());
            }
        }
        return takeovers;
    }

    /** As in a rolling upgrade, each follows the joining of a scheduler without state. */
    private static List<Duration> handOver(Installation installation, Faults faults) throws Exception {
        List<Duration> handOvers = new ArrayList<>();
        while (handOvers.size() < HAND_OVERS) {
            installation.awaitReady(3);
            handOvers.add(faults.terminateScheduler());
            print("SIGTERM", handOvers.get(handOvers.size() - 1));
            installation.addScheduler();
        }
        return handOvers;
    }

    private static void print(String what, Duration took) {
        System.out.printf(Locale.ROOT, "%-42s %5.1f s%n", what, took.toMillis() / 1000.0);
    }
}
