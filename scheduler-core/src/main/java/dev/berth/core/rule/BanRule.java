package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Recovery;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Instant;
import java.util.BitSet;

/** A workload that has failed {@code maxFailures} times on a node is banned from it for a time. That keeps new starts away, and stops nothing. */
public record BanRule(NodeTable nodes, WorkloadState workload, BitSet slots) implements NodeRule {
    public record Banned(int failures, int maxFailures, long untilMs) implements Rejection {
        @Override
        public String rule() {
            return "maxFailures";
        }

        @Override
        public String detail() {
            return "failures there have banned the workload, until " + Instant.ofEpochMilli(untilMs) + " or a clear";
        }
    }

    static final RuleKind KIND =
            RuleKind.relative((pool, workload) -> !workload.state().bans().isEmpty(), BanRule::prepare);

    private static NodeRule prepare(Pool pool, Workload workload) {
        return new BanRule(
                pool.nodes(),
                workload.state(),
                pool.nodes().slotsOf(workload.state().bans()));
    }

    @Override
    public boolean allows(int slot) {
        return !slots.get(slot);
    }

    @Override
    public Rejection reject(int slot) {
        return banned(workload, nodes.at(slot).name());
    }

    /** For a node that the workload is banned from. */
    public static Banned banned(WorkloadState workload, String node) {
        WorkloadState.Failures failures = requireNonNull(workload.failures().get(node));
        Recovery recovery = workload.spec().recovery();
        return new Banned(
                failures.count(),
                recovery.maxFailures(),
                failures.lastMs() + recovery.failureTimeout().toMillis());
    }
}
