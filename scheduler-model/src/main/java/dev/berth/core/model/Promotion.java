package dev.berth.core.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a workload's primaries are chosen.
 *
 * @param score an expression, or null for the score that each instance's host reports
 * @param with what must run beside a primary
 * @param after what must run before a promotion
 */
public record Promotion(int count, @Nullable String score, List<Affinity> with, List<Dependency> after) {
    public Promotion {
        with = List.copyOf(with);
        after = List.copyOf(after);
    }

    public Promotion(int count, @Nullable String score) {
        this(count, score, List.of(), List.of());
    }

    /** The attribute or metric that holds a host's score, under the name that resource agents use. */
    public static String scoreName(String workload) {
        return "master-" + workload;
    }

    /** The workload whose score an attribute of this name would be, if any. */
    public static @Nullable String scoredBy(String attribute) {
        int prefix = scoreName("").length();
        return attribute.length() > prefix && attribute.startsWith(scoreName("")) ? attribute.substring(prefix) : null;
    }

    /** The workloads that its rules name. */
    public Stream<String> targets() {
        return Stream.concat(
                with.stream().flatMap(rule -> Stream.ofNullable(rule.workload())),
                after.stream().flatMap(entry -> entry.workloads().stream()));
    }
}
