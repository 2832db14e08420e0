package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Set;

/** Amounts by dimension, in thousandths and in name order. A dimension that is left out is 0. */
public record Amounts(Map<String, Long> thousandths) {
    public static final Amounts NONE = new Amounts(Map.of());

    public Amounts {
        thousandths = ImmutableSortedMap.copyOf(thousandths);
    }

    public long of(String dimension) {
        return thousandths.getOrDefault(dimension, 0L);
    }

    public Set<String> dimensions() {
        return thousandths.keySet();
    }
}
