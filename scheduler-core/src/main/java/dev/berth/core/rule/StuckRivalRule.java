package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Instance;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stuck copy may run for ever, so it keeps away whatever must be apart from it. */
public record StuckRivalRule(NodeTable nodes, ApartRule apart, List<Instance> stuck) implements NodeRule {

    static final RuleKind KIND = RuleKind.relative((pool, workload) -> workload.hasLinks(), StuckRivalRule::prepare);

    public static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        if (!workload.hasLinks() || !pool.counts().anyIsStuck()) {
            return null;
        }
        ApartRule apart = ApartRule.prepare(pool, workload);
        List<Instance> stuck = pool.nodes().withLingering().stream()
                .flatMap(node -> node.lingering().stream())
                .filter(other -> other.isStuck() && other.workload() != workload)
                .sorted(Instance.STABLE_ORDER)
                .toList();
        return apart == null ? null : new StuckRivalRule(pool.nodes(), apart, stuck);
    }

    private Stream<Instance> rivalsAt(int slot) {
        return stuck.stream()
                .filter(other -> apart.bars(other.workload(), other.host().slot(), slot));
    }

    @Override
    public boolean allows(int slot) {
        return rivalsAt(slot).findAny().isEmpty();
    }

    @Override
    public Rejection reject(int slot) {
        return new ApartRule.RivalThere(rivalsAt(slot)
                .map(rival -> rival + ", stuck on " + rival.host())
                .toList());
    }
}
