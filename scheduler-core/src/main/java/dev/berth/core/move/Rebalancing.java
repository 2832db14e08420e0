package dev.berth.core.move;

import dev.berth.core.duty.Duty;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Ranking;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the moves that a {@code rebalance} asks for, the largest gain first. Each is found by trying every instance. */
public final class Rebalancing extends Duty {
    /** Keeps an instance from moving for a gain that the next start would undo. */
    public static final double MARGIN = 0.05;

    /** Evening a spread comes before any gain in score. */
    private record Option(int evens, double gain, Instance instance, List<Event> plan) {
        boolean isBetterThan(Option other) {
            if (evens != other.evens) {
                return evens > other.evens;
            }
            return Math.abs(gain - other.gain) > Ranking.TIE
                    ? gain > other.gain
                    : Instance.BY_ARRIVAL.compare(instance, other.instance) < 0;
        }
    }

    private final Pool pool;
    private final Relocation relocation;
    private Iterator<Instance> untried = Collections.emptyIterator();
    private long searchedAtSeq = -1;
    private @Nullable Option best;

    public Rebalancing(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.relocation = new Relocation(pool, chooser);
    }

    @Override
    public boolean step() {
        Rebalance rebalance = pool.rebalance();
        if (rebalance == null) {
            return false;
        }
        if (searchedAtSeq != pool.seq()) {
            searchedAtSeq = pool.seq();
            best = null;
            // What has been placed since it was asked for stays, so that no instance moves twice.
            untried = pool.workloads().stream()
                    .flatMap(Workload::instances)
                    .filter(instance -> Relocation.isLoose(pool, instance)
                            && instance.state().seat().sinceSeq() < rebalance.askedSeq())
                    .toList()
                    .iterator();
        }
        if (untried.hasNext()) {
            Option option = rehearse(untried.next());
            best = option != null && (best == null || option.isBetterThan(best)) ? option : best;
        } else if (best == null) {
            pool.record(new PoolFact.RebalanceSet(0));
        } else {
            best.plan.forEach(pool::record);
            pool.record(new PoolFact.RebalanceSet(rebalance.movesLeft() - 1));
        }
        return true;
    }

    private @Nullable Option rehearse(Instance instance) {
        try (Trial trial = pool.trial()) {
            Balance terms = new Balance(instance);
            return relocation.move(List.of(instance), Reason.REBALANCED, terms)
                    ? new Option(terms.evens, terms.gain, instance, trial.events())
                    : null;
        }
    }

    private final class Balance implements Relocation.Terms {
        private final Workload workload;
        private final int ownSlot;
        private final double unitStickiness;
        private @Nullable SpreadRule spread;
        private double ownTotal;
        private int evens;
        private double gain;

        Balance(Instance instance) {
            workload = instance.workload();
            ownSlot = instance.node().slot();
            unitStickiness = PreferredMoves.stickiness(pool, Unit.around(instance));
        }

        @Override
        public void narrow(Ranking ranking, int own) {
            String by = workload.spec().spread();
            spread = by == null ? null : new SpreadRule(pool, workload, by);
            ownTotal = ranking.total(own);
            double favourite = IntStream.range(0, ranking.size())
                    .filter(index -> index != own || ranking.ownIsCandidate())
                    .mapToDouble(ranking::preference)
                    .max()
                    .orElse(0);
            double bar = workload.stickiness(pool.policy()) + MARGIN;
            ranking.retain(index -> !PreferredMoves.beats(favourite, ranking.preference(index), unitStickiness)
                    && (evensBy(ranking.node(index)) > 0 || PreferredMoves.beats(ranking.total(index), ownTotal, bar)));
        }

        private int evensBy(Node node) {
            return spread == null ? 0 : spread.instancesBeside(ownSlot) - spread.instancesBeside(node.slot());
        }

        @Override
        public boolean areMet(Placement placement) {
            evens = Math.max(0, evensBy(placement.node()));
            gain = placement.choice().total() - ownTotal;
            return true;
        }
    }
}
