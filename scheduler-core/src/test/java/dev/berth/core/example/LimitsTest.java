package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.likes;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static dev.berth.core.example.Specs.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.engine.Engine;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Policy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each limit lets its own value through, and refuses one more by name. */
class LimitsTest {
    private final Scenario pool = new Scenario();

    private void holdsAt(int limit, String what, IntFunction<Scenario.Outcome> step) {
        step.apply(limit + 1).expectRefusal(what, String.valueOf(limit + 1), "limit of " + limit);
        step.apply(limit).accepted();
    }

    private static <V> Map<String, V> entries(String prefix, int count, V value) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> prefix + i, i -> value));
    }

    @Test
    void nodes() {
        Engine engine = Engine.empty();
        List<NodeChange> nodes = IntStream.range(0, Limits.NODES)
                .mapToObj(i -> node("n" + i).build())
                .toList();
        new Scenario.Outcome(engine.decide(step().nodes(nodes).build(), 0)).accepted();

        for (Input oneMore : List.of(
                step().nodes(List.of(node("more").build())).build(),
                new CapacityReport("more", Amounts.NONE, Map.of(), Map.of()))) {
            new Scenario.Outcome(engine.decide(oneMore, 0)).expectRefusal("100001 nodes", "limit of 100000");
        }
    }

    @Test
    void instancesCountOverThePool() {
        pool.policy(Policy.builder().paused(true));
        pool.submit(service("first", 1).instances(times(600_000))).accepted();

        holdsAt(
                Limits.INSTANCES,
                "instances",
                count -> pool.submit(service("second", 1).instances(times(count - 600_000))));
        pool.submit(service("third", 1).instances(new InstanceCount.PerNode(entries("n", 2, Integer.MAX_VALUE))))
                .expectRefusal("4294967294 instances");
    }

    @Test
    void instancesOfAGang() {
        pool.policy(Policy.builder().paused(true));

        holdsAt(
                Limits.GANG_INSTANCES,
                "gang",
                count -> pool.submit(service("mpi", 1).gang(true).instances(times(count))));
    }

    @Test
    void dimensionsCountOverThePoolWhileTheyAreInUse() {
        pool.submit(WorkloadSpec.named("first").demand(new Amounts(entries("a", 60, 1L))))
                .accepted();

        holdsAt(
                Limits.DIMENSIONS,
                "dimensions",
                count -> pool.submit(WorkloadSpec.named("second").demand(new Amounts(entries("b", count - 60, 1L)))));
        pool.remove("first");
        pool.submit(WorkloadSpec.named("third").demand(new Amounts(entries("c", 60, 1L))))
                .accepted();
    }

    @Test
    void namesCountCharactersAndNotCodeUnits() {
        holdsAt(Limits.NAME_LENGTH, "name", length -> pool.submit(service("🚢".repeat(length), 1)));
        holdsAt(Limits.NAME_LENGTH, "name", length -> pool.nodes(node("n".repeat(length))));
        pool.submit(service("", 1)).expectRefusal("empty name");
    }

    @Test
    void expressions() {
        holdsAt(
                Limits.EXPRESSION_LENGTH,
                "require",
                length -> pool.submit(service("web", 1).require("node.name != '" + "x".repeat(length - 15) + "'")));
    }

    @Test
    void levelsOfGroups() {
        holdsAt(
                Limits.GROUP_LEVELS,
                "levels",
                levels -> pool.policy(Policy.builder()
                        .groups(IntStream.range(0, levels)
                                .mapToObj(level -> group("g" + ".g".repeat(level), 1, false))
                                .toList())));
    }

    @Test
    void entriesOfThePolicy() {
        holdsAt(
                Limits.POLICY_ENTRIES,
                "counters",
                count -> pool.policy(Policy.builder().counters(new Amounts(entries("c", count, 1L)))));
        holdsAt(
                Limits.POLICY_ENTRIES,
                "userFactors",
                count -> pool.policy(Policy.builder().userFactors(entries("u", count, 1.0))));
        holdsAt(
                Limits.POLICY_ENTRIES,
                "groups",
                count -> pool.policy(Policy.builder()
                        .groups(IntStream.range(0, count)
                                .mapToObj(i -> group("g" + i, 1, false))
                                .toList())));
        holdsAt(
                Limits.WEIGHERS,
                "weighers",
                count -> pool.policy(Policy.builder()
                        .weighers(IntStream.range(0, count)
                                .mapToObj(i -> new WeigherSpec("metric/m" + i, 1, null))
                                .toList())));
    }

    @Test
    void labelsCountOnceTheyAreMerged() {
        pool.nodes(node("a").label("first", ""));

        holdsAt(Limits.LABELS, "labels", count -> {
            Specs.NodeEntry node = node("a");
            entries("l", count - 1, "").forEach(node::label);
            return pool.nodes(node);
        });
        holdsAt(
                Limits.LABEL_VALUE_LENGTH,
                "labels",
                length -> pool.nodes(node("b").label("note", "x".repeat(length))));
    }

    @Test
    void theLengthOfARun() {
        holdsAt(
                Limits.RUN_LENGTH,
                "run",
                length -> pool.submit(service("web", 1).run(command("x".repeat(length - "command".length() - 2)))));
    }

    @Test
    void durations() {
        pool.nodes(node("a", 1));

        pool.submit(job("long", 1, 1).duration(Limits.DURATION.plusMillis(1))).expectRefusal("duration", "36500d");
        pool.submit(job("long", 1, 1).duration(Limits.DURATION)).expect("start long/0 on a: requested");
        pool.advance(Limits.DURATION).expect("stop long/0 on a: finished");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1.1e18, -1.1e18, Double.NaN, Double.POSITIVE_INFINITY})
    void numbers(double number) {
        pool.submit(service("web", 1).prefer(likes("a", number))).expectRefusal("score");
        pool.nodes(node("a").metric("load", number)).expectRefusal("metric load");
        pool.policy(Policy.builder().weighers(List.of(new WeigherSpec("instances", number, null))))
                .expectRefusal("multiplier");
        pool.submit(service("web", 1).prefer(likes("a", Limits.NUMBER))).accepted();
    }

    @Test
    void theLargestAmountIsExactToAThousandth() {
        pool.nodes(node("a", 1e15));

        pool.submit(demanding("past", Limits.AMOUNT_THOUSANDTHS + 1)).expectRefusal("demand of cpu", "10^15");
        pool.submit(demanding("most", Limits.AMOUNT_THOUSANDTHS - 1), demanding("two", 2), demanding("one", 1))
                .expect("start most/0 on a: requested", "start one/0 on a: requested", "wait two: no-room");
    }

    @Test
    void aCounterIsAsExactAsRoom() {
        pool.nodes(node("a", 1));
        pool.policy(Policy.builder().counters(amounts("bytes", 1e15)));
        BiFunction<String, Long, WorkloadSpec.Builder> counting =
                (name, amount) -> WorkloadSpec.named(name).counters(new Amounts(Map.of("bytes", amount)));

        pool.submit(
                        counting.apply("most", Limits.AMOUNT_THOUSANDTHS - 1),
                        counting.apply("two", 2L),
                        counting.apply("one", 1L))
                .expect("start most/0 on a: requested", "start one/0 on a: requested", "wait two: counter");
    }

    @Test
    void sumsOfHugeAmountsDoNotWrapAround() {
        pool.policy(Policy.builder().groups(List.of(new GroupSpec("half", null, 0.5, false, false))));
        pool.nodes(IntStream.range(0, 24).mapToObj(i -> node("n" + i, 1e15)).toArray(Specs.NodeEntry[]::new));

        pool.submit(service("big", 1e15).group("half").instances(times(20))).accepted();

        assertThat(pool.running("big")).hasSize(12);
    }

    @Test
    void aHugeOvercommitLeavesRoomButNoInstancePassesTheCapacity() {
        pool.nodes(node("a", 1e14).overcommit("cpu", 1e15));

        pool.submit(service("past", 2e14), service("whole", 1e14).instances(times(2)))
                .expect("start whole/0 on a: requested", "start whole/1 on a: requested", "wait past: no-room");
        pool.adopt(
                        service("many", 1e15).instances(times(12)),
                        Collections.nCopies(12, "a").toArray(String[]::new))
                .expectRefusal("use of cpu");
    }

    private static WorkloadSpec.Builder demanding(String name, long thousandths) {
        return WorkloadSpec.named(name).demand(new Amounts(Map.of("cpu", thousandths)));
    }
}
