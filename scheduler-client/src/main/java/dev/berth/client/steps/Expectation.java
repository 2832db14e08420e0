package dev.berth.client.steps;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a step's {@code expect} says must hold after it. Whatever is null or empty is not checked. */
public record Expectation(
        Map<String, Running> running,
        Map<String, Running> promoted,
        @Nullable Integer starts,
        @Nullable Integer stops,
        @Nullable Integer waits,
        List<DecisionPattern> includes,
        List<GroupPattern> groups,
        List<String> warnings,
        @Nullable String refused) {

    /** The {@code nodes} are in any order, and null if only the count of instances matters. */
    public record Running(int count, @Nullable List<String> nodes) {}

    /** A start's devices as a pattern has them, in whatever order they were given. */
    public static String devices(List<String> ids) {
        return ids.stream().sorted().toList().toString();
    }

    /** Each field as a decision prints it, or empty for one that the decision must not have. */
    public record DecisionPattern(Map<DecisionField, Optional<String>> fields) {}

    public enum DecisionField {
        SEQ,
        ACTION,
        WORKLOAD,
        INSTANCE,
        NODE,
        REASON,
        FROM,
        TO,
        FOR,
        LIVE,
        DEVICES
    }

    public record GroupPattern(@Nullable String name, Map<GroupField, Double> figures) {}

    public enum GroupField {
        KEY,
        QUOTA,
        IN_USE
    }
}
