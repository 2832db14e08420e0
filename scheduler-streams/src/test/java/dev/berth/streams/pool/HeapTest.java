package dev.berth.streams.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.berth.client.topics.DeadLetterHeaders;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Event.Verdict;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.Source;
import dev.berth.streams.DriverTest;
import dev.berth.streams.Histories;
import dev.berth.streams.failure.CrashLog;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapTest extends DriverTest {
    private static final long MIB = 1 << 20;

    /** With no node, and paused, it takes no time to decide. */
    private static final String RESERVE = "{policy: {paused: true}, workloads: [{name: %s, instances: %d}]}";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void poolsShareTheHeapAndARefusalIsNotJournaled(boolean gather) {
        driver.heapBytes = 256 * MIB;
        driver.gather = gather;
        driver.restart();
        driver.send("one", Histories.request("fits", RESERVE.formatted("a", 100_000)));
        driver.send("one", Histories.request("fits-too", RESERVE.formatted("b", 100_000)));
        driver.send("one", Histories.request("too-much", RESERVE.formatted("c", 100_000)));
        driver.runRounds(10);
        driver.send("two", Histories.request("elsewhere", RESERVE.formatted("a", 100_000)));
        driver.runRounds(10);
        driver.send("one", Histories.request("less", RESERVE.formatted("a", 1)));
        driver.runRounds(10);
        driver.send("two", Histories.request("elsewhere", RESERVE.formatted("a", 100_000)));
        driver.runRounds(10);

        assertThat(driver.outcomes())
                .extracting(RequestOutcome::verdict)
                .containsExactly(
                        Verdict.ACCEPTED,
                        Verdict.ACCEPTED,
                        Verdict.REFUSED,
                        Verdict.REFUSED,
                        Verdict.ACCEPTED,
                        Verdict.ACCEPTED);
        assertThat(driver.outcomes().get(2).refusal())
                .contains("would not fit the scheduler's heap", "a heap of 256 MiB", "-Xmx");
        assertThat(Histories.inputs(driver.journal("one"))).hasSize(3);
        Histories.assertDecidedAgainTheSame(driver.journal("one"));
    }

    @Test
    void aFullSchedulerTakesWhatShrinksMendsOrKeepsWorkAlive() {
        driver.send(
                "made",
                "{nodes: [{name: a, confirms: true}], workloads: [{name: web, instances: 9, run: {command: [v1]}}, {name: old, instances: 9}]}");
        driver.heapBytes = MIB;
        driver.restart();
        driver.send(Histories.report("b", Duration.ofHours(1), 1));
        List<String> steps = List.of(
                "acks: [{workload: web, instance: 0, outcome: started}]",
                "nodes: [{name: a, mode: cordon, labels: {rack: r1}}]",
                "workloads: [{name: web, instances: 9, run: {command: [v2, --mended]}}]",
                "{workloads: [{name: new}], remove: {workloads: [old]}}",
                "{stop: [web], fenced: [b]}");
        steps.forEach(step -> driver.send(step, step));

        assertThat(driver.outcomes()).hasSize(steps.size() + 1).allMatch(outcome -> outcome.refusal() == null);
        for (String step :
                List.of("workloads: [{name: more}]", "workloads: [{name: new, instances: 2}]", "nodes: [{name: c}]")) {
            driver.send(step, step);
            assertThat(driver.lastOutcome().refusal()).as(step).contains("heap");
        }
    }

    @Test
    void aStepPastAPoolsLimitIsToldOfThatLimit() {
        driver.send("r", RESERVE.formatted("a", Integer.MAX_VALUE));

        assertThat(driver.lastOutcome().refusal()).contains("instances").doesNotContain("heap");
    }

    @Test
    void aMillionWorkloadsOnFiftyThousandNodesFitTwoGigabytes() {
        StringBuilder thousandth = new StringBuilder("nodes:\n");
        IntStream.range(0, 50)
                .forEach(n -> thousandth.append(
                        "- {name: node-499%02d, capacity: {cpu: 1, disk: 1, memory: 1}, labels: {rack: r1999, disk: ssd}}\n"
                                .formatted(n)));
        thousandth.append("workloads:\n");
        IntStream.range(0, 1_000)
                .forEach(n -> thousandth.append(
                        "- {name: workload-999%03d, demand: {cpu: 1, disk: 1, memory: 1}}\n".formatted(n)));
        Request request = Histories.request("r", thousandth.toString());
        Engine engine = Engine.empty();
        long empty = engine.footprintBytes();
        long growth = engine.growthBytes(request);
        engine.decide(request, 0);

        assertThat(engine.footprintBytes())
                .isEqualTo(empty + growth)
                .isEqualTo(Engine.restore(engine.entities()).footprintBytes());
        assertThat(new HeapBudget(2048 * MIB, () -> 0).newPart().grow(empty + 1_000 * growth))
                .isEmpty();
        assertThat(new HeapBudget(1536 * MIB, () -> 0).newPart().grow(empty + 1_000 * growth))
                .isPresent();
        assertThat(new HeapBudget(2048 * MIB, () -> 500 * MIB).newPart().grow(empty + 1_000 * growth))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"with: [{workload: disk}]", "after: [disk]"})
    void aPromotionsRuleCountsAsAWorkloadsDoes(String rule) {
        assertThat(growth("{name: db, promote: {count: 1, %s}}".formatted(rule)))
                .isEqualTo(growth("{name: db, promote: {count: 1}, %s}".formatted(rule)))
                .isGreaterThan(growth("{name: db, promote: {count: 1}}"));
    }

    private static long growth(String workload) {
        return Engine.empty().growthBytes(Histories.request("r", "workloads: [%s]".formatted(workload)));
    }

    @Test
    void aPassThatRanOutOfMemoryBetweenSlicesIsNotTakenUpByTheNext() {
        driver.slicer = Slicer.ofWork(6);
        driver.send("made", "nodes: [{name: a}]");
        driver.send("killer", "workloads: [{name: web, instances: 200}]");
        Source source = Lists.reverse(driver.journalRecords()).stream()
                .map(JournalEntry::getSource)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        CrashLog dying = CrashLog.open(driver.stateDirectory(), driver.heapBytes);
        assertThatThrownBy(() -> dying.watch(() -> {
                    dying.take(source, true);
                    throw new OutOfMemoryError();
                }))
                .isInstanceOf(OutOfMemoryError.class);
        driver.restart();
        driver.runRounds(50);

        assertThat(driver.lastOutcome().verdict()).isEqualTo(Verdict.FAILED);
        assertThat(driver.lastOutcome().refusal()).contains("it took effect in part", "ran out of memory", "frozen");
        assertThat(driver.read(driver.topics.deadLetters()))
                .singleElement()
                .satisfies(letter -> assertThat(Histories.header(letter.headers(), DeadLetterHeaders.CAUSE))
                        .startsWith("Request killer for pool p:"));

        driver.send("next", "workloads: [{name: other}]");
        driver.runRounds(500);
        assertThat(driver.published()).containsExactly("p/a/other/0 start");
        driver.send("smaller", "workloads: [{name: web}]");
        driver.runRounds(500);
        assertThat(driver.published()).hasSize(2);
    }
}
