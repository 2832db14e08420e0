package dev.berth.ingest.inventory;

import static java.util.Objects.requireNonNullElse;

import dev.berth.client.steps.RequestTree;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The policy keys that an import sets. What is null, false or empty is left as the pool has it.
 *
 * @param pinned whether running instances stay where they are, whatever they prefer
 * @param groups parents first; they have no quota, and take surplus
 */
public record ImportedPolicy(
        @Nullable Strategy strategy,
        Map<String, Double> weighers,
        boolean pinned,
        boolean preemption,
        Amounts overcommit,
        List<String> groups,
        Amounts counters) {
    public static final ImportedPolicy NONE =
            new ImportedPolicy(null, Map.of(), false, false, Amounts.NONE, List.of(), Amounts.NONE);

    PolicyChange change() {
        Policy values = Policy.builder()
                .strategy(requireNonNullElse(strategy, Policy.DEFAULT.strategy()))
                .weighers(
                        weighers.isEmpty()
                                ? null
                                : new TreeMap<>(weighers)
                                        .entrySet().stream()
                                                .map(weigher ->
                                                        new WeigherSpec(weigher.getKey(), weigher.getValue(), null))
                                                .toList())
                .stickiness(pinned ? Double.POSITIVE_INFINITY : 0)
                .preemption(preemption)
                .overcommit(overcommit)
                .groups(groups.stream()
                        .map(name -> new GroupSpec(name, null, null, true, false))
                        .toList())
                .counters(counters)
                .build();
        Set<PolicyChange.Key> keys = RequestTree.unusualKeys(values);
        if (strategy != null) {
            keys.add(PolicyChange.Key.STRATEGY);
        }
        return new PolicyChange(keys, values);
    }
}
