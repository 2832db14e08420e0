package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pool's settings. Its builder starts from the defaults.
 *
 * @param weighers null leaves the weighing to the strategy
 * @param overcommit ratios, in thousandths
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
        String quotaDimension,
        @Nullable String quotaNodes,
        List<GroupSpec> groups,
        @Nullable String groupOrder,
        boolean oversubscribe,
        Duration halfLife,
        Map<String, Double> userFactors,
        Amounts counters) {
    public static final Policy DEFAULT = builder().build();

    public Policy {
        weighers = weighers == null ? null : List.copyOf(weighers);
        groups = List.copyOf(groups);
        userFactors = ImmutableSortedMap.copyOf(userFactors);
    }

    public static Builder builder() {
        return new Builder();
    }

    public static final class Builder {
        private Strategy strategy = Strategy.SPREAD;
        private @Nullable List<WeigherSpec> weighers;
        private double stickiness;
        private boolean preemption;
        private boolean repack;
        private boolean reclaim;
        private boolean paused;
        private Amounts overcommit = Amounts.NONE;
        private Duration holdAfter = Duration.ofMinutes(15);
        private Duration ackTimeout = Duration.ofMinutes(10);
        private double maxLostShare = 0.5;
        private String quotaDimension = "cpu";
        private @Nullable String quotaNodes;
        private List<GroupSpec> groups = List.of();
        private @Nullable String groupOrder;
        private boolean oversubscribe;
        private Duration halfLife = Duration.ofDays(1);
        private Map<String, Double> userFactors = Map.of();
        private Amounts counters = Amounts.NONE;

        private Builder() {}

        @CanIgnoreReturnValue
        public Builder strategy(Strategy value) {
            strategy = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder weighers(@Nullable List<WeigherSpec> value) {
            weighers = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder stickiness(double value) {
            stickiness = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder preemption(boolean value) {
            preemption = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder repack(boolean value) {
            repack = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder reclaim(boolean value) {
            reclaim = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder paused(boolean value) {
            paused = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder overcommit(Amounts value) {
            overcommit = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder holdAfter(Duration value) {
            holdAfter = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder ackTimeout(Duration value) {
            ackTimeout = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder maxLostShare(double value) {
            maxLostShare = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder quotaDimension(String value) {
            quotaDimension = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder quotaNodes(@Nullable String value) {
            quotaNodes = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder groups(List<GroupSpec> value) {
            groups = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder groupOrder(@Nullable String value) {
            groupOrder = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder oversubscribe(boolean value) {
            oversubscribe = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder halfLife(Duration value) {
            halfLife = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder userFactors(Map<String, Double> value) {
            userFactors = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder counters(Amounts value) {
            counters = value;
            return this;
        }

        public Policy build() {
            return new Policy(
                    strategy,
                    weighers,
                    stickiness,
                    preemption,
                    repack,
                    reclaim,
                    paused,
                    overcommit,
                    holdAfter,
                    ackTimeout,
                    maxLostShare,
                    quotaDimension,
                    quotaNodes,
                    groups,
                    groupOrder,
                    oversubscribe,
                    halfLife,
                    userFactors,
                    counters);
        }
    }
}
