package dev.berth.core.model;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A pool's settings. Its builder starts from the defaults.
 *
 * @param weighers null leaves the weighing to the strategy
 * @param overcommit ratios, in thousandths
 * @param quotaDimension null has fair share count every dimension
 * @param ifNodeLost for the workloads that do not say
 */
public record Policy(
        Strategy strategy,
        @Nullable List<WeigherSpec> weighers,
        double stickiness,
        boolean preemption,
        boolean repack,
        boolean reclaim,
        boolean paused,
        Amounts overcommit,
        Duration holdAfter,
        Duration ackTimeout,
        double maxLostShare,
        @Nullable String quotaDimension,
        @Nullable String quotaNodes,
        List<GroupSpec> groups,
        @Nullable String groupOrder,
        boolean oversubscribe,
        Duration halfLife,
        Map<String, Double> userFactors,
        Amounts counters,
        Recovery.@Nullable IfNodeLost ifNodeLost) {
    public static final String CPU = "cpu";
    public static final Policy DEFAULT = builder().build();

    public Policy {
        weighers = weighers == null ? null : List.copyOf(weighers);
        groups = List.copyOf(groups);
        userFactors = ImmutableSortedMap.copyOf(userFactors);
    }

    public static Builder builder() {
        return new AutoBuilder_Policy_Builder()
                .strategy(Strategy.SPREAD)
                .stickiness(0)
                .preemption(false)
                .repack(false)
                .reclaim(false)
                .paused(false)
                .overcommit(Amounts.NONE)
                .holdAfter(Duration.ofMinutes(15))
                .ackTimeout(Duration.ofMinutes(10))
                .maxLostShare(0.5)
                .groups(List.of())
                .oversubscribe(false)
                .halfLife(Duration.ofDays(1))
                .userFactors(Map.of())
                .counters(Amounts.NONE);
    }

    /** What a quota or a limit counts if it is a plain number. */
    public String plainDimension() {
        return requireNonNullElse(quotaDimension, CPU);
    }

    /** The dimensions in which the pool is divided between the groups. Figures that name no dimension are in the first. */
    public List<String> dividedDimensions() {
        Set<String> named = new TreeSet<>();
        for (GroupSpec group : groups) {
            if (group.quota() != null) {
                named.addAll(group.quota().amounts(plainDimension()).dimensions());
            } else if (!group.name().contains(".")) {
                named.add(plainDimension());
            }
        }
        List<String> divided = new ArrayList<>();
        if (named.isEmpty() || named.remove(plainDimension())) {
            divided.add(plainDimension());
        }
        divided.addAll(named);
        return divided;
    }

    public Builder toBuilder() {
        return new AutoBuilder_Policy_Builder(this);
    }

    @AutoBuilder
    public interface Builder {
        Builder strategy(Strategy value);

        Builder weighers(@Nullable List<WeigherSpec> value);

        Builder stickiness(double value);

        Builder preemption(boolean value);

        Builder repack(boolean value);

        Builder reclaim(boolean value);

        Builder paused(boolean value);

        Builder overcommit(Amounts value);

        Builder holdAfter(Duration value);

        Builder ackTimeout(Duration value);

        Builder maxLostShare(double value);

        Builder quotaDimension(@Nullable String value);

        Builder quotaNodes(@Nullable String value);

        Builder groups(List<GroupSpec> value);

        Builder groupOrder(@Nullable String value);

        Builder oversubscribe(boolean value);

        Builder halfLife(Duration value);

        Builder userFactors(Map<String, Double> value);

        Builder counters(Amounts value);

        Builder ifNodeLost(Recovery.@Nullable IfNodeLost value);

        Policy build();
    }
}
