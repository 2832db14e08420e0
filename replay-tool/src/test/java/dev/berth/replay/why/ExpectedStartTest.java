package dev.berth.replay.why;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Forecaster;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.Forecast;
import dev.berth.replay.SimulatedJournal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpectedStartTest {
    private static final long START_MS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private static final String ONE_NODE = "nodes: [{name: a, capacity: {cpu: 4}}]\n";

    /** A batch pool with groups, users, gangs, a graph, deferred jobs and reservations. Each job runs for its whole limit. */
    private static String pool(long seed) {
        Random random = new Random(seed);
        StringBuilder steps = new StringBuilder(
                "policy: {holdAfter: %dm, preemption: %b, groups: [{name: x, quota: 6, acceptSurplus: true}, {name: y, quota: 6, acceptSurplus: %b}]}\n"
                        .formatted(random.nextInt(90), random.nextBoolean(), random.nextBoolean()));
        steps.append(
                "nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 4}}, {name: c, capacity: {cpu: 6}}]\n");
        steps.append(
                "reservations: [{name: daily, nodes: [a], from: %s, until: %s, every: 1d}, {name: class, nodes: \"node.name != 'a'\", from: %s, until: %s, for: x}]\n"
                        .formatted(time(200), time(260), time(400), time(401 + random.nextInt(200))));
        for (int job = 0; job < 30; job++) {
            int minutes = 5 + random.nextInt(180);
            steps.append(
                    "---\nadvance: %dm\nworkloads: [{name: j%d, kind: job, timeLimit: %dm, duration: %dm, demand: {cpu: %d}, instances: %d, gang: %b, group: %s, user: u%d, priority: %d%s%s}]\n"
                            .formatted(
                                    random.nextInt(2) * random.nextInt(4),
                                    job,
                                    minutes,
                                    minutes,
                                    1 + random.nextInt(3),
                                    1 + random.nextInt(2),
                                    random.nextBoolean(),
                                    random.nextBoolean() ? "x" : "y",
                                    random.nextInt(3),
                                    random.nextInt(5) / 4,
                                    random.nextInt(6) == 0 ? ", notBefore: " + time(random.nextInt(600)) : "",
                                    job > 0 && random.nextInt(8) == 0
                                            ? ", after: [j" + random.nextInt(job) + "]"
                                            : ""));
        }
        return steps.toString();
    }

    private static Instant time(int minutes) {
        return Instant.ofEpochMilli(START_MS + minutes * 60_000L);
    }

    private static List<Entry> entriesOf(String steps) {
        List<Entry> entries = new ArrayList<>();
        SimulatedJournal.simulate(steps, (pool, pass) -> entries.addAll(pass));
        return entries;
    }

    private static Engine after(String steps) {
        Engine engine = Engine.empty();
        entriesOf(steps).forEach(engine::fold);
        return engine;
    }

    private static Forecast forecast(String steps, String workload) {
        Engine engine = after(steps);
        return engine.forecast(engine.waiting(workload), 0, Forecaster.Effort.THOROUGH)
                .of(workload);
    }

    @Test
    void itIsExactlyWhatHappensWhenJobsTakeTheirLimits() {
        int compared = 0;
        for (int seed = 0; seed < Integer.getInteger("berth.replay.seeds", 10); seed++) {
            String steps = pool(seed);
            Engine engine = after(steps);
            List<Entity> before = engine.entities();
            List<InstanceId> waiting = engine.waiting();
            Forecaster all = engine.forecast(waiting, 0, Forecaster.Effort.BRIEF);
            assertThat(engine.entities()).isEqualTo(before);

            Set<String> seen = new HashSet<>();
            for (Entry entry : entriesOf(steps + "---\nadvance: 30d\n")) {
                if (entry.seq() > engine.head().seq()
                        && entry.event() instanceof Decision.Start start
                        && waiting.contains(start.instance())
                        && seen.add(start.workload())) {
                    Forecast it = all.of(start.workload());
                    assertThat(it.start())
                            .as("%s with seed %d", start, seed)
                            .isEqualTo(Instant.ofEpochMilli(entry.timeMs()));
                    assertThat(it.node()).isEqualTo(start.node());
                    compared++;
                }
            }
            assertThat(waiting)
                    .allMatch(id -> seen.contains(id.workload())
                            || all.of(id.workload()).start() == null);
            String last = Iterables.getLast(waiting).workload();
            assertThat(engine.forecast(engine.waiting(last), 0, Forecaster.Effort.THOROUGH)
                            .of(last)
                            .start())
                    .isEqualTo(all.of(last).start());
        }
        assertThat(compared).isGreaterThan(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", duration: 1m", ", duration: 9h", ", run: {command: [x]}"})
    void aJobTakesItsLimitAndThenFinishesWhateverItsDurationOrItsHost(String more) {
        Forecast it = forecast("""
            nodes: [{name: a, capacity: {cpu: 4}, confirms: true}]
            workloads:
              - {name: first, kind: job, timeLimit: 2h, demand: {cpu: 4}%s}
              - {name: second, kind: job, timeLimit: 1h, after: [first]%s}
              - {name: third, kind: job, after: [second]}
            """.formatted(more, more), "third");
        assertThat(it.start()).isEqualTo(time(180));
    }

    @Test
    void aStopThatIsUnderWayIsConfirmedAtTheTimeThatIsAskedAbout() {
        Engine engine = after("""
            nodes: [{name: a, capacity: {cpu: 4}, confirms: true}]
            workloads: [{name: old, demand: {cpu: 4}}]
            ---
            stop: [old]
            workloads: [{name: next, kind: job, timeLimit: 1h, demand: {cpu: 4}}, {name: last, demand: {cpu: 4}}]
            """);
        assertThat(engine.forecast(engine.waiting(), time(10).toEpochMilli(), Forecaster.Effort.BRIEF)
                        .of("last")
                        .start())
                .isEqualTo(time(70));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {name: hog, kind: job, demand: {cpu: 3}}, {name: it, demand: {cpu: 2}}            | the room that it needs is kept by hog (running without a timeLimit)
        {name: web, demand: {cpu: 3}}, {name: it, demand: {cpu: 2}}                       | the room that it needs is kept by web (running until stopped)
        {name: it, demand: {cpu: 5}}                                                      | no node that is open to it is large enough
        {name: it, only: [z]}                                                             | no node is open to it
        {name: first, kind: job}, {name: it, after: [first]}                              | it runs after others, and first is running without a timeLimit
        {name: hog, kind: job, counters: {seat: 1}}, {name: it, counters: {seat: 1}}      | the counter that it needs is kept by hog (running without a timeLimit)
        """)
    void whereThereIsNoAnswerItNamesTheCause(String workloads, String cause) {
        Forecast it = forecast("policy: {counters: {seat: 1}}\n" + ONE_NODE + "workloads: [" + workloads + "]", "it");
        assertThat(it.outcome()).isEqualTo(Forecast.Outcome.BLOCKED);
        assertThat(it.cause()).isEqualTo(cause);
    }

    @Test
    void windowsThatRepeatForEverEndTheRun() {
        Forecast it = forecast(ONE_NODE + """
            reservations: [{name: nightly, nodes: [a], from: 2000-01-01T02:00:00Z, until: 2000-01-01T03:00:00Z, every: 1d}]
            workloads: [{name: long, kind: job, timeLimit: 2d}]
            """, "long");
        assertThat(it.outcome()).isEqualTo(Forecast.Outcome.GAVE_UP);
        assertThat(it.cause()).isEqualTo("its limit of 2d fits in no gap between the windows of nightly");
    }

    @Test
    @Tag("long")
    void behindAVeryLongQueueItSaysHowFarItLooked() {
        Forecast it = forecast(ONE_NODE + """
            workloads:
              - {name: array, kind: job, instances: 50000, timeLimit: 1m, demand: {cpu: 4}, priority: 1}
              - {name: last, kind: job, timeLimit: 1h, demand: {cpu: 4}}
            """, "last");
        assertThat(it.outcome()).isEqualTo(Forecast.Outcome.GAVE_UP);
        assertThat(it.until()).isBetween(time(5_000), time(50_000));
    }

    @Test
    @Tag("long")
    void stepsThatManyGroupsAndHoldsMakeDearCountForMore() {
        Map<Integer, Long> answered = new HashMap<>();
        for (int groups : List.of(1, 100)) {
            Engine engine = after(queue(50, groups, 900));
            Forecaster run = engine.forecast(engine.waiting(), 0, Forecaster.Effort.BRIEF);
            answered.put(
                    groups,
                    engine.waiting().stream()
                            .filter(id -> run.of(id.workload()).start() != null)
                            .count());
        }
        assertThat(answered.get(1)).isEqualTo(850);
        assertThat(answered.get(100)).isBetween(1L, 425L);
    }

    @Test
    @Tag("long")
    void aRunThatEndsWithinAPassClaimsNothingOfThatPass() {
        Engine engine = after("""
            nodes: [{name: a, capacity: {cpu: 50000}}]
            workloads:
              - {name: first, kind: job, timeLimit: 1h, demand: {cpu: 50000}}
              - {name: array, kind: job, instances: 50000, timeLimit: 1h, demand: {cpu: 1}, after: [first]}
            """);
        Forecast it =
                engine.forecast(engine.waiting(), 0, Forecaster.Effort.BRIEF).of("array");
        assertThat(it.outcome()).isEqualTo(Forecast.Outcome.GAVE_UP);
        assertThat(it.until()).isBefore(time(60));
    }

    @Test
    @Tag("long")
    void aListAnswersOnlyTheFrontOfALongQueueAndAgreesWithWhy() {
        Engine engine = after(queue(50, 1, 2_100));
        Forecaster brief = engine.forecast(engine.waiting(), 0, Forecaster.Effort.BRIEF);
        Forecaster thorough = engine.forecast(engine.waiting(), 0, Forecaster.Effort.THOROUGH);
        List<String> names = engine.waiting().stream().map(InstanceId::workload).toList();

        assertThat(names).allMatch(name -> thorough.of(name).start() != null);
        assertThat(names.stream().filter(name -> brief.of(name).start() != null))
                .hasSizeBetween(100, 1_000)
                .allMatch(name -> brief.of(name).equals(thorough.of(name)));
    }

    /** Each job takes a whole node. */
    private static String queue(int nodes, int groups, int jobs) {
        return "policy: {groups: [%s]}\nnodes: [%s]\nworkloads: [%s]\n"
                .formatted(
                        listOf(groups, "{name: g%d, quota: 0, acceptSurplus: true}"::formatted),
                        listOf(nodes, "{name: n%d, capacity: {cpu: 4}}"::formatted),
                        listOf(
                                jobs,
                                job -> "{name: j%d, kind: job, group: g%d, timeLimit: %dm, demand: {cpu: 4}}"
                                        .formatted(job, job % groups, 30 + job * 37 % 200)));
    }

    private static String listOf(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(", "));
    }
}
