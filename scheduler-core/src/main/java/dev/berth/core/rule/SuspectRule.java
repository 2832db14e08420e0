package dev.berth.core.rule;

import dev.berth.core.entity.Suspicion;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Of the candidates, those that are not suspect, if there are any. A node that fails everything at once always has room. */
public record SuspectRule(NodeTable nodes) implements NodeRule {
    public record Suspect(List<String> failed, long untilMs) implements Rejection {
        @Override
        public String rule() {
            return "suspect";
        }

        @Override
        public String detail() {
            return Figures.some(failed)
                    + " failed there with no success between, so it is used only when no other node fits, until a success there or "
                    + Instant.ofEpochMilli(untilMs);
        }
    }

    public static @Nullable NodeRule prepare(Pool pool, Supplier<IntStream> candidates) {
        SuspectRule rule = pool.counts().anyNodeIsSuspect() ? new SuspectRule(pool.nodes()) : null;
        return rule != null && candidates.get().anyMatch(rule::allows) ? rule : null;
    }

    @Override
    public boolean allows(int slot) {
        return !nodes.at(slot).state().suspicion().isSuspect();
    }

    @Override
    public Rejection reject(int slot) {
        Suspicion suspicion = nodes.at(slot).state().suspicion();
        return new Suspect(suspicion.failed().stream().map(InstanceId::toString).toList(), suspicion.untilMs());
    }
}
