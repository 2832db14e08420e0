package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Recovery;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Instant;
import java.util.BitSet;
import java.util.Objects;

/** A workload that has failed {@code maxFailures} times on a node is banned from it for a time. */
record BanRule(NodeTable nodes, WorkloadState workload, BitSet slots) implements NodeRule {
    public record Banned(int failures, int maxFailures, long untilMs) implements Rejection {
        @Override
        public String rule() {
            return "maxFailures";
        }

        @Override
        public String detail() {
            return "it failed there " + Figures.count(failures, "time") + ", and is banned until "
                    + Instant.ofEpochMilli(untilMs) + " or a clear";
        }
    }

    static final RuleKind KIND =
            RuleKind.standing((pool, workload) -> !workload.state().bans().isEmpty(), null, BanRule::prepare);

    private static NodeRule prepare(Pool pool, Workload workload) {
        BitSet slots = new BitSet();
        workload.state().bans().stream()
                .map(pool.nodes()::named)
                .filter(Objects::nonNull)
                .forEach(node -> slots.set(node.slot()));
        return new BanRule(pool.nodes(), workload.state(), slots);
    }

    @Override
    public boolean allows(int slot) {
        return !slots.get(slot);
    }

    @Override
    public Rejection reject(int slot) {
        WorkloadState.Failures failures =
                requireNonNull(workload.failures().get(nodes.at(slot).name()));
        Recovery recovery = workload.spec().recovery();
        return new Banned(
                failures.count(),
                recovery.maxFailures(),
                failures.lastMs() + recovery.failureTimeout().toMillis());
    }
}
