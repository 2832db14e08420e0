package dev.berth.client.wire;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.berth.core.entity.Allocation;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Recovery;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One copy of the values that a large pool's records repeat, which would otherwise be half of its memory. */
final class Interned {
    private static final Interner<String> NAMES = Interners.newWeakInterner();
    private static final Interner<Amounts> AMOUNTS = Interners.newWeakInterner();
    private static final Interner<Recovery> RECOVERIES = Interners.newWeakInterner();

    private static final Interner<Allocation> ALLOCATIONS = Interners.newWeakInterner();

    private Interned() {}

    static String name(String name) {
        return NAMES.intern(name);
    }

    static Amounts amounts(Map<String, Long> thousandths) {
        if (thousandths.isEmpty()) {
            return Amounts.NONE;
        }
        ImmutableSortedMap.Builder<String, Long> sorted = ImmutableSortedMap.naturalOrder();
        thousandths.forEach((dimension, amount) -> sorted.put(name(dimension), amount));
        return AMOUNTS.intern(new Amounts(sorted.buildOrThrow()));
    }

    static Recovery recovery(Recovery recovery) {
        return recovery.equals(Recovery.DEFAULT) ? Recovery.DEFAULT : RECOVERIES.intern(recovery);
    }

    static Allocation allocation(@Nullable Map<String, Long> demand, long revision, List<String> devices) {
        return ALLOCATIONS.intern(new Allocation(demand == null ? null : amounts(demand), revision, devices));
    }
}
