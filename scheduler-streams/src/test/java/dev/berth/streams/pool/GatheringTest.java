package dev.berth.streams.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.engine.Slice;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Request;
import dev.berth.streams.Driver;
import dev.berth.streams.DriverTest;
import dev.berth.streams.Histories;
import dev.berth.streams.records.Destinations;
import dev.berth.streams.records.Store;
import dev.berth.streams.storage.Inbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A busy thread gathers inputs and decides them together, which must change no outcome. */
class GatheringTest extends DriverTest {
    private static final String NODE = "nodes: [{name: a, capacity: {cpu: 1000}}]";

    @BeforeEach
    void gather() {
        driver.gather = true;
        driver.restart();
    }

    @Test
    void lightRequestsWaitForOneTurnAndShareIt() {
        driver.send("node", NODE);
        driver.runRounds(5);
        for (int i = 0; i < 10; i++) {
            driver.send("r" + i, workload(i));
        }
        assertThat(driver.outcomes()).hasSize(1);

        driver.runRounds(1);

        assertThat(driver.outcomes()).hasSize(11);
        assertThat(driver.store(Store.BACKLOG)).isEmpty();
    }

    @Test
    void aFullGatheringIsDecidedWithoutWaitingForATurn() {
        for (int i = 0; i < Inbox.MOST_LEADING; i++) {
            driver.send("r" + i, "note: light");
        }

        assertThat(driver.outcomes()).hasSize(Inbox.MOST_LEADING);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void outcomesAreThoseOfDecidingOneByOneThroughRestarts(long seed) {
        List<Request> requests = mixedRequests(new Random(seed));
        driver.slicer = Slicer.ofWork(20);
        Random pauses = new Random(seed);
        for (Request request : requests) {
            driver.send("gathered", request);
            switch (pauses.nextInt(30)) {
                case 0 -> driver.restart();
                case 1, 2 -> driver.runRounds(1);
                default -> {}
            }
        }
        runUntilAnswered(requests.size());
        driver.gather = false;
        driver.restart();
        for (int i = 0; i < requests.size(); i++) {
            driver.send("single", requests.get(i));
            runUntilAnswered(requests.size() + i + 1);
        }

        assertThat(answers("gathered")).hasSameSizeAs(requests).isEqualTo(answers("single"));
        assertThat(events("gathered")).isEqualTo(events("single"));
        Histories.assertDecidedAgainTheSame(driver.journal("gathered"));
    }

    @ParameterizedTest
    @ValueSource(ints = {Inbox.MOST_LEADING - 1, Inbox.MOST_LEADING})
    void aMarkerThatWaitsForGatheredInputsJudgesAsSoonAsTheyAreDecided(int gathered) {
        driver.send(Histories.report("a", Duration.ofSeconds(30), 1));
        driver.runRounds(3);
        // A marker is sent every 3 s.
        for (int wave = 0; wave < 10; wave++) {
            assertThat(Histories.livenessChanges(driver.journal(Driver.POOL))).doesNotContain("a lost");
            driver.lag();
            driver.advance(Duration.ofSeconds(3));
            driver.runRounds(3);
            driver.send("first-" + wave, "note: light");
            driver.catchUp();
            for (int i = 1; i < gathered; i++) {
                driver.send(wave + "-" + i, "note: light");
            }
            driver.runRounds(10);
        }

        assertThat(Histories.livenessChanges(driver.journal(Driver.POOL))).contains("a lost");
    }

    @Test
    void aFailureOfTheEngineLosesNoneOfThoseDecidedBeforeOrWaitingBehind() {
        Slicer sound = driver.slicer;
        driver.slicer = (engine, input, nowMs) -> {
            var slice = sound.next(engine, input, nowMs);
            if (input instanceof Request request && request.id().equals("r2")) {
                throw new IllegalStateException("broken invariant");
            }
            return slice;
        };

        assertOnlyTheThirdOfFiveFails();
    }

    @Test
    void aFailureToEncodeUndoesThoseDecidedAfterItAndDecidesThemAgain() {
        Slicer sound = driver.slicer;
        driver.slicer = (engine, input, nowMs) -> {
            var slice = sound.next(engine, input, nowMs);
            return input instanceof Request request && request.id().equals("r2") ? withHugeEntry(slice) : slice;
        };

        assertOnlyTheThirdOfFiveFails();
        assertThat(driver.outcomes().get(3).refusal()).contains("it needs a record of");
    }

    private static Slice withHugeEntry(Slice slice) {
        List<Entry> entries = new ArrayList<>(slice.entries());
        String cause = "x".repeat(Destinations.MAX_VALUE_BYTES);
        entries.add(new Entry(0, 0, new Event.Closed(Event.Verdict.REFUSED, cause)));
        return new Slice(
                entries,
                slice.launches(),
                slice.resources(),
                slice.formerResources(),
                slice.written(),
                slice.deleted(),
                slice.nodeUse(),
                slice.done());
    }

    private void assertOnlyTheThirdOfFiveFails() {
        driver.send("node", NODE);
        for (int i = 0; i < 5; i++) {
            driver.send("r" + i, workload(i));
        }
        runUntilAnswered(6);

        assertThat(driver.outcomes())
                .extracting(it -> it.id() + " " + it.verdict())
                .containsExactly(
                        "node ACCEPTED", "r0 ACCEPTED", "r1 ACCEPTED", "r2 FAILED", "r3 ACCEPTED", "r4 ACCEPTED");
        assertThat(driver.published())
                .containsExactly("p/a/w0/0 start", "p/a/w1/0 start", "p/a/w3/0 start", "p/a/w4/0 start");
        Histories.assertGapless(driver.journal(Driver.POOL));
    }

    /** Few ids, so that there are repeats and clashes, and among the light ones some that are long, large or refused. */
    private static List<Request> mixedRequests(Random random) {
        List<Request> requests = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            int n = random.nextInt(20);
            String step = switch (random.nextInt(12)) {
                case 0 -> "nodes: [{name: n%d, capacity: {cpu: 6}}]".formatted(n);
                case 1 -> "stop: [w%d]".formatted(n);
                case 2 -> "workloads: [{name: w%d, instances: 15, demand: {cpu: 1}}]".formatted(n);
                case 3 -> "workloads: [{name: w%d, run: {command: [%s]}}]".formatted(n, "x".repeat(5_000));
                default -> workload(n);
            };
            boolean repeat = i > 0 && random.nextInt(10) == 0;
            requests.add(repeat ? requests.get(i - 1) : Histories.request("r" + random.nextInt(400), step));
        }
        return requests;
    }

    private static String workload(int number) {
        return "workloads: [{name: w%d, demand: {cpu: 1}}]".formatted(number);
    }

    private void runUntilAnswered(int requests) {
        for (int round = 0; round < 5_000 && driver.outcomes().size() < requests; round++) {
            driver.runRounds(1);
        }
    }

    private List<String> answers(String pool) {
        return driver.outcomes().stream()
                .filter(it -> it.pool().equals(pool))
                .map(it -> "%s %s %s %s %s"
                        .formatted(
                                it.id(),
                                it.verdict(),
                                it.repeat(),
                                it.journal(),
                                it.decisions().size()))
                .toList();
    }

    /** Without the shares' averages, which follow the clock. */
    private List<Event> events(String pool) {
        return driver.journal(pool).stream()
                .map(Entry::event)
                .filter(event -> !(event instanceof PoolFact.ShareSet))
                .toList();
    }
}
