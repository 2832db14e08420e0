package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Changes to a map: the keys to set, and those to delete. */
public record Patch<V>(Map<String, V> set, Set<String> deleted) {
    public Patch {
        set = ImmutableSortedMap.copyOf(set);
        deleted = ImmutableSortedSet.copyOf(deleted);
    }

    public static <V> Patch<V> none() {
        return setting(Map.of());
    }

    public static <V> Patch<V> setting(Map<String, V> values) {
        return new Patch<>(values, Set.of());
    }

    public boolean isEmpty() {
        return set.isEmpty() && deleted.isEmpty();
    }

    public Map<String, V> applyTo(Map<String, V> old) {
        Map<String, V> merged = new TreeMap<>(old);
        merged.keySet().removeAll(deleted);
        merged.putAll(set);
        return merged;
    }
}
