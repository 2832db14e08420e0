package dev.berth.core.move;

import com.google.common.collect.ImmutableList;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Ranking;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.WholeFitRule;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A move that nothing forces. It is made only if the movers and all their followers find a place at once. */
public final class Relocation {

    /** What one kind of move asks of its destination. */
    interface Terms {
        /** Leaves only the candidates that will do. The index is that of the movers' own node. */
        void narrow(Ranking ranking, int own);

        /** Whether only nodes that outscore their own will do, and the best of those surely will. */
        default boolean areMetByTheBest() {
            return false;
        }

        /** Asked with everything moved. */
        default boolean areMet(Placement placement) {
            return true;
        }
    }

    private final Pool pool;
    private final Chooser chooser;

    public Relocation(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
    }

    static boolean isMovable(Instance instance) {
        return instance.isPlaced()
                && !instance.isFixed()
                && !instance.workload().isTied();
    }

    /** Whether an optional move may take it. A primary would lose its role. */
    static boolean isLoose(Pool pool, Instance instance) {
        return isMovable(instance)
                && !instance.isStuck()
                && !instance.isChosen()
                && Double.isFinite(instance.workload().stickiness(pool.policy()));
    }

    /** Moves an instance off a node that has no room for it, if it may move and another node has. */
    public boolean relieve(Instance instance) {
        return isLoose(pool, instance) && move(List.of(instance), Reason.OVERLOADED, null);
    }

    /** Moves instances of one node, targets first, to the best other one that takes them all. With terms, that is measured against their own. */
    boolean move(List<Instance> movers, Reason reason, @Nullable Terms terms) {
        Instance leader = movers.get(0);
        Node own = leader.node();
        try (Reseating move =
                new Reseating(pool, chooser, reason == Reason.DRAINED ? Change.EVACUATION : Change.OPTIONAL)) {
            move.lift(movers, reason, null);
            if (move.forbiddenCost() != null) {
                return false;
            }
            Search search = terms == null ? Search.away(leader, own) : Search.against(leader, own);
            Ranking ranking = (terms != null && terms.areMetByTheBest()
                            ? chooser.rankLeaders(search)
                            : chooser.rank(search, null))
                    .detached();
            if (terms != null) {
                int ownIndex = ranking.indexOf(own);
                terms.narrow(ranking, ownIndex);
                ranking.retain(index -> index != ownIndex);
            }
            Choice.Basis basis = terms == null ? Choice.Basis.SCORE_ELSEWHERE : Choice.Basis.MOVE;
            for (Placement next = ranking.placeBest(basis); next != null; next = ranking.placeBest(Choice.Basis.MOVE)) {
                try (Trial one = pool.trial()) {
                    Placement beside = Placement.unscored(next.node(), Choice.Basis.UNIT);
                    if (move.place(leader, next)
                            && movers.stream().skip(1).allMatch(member -> move.place(member, beside))
                            && move.placeFollowers()
                            && (terms == null || terms.areMet(next))) {
                        // With everyone placed, an objection holds for the other nodes too.
                        return one.keepIf(move.commit());
                    }
                }
            }
            return false;
        }
    }

    /** Evacuates all of a workload to the tightest other value of its {@code within} that takes it. */
    boolean moveWhole(Workload workload) {
        List<Instance> movers = ImmutableList.copyOf(workload.placed());
        try (Reseating move = new Reseating(pool, chooser, Change.EVACUATION)) {
            move.lift(movers, Reason.DRAINED, null);
            Candidacy candidacy = Candidacy.of(pool, movers.get(0), true);
            SortedMap<String, List<Node>> domains = WithinRule.byValue(workload, candidacy);
            SortedMap<String, Long> room = WholeFitRule.roomByValue(
                    pool,
                    workload,
                    domains.values().stream()
                            .flatMap(List::stream)
                            .mapToInt(Node::slot)
                            .filter(candidacy::fitsOn));
            for (String value : WholeFitRule.withRoomFor(movers.size(), room)) {
                try (Trial one = pool.trial()) {
                    Placement first = chooser.choose(new Search(movers.get(0), true, null, null, domains.get(value)));
                    if (first != null
                            && move.place(movers.get(0), Placement.unscored(first.node(), Choice.Basis.WITHIN))
                            && movers.stream()
                                    .skip(1)
                                    .allMatch(other -> move.place(other, chooser.choose(Search.move(other))))
                            && move.placeFollowers()) {
                        return one.keepIf(move.commit());
                    }
                }
            }
            return false;
        }
    }
}
