package dev.berth.core.move;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Ranking;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.Rules;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Moves at most three instances off one node, or between its devices, so that a waiting one can start there: the fewest, then the lowest node name. */
public final class Repack {
    public static final int MAX_MOVES = 3;

    /** The search is over combinations, so it is bounded: by a count, which is the same in every engine. */
    private static final int MAX_EFFORT = 2_000_000;

    private static final int TRIAL_EFFORT = 4_000;

    public enum Outcome {
        STARTED,
        IMPOSSIBLE,
        GAVE_UP
    }

    private record Site(Node node, List<Instance> movable, List<Instance> rivals) {}

    private final Pool pool;
    private final Chooser chooser;
    private int effort;

    public Repack(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
    }

    /** It looks only {@code among} some nodes, if those are given in name order. */
    public Outcome start(Instance newcomer, @Nullable Round round, @Nullable Collection<Node> among) {
        FreeRoom holes = new FreeRoom(pool.nodes());
        if (!holes.addUpTo(newcomer.workload().demand())) {
            return Outcome.IMPOSSIBLE;
        }
        List<Site> sites =
                sites(newcomer, holes, requireNonNullElse(among, pool.nodes().inNameOrder()));
        effort = 0;
        for (int moves = 1; moves <= MAX_MOVES; moves++) {
            for (Site site : sites) {
                if (site.rivals.size() <= moves
                        && pick(
                                site,
                                new ArrayList<>(site.rivals),
                                0,
                                moves,
                                movers -> holes.couldSwap(movers, newcomer, site.node)
                                        && swap(movers, newcomer, site.node, round))) {
                    return Outcome.STARTED;
                }
            }
        }
        return effort > MAX_EFFORT ? Outcome.GAVE_UP : Outcome.IMPOSSIBLE;
    }

    private List<Site> sites(Instance newcomer, FreeRoom holes, Collection<Node> among) {
        Candidacy candidacy = Candidacy.of(pool, newcomer);
        ApartRule apart = ApartRule.prepare(pool, newcomer.workload());
        List<Site> sites = new ArrayList<>();
        for (Node node : among) {
            int slot = node.slot();
            if (candidacy.fitsOnceVacated(slot)) {
                List<Instance> movable = node.residents().stream()
                        .filter(resident -> mayMove(resident, newcomer)
                                && (holes.existFor(resident) || FreeRoom.mayShift(resident, newcomer)))
                        .sorted(Instance.JUNIOR_FIRST)
                        .toList();
                List<Instance> rivals = apart == null ? List.of() : apart.rivalsAt(slot);
                if (!movable.isEmpty() && movable.containsAll(rivals)) {
                    sites.add(new Site(node, fewOfEachKind(movable, rivals), rivals));
                }
            }
        }
        return sites;
    }

    private boolean mayMove(Instance resident, Instance newcomer) {
        return resident.priority() <= newcomer.priority()
                && resident.workload().isPreemptible()
                && resident.workload() != newcomer.workload()
                && Relocation.isLoose(pool, resident);
    }

    /** Among instances that are alike, any three do as well as any others. */
    private List<Instance> fewOfEachKind(List<Instance> movable, List<Instance> rivals) {
        Multiset<Object> kinds = HashMultiset.create();
        List<Instance> kept = new ArrayList<>();
        for (Instance instance : movable) {
            Workload workload = instance.workload();
            Object kind = workload.hasLinks() || !pool.holds().isEmpty() || instance.hasSurplus()
                    ? workload
                    : List.of(
                            workload.spec().demand(),
                            Rules.key(pool, workload),
                            instance.devices(),
                            FreeRoom.mayRestart(instance));
            if (!rivals.contains(instance) && kinds.add(kind, 1) < MAX_MOVES) {
                kept.add(instance);
            }
        }
        return kept;
    }

    private boolean pick(Site site, List<Instance> movers, int from, int moves, Predicate<List<Instance>> attempt) {
        if (movers.size() == moves) {
            return attempt.test(movers);
        }
        for (int i = from; i < site.movable.size() && effort++ <= MAX_EFFORT; i++) {
            movers.add(site.movable.get(i));
            if (pick(site, movers, i + 1, moves, attempt)) {
                return true;
            }
            movers.remove(movers.size() - 1);
        }
        return false;
    }

    private boolean swap(List<Instance> movers, Instance newcomer, Node node, @Nullable Round round) {
        effort += TRIAL_EFFORT;
        List<Instance> shifting = movers.stream()
                .filter(mover -> FreeRoom.mayShift(mover, newcomer))
                .toList();
        try (Reseating move = new Reseating(pool, chooser, Change.OPTIONAL)) {
            // Targets first, so that their followers leave as followers.
            movers.stream()
                    .sorted(Comparator.comparingLong(mover -> movers.stream()
                            .filter(other ->
                                    Links.allNeededBy(List.of(mover.workload())).contains(other.workload()))
                            .count()))
                    .toList()
                    .forEach(mover -> {
                        if (mover.isPlaced()) {
                            move.lift(
                                    List.of(mover),
                                    Reason.REPACKED,
                                    newcomer.workload().name());
                        }
                    });
            return move.lifted().size() == movers.size()
                    && move.forbiddenCost() == null
                    && move.place(
                            newcomer,
                            Placement.unscored(node, Choice.Basis.EVICTION).servedIn(round))
                    && rehouse(move, move.lifted(), node, shifting)
                    && move.commit();
        }
    }

    /** Each goes to its best node that leaves the rest a place. The others can spoil only so many of them. Those that are {@code shifting} may at last take other devices of their own node. */
    private boolean rehouse(Reseating move, List<Instance> movers, Node from, List<Instance> shifting) {
        if (movers.isEmpty()) {
            return true;
        }
        Ranking ranking = chooser.rank(Search.away(movers.get(0), from), null).detached();
        for (int tries = 0; tries < movers.size(); tries++) {
            Placement next = ranking.placeBest(tries == 0 ? Choice.Basis.SCORE_ELSEWHERE : Choice.Basis.MOVE);
            try (Trial trial = pool.trial()) {
                if (trial.keepIf(move.place(movers.get(0), next)
                        && rehouse(move, movers.subList(1, movers.size()), from, shifting))) {
                    return true;
                }
            }
        }
        Instance mover = movers.get(0);
        Workload workload = mover.workload();
        // No turn puts off a restart in place, so it needs one of maxUnavailable now.
        if (!shifting.contains(mover)
                || (mover.copy() != null
                        && workload.unavailableCount()
                                >= workload.spec().recovery().maxUnavailable())) {
            return false;
        }
        try (Trial trial = pool.trial()) {
            return trial.keepIf(move.place(mover, Placement.unscored(from, Choice.Basis.OTHER_DEVICES))
                    && rehouse(move, movers.subList(1, movers.size()), from, shifting));
        }
    }
}
