package dev.berth.core.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's score: {@code total} is its {@code preference} plus the weighers' scores. */
public record Candidate(String node, double total, double preference, List<Liking> likings, List<Weighing> weighers) {

    /** One rule's part of the preference. A {@code failure} says why its expression counted as false. */
    public record Liking(
            String rule, double score, @Nullable String failure) {}

    /** A {@code failure} says why its expression counted as 0. */
    public record Weighing(
            String name,
            double raw,
            double normalized,
            double multiplier,
            double score,
            @Nullable String failure) {}
}
