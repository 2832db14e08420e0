package dev.berth.core.move;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Ranking;
import dev.berth.core.placement.Search;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A move that nothing forces. It is made only if the movers and all their followers find a place at once. */
final class Relocation {

    /** What one kind of move asks of its destination. */
    interface Terms {
        /** Leaves only the candidates that will do. The index is that of the movers' own node. */
        void narrow(Ranking ranking, int own);

        /** Asked with everything moved. */
        default boolean areMet(Lift lift, InstanceFact.Placed placed) {
            return true;
        }
    }

    private final Pool pool;
    private final Chooser chooser;

    Relocation(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
    }

    static boolean isMovable(Instance instance) {
        return instance.isPlaced()
                && !instance.isFixed()
                && !instance.isMigrating()
                && !instance.workload().isTied();
    }

    /** Whether an optional move may take it. */
    static boolean isLoose(Pool pool, Instance instance) {
        return isMovable(instance)
                && !instance.isStuck()
                && Double.isFinite(instance.workload().stickiness(pool.policy()));
    }

    /** Moves instances of one node, targets first, to the best other one that takes them all. With terms, that is measured against their own. */
    boolean move(List<Instance> movers, Reason reason, @Nullable Terms terms) {
        Instance leader = movers.get(0);
        Node own = leader.node();
        try (Trial whole = pool.trial()) {
            Lift lift = new Lift(pool, movers, reason, null);
            if (lift.leavesOneBehind() || (reason != Reason.DRAINED && lift.interruptsAJob())) {
                return false;
            }
            Ranking ranking = chooser.rank(terms == null ? Search.away(leader, own) : Search.against(leader, own), null)
                    .detached();
            if (terms != null) {
                int ownIndex = ranking.indexOf(own);
                terms.narrow(ranking, ownIndex);
                ranking.retain(index -> index != ownIndex);
            }
            Choice.Basis basis = terms == null ? Choice.Basis.SCORE_ELSEWHERE : Choice.Basis.MOVE;
            for (InstanceFact.Placed placed = ranking.placeBest(basis);
                    placed != null;
                    placed = ranking.placeBest(Choice.Basis.MOVE)) {
                try (Trial one = pool.trial()) {
                    pool.record(placed);
                    if (join(movers.subList(1, movers.size()), leader.node()) && lift.settleFollowers(chooser)) {
                        if (!lift.allMayStart()) {
                            return false;
                        }
                        if (one.keepIf(terms == null || terms.areMet(lift, placed))) {
                            return whole.keepIf(true);
                        }
                    }
                }
            }
            return false;
        }
    }

    private boolean join(List<Instance> members, Node node) {
        for (Instance member : members) {
            if (chooser.obstacle(member, node, true) != null) {
                return false;
            }
            pool.record(new InstanceFact.Placed(member.id(), node.name(), Choice.unscored(Choice.Basis.UNIT)));
        }
        return true;
    }
}
