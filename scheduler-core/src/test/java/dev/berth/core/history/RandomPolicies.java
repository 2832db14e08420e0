package dev.berth.core.history;

import dev.berth.core.example.Specs;
import dev.berth.core.model.Allowance;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.reference.Twins;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Draws a pool's first policy, and changes to it. */
final class RandomPolicies {
    private final Dice dice;

    RandomPolicies(Dice dice) {
        this.dice = dice;
    }

    PolicyChange first() {
        return Specs.given(draw());
    }

    PolicyChange change() {
        PolicyChange fresh = first();
        List<PolicyChange.Key> keys = dice.percent(70) && !fresh.keys().isEmpty()
                ? List.copyOf(fresh.keys())
                : List.of(PolicyChange.Key.values());
        return new PolicyChange(Set.of(dice.oneOf(keys)), fresh.values());
    }

    static PolicyChange paused(boolean paused) {
        return new PolicyChange(
                Set.of(PolicyChange.Key.PAUSED), Policy.builder().paused(paused).build());
    }

    private Policy draw() {
        Policy.Builder policy = Policy.builder()
                .strategy(dice.oneOf(List.of(Strategy.values())))
                .weighers(dice.percent(70, Feature.WEIGHERS) ? weighers() : null)
                .stickiness(dice.oneOf(List.of(0.0, 0.0, 0.0, 0.0, 1.0, Double.POSITIVE_INFINITY)))
                .preemption(dice.percent(90, Feature.PREEMPTION))
                .repack(dice.percent(90, Feature.REPACK))
                .reclaim(dice.percent(90, Feature.RECLAIM))
                .overcommit(dice.percent(30, Feature.OVERCOMMIT) ? Specs.amounts("cpu", 1.5) : Amounts.NONE)
                .holdAfter(Duration.ofMinutes(dice.oneOf(List.of(0, 2, 15))))
                .counters(dice.has(Feature.COUNTERS) ? Specs.amounts("licence", dice.between(1, 5)) : Amounts.NONE);
        if (dice.percent(25, Feature.FAILURES)) {
            policy.ifNodeLost(dice.oneOf(List.of(Recovery.IfNodeLost.values())));
        }
        if (dice.has(Feature.USERS)) {
            policy.halfLife(Duration.ofMinutes(dice.oneOf(List.of(5, 1440))))
                    .userFactors(dice.percent(50) ? Map.of("ada", 2.0) : Map.of());
        }
        if (dice.has(Feature.GROUPS)) {
            List<String> names =
                    dice.oneOf(List.of(List.of("x", "y"), List.of("y", "x", "z"), List.of("x", "x.p", "x.q", "y")));
            policy.groups(names.stream().map(this::group).toList())
                    .quotaDimension(dice.percent(90) ? "cpu" : "memory")
                    .quotaNodes(dice.maybe(15, Twins.NODE_CONDITIONS))
                    .groupOrder(dice.maybe(
                            20,
                            List.of("group.inUse - group.waiting", "group.name == 'y' ? 1.0 : 2.0", "group.nonsense")))
                    .oversubscribe(dice.percent(20));
            if (dice.percent(80, Feature.QUOTA_MAPS)) {
                policy.quotaDimension(null);
            }
        }
        return policy.build();
    }

    private List<WeigherSpec> weighers() {
        return dice.someOf(List.of("free/cpu", "usage/memory", "metric/load", "instances", "own")).stream()
                .map(name -> new WeigherSpec(
                        name,
                        dice.oneOf(List.of(-2.0, -1.0, 0.5, 1.0)),
                        name.equals("own") ? dice.oneOf(Twins.NUMBERS) : null))
                .toList();
    }

    private GroupSpec group(String name) {
        if (dice.percent(75, Feature.QUOTA_MAPS)) {
            Allowance quota = dice.percent(80) ? allowance(List.of(0L, 1000L, 2000L, 4000L)) : null;
            return new GroupSpec(
                    name,
                    quota,
                    quota == null ? 0.3 : null,
                    dice.percent(80),
                    dice.percent(10),
                    dice.percent(35) ? allowance(List.of(4000L, 5000L, 7000L)) : null);
        }
        Long quota = dice.maybe(45, List.of(0L, 1000L, 2000L, 4000L, 6000L));
        Double share = quota == null ? dice.maybe(85, List.of(0.25, 0.3, 0.5, 0.75)) : null;
        return new GroupSpec(
                name, quota == null ? null : new Allowance.Plain(quota), share, dice.percent(55), dice.percent(10));
    }

    private Allowance allowance(List<Long> amounts) {
        Map<String, Long> map = new TreeMap<>();
        List.of("cpu", "memory").forEach(dimension -> map.compute(dimension, (key, none) -> dice.maybe(70, amounts)));
        return map.isEmpty() ? new Allowance.Plain(dice.oneOf(amounts)) : new Allowance.ByDimension(new Amounts(map));
    }
}
