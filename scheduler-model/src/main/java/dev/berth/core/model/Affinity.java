package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code with} or {@code apart}. It targets a {@code workload} or, if that is null, every other one with the {@code labels}.
 *
 * @param by the node label whose value is shared or not, or null for the node itself
 * @param score null for a hard rule
 * @param pulls of a {@code with}: whether it has a say in where its target goes
 * @param role null counts every instance of the target
 */
public record Affinity(
        @Nullable String workload,
        Map<String, String> labels,
        @Nullable String by,
        @Nullable Double score,
        boolean pulls,
        @Nullable Role role) {
    public Affinity {
        labels = ImmutableSortedMap.copyOf(labels);
    }

    public Affinity(
            @Nullable String workload, Map<String, String> labels, @Nullable String by, @Nullable Double score) {
        this(workload, labels, by, score, true, null);
    }

    public boolean isHard() {
        return score == null;
    }

    /** The target, as explanations name it. */
    public String describe() {
        String target = (role == null ? "" : Words.of(role) + " ") + (workload != null ? workload : "labels " + labels);
        return by == null ? target : target + " by " + by;
    }
}
