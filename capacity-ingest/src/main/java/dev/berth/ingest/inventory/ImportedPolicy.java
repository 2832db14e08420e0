package dev.berth.ingest.inventory;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.Strategy;
import java.util.List;
import java.util.Map;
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
}
