package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Of the candidates for the retry of a job's instance, or of one with an earlier {@code run}, those where the instance has not failed, if there are any. */
public record RetryRule(BitSet failedOn) implements NodeRule {
    public record FailedThere() implements Rejection {
        @Override
        public String rule() {
            return "retries";
        }

        @Override
        public String detail() {
            return "the instance has failed there, and another node fits";
        }
    }

    public static @Nullable NodeRule prepare(Pool pool, Instance instance, Supplier<IntStream> candidates) {
        if (instance.failures().nodes().isEmpty() || !instance.failsAlone()) {
            return null;
        }
        RetryRule rule = new RetryRule(pool.nodes().slotsOf(instance.failures().nodes()));
        return candidates.get().anyMatch(rule::allows) ? rule : null;
    }

    @Override
    public boolean allows(int slot) {
        return !failedOn.get(slot);
    }

    @Override
    public Rejection reject(int slot) {
        return new FailedThere();
    }
}
