package dev.berth.core.placement;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.Choice;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.FreeNowRule;
import dev.berth.core.rule.LeavingRule;
import dev.berth.core.rule.ModeRule;
import dev.berth.core.rule.NodeList;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.RetryRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.rule.SuspectRule;
import dev.berth.core.rule.UnitRule;
import dev.berth.core.rule.WholeFitRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Filters the nodes and scores those that are left. Every choice of a node, and every explanation of one, runs through here. */
public final class Chooser {
    private final Pool pool;
    private final NodeTable nodes;
    private final NodeIndexes indexes;
    /** Apart from the others, so that many preferences leave plain work its index. */
    private final NodeIndexes likingIndexes;

    private final NodeList candidates = new NodeList();
    private double[] raw = {};
    private double[] totals = {};
    private double[] preferences = {};

    public Chooser(Pool pool) {
        this.pool = pool;
        this.nodes = pool.nodes();
        this.indexes = new NodeIndexes(nodes);
        this.likingIndexes = new NodeIndexes(nodes);
    }

    /** The placement on the best candidate, or back where the instance still runs if that is one. Null without any. */
    public @Nullable Placement choose(Search search) {
        Instance instance = search.instance();
        Candidacy candidacy = Candidacy.of(pool, instance, search.byChoice());
        Node own = instance.copy() == null || instance.copy().condition().isOver() ? null : instance.host();
        // A follower that had left its copy's node already has no reason to go back.
        boolean mayReturn = own != null
                && (search.leaving() != null
                        ? own != search.leaving()
                        : !search.byChoice() || own.name().equals(instance.home()));
        if (own != null && mayReturn && candidacy.fitsOn(own.slot())) {
            return Placement.unscored(own, Choice.Basis.RETURN);
        }
        return rankLeaders(search, candidacy)
                .placeBest(
                        search.leaving() != null
                                ? Choice.Basis.SCORE_ELSEWHERE
                                : search.byChoice() ? Choice.Basis.SCORE_IN_MOVE : Choice.Basis.SCORE);
    }

    /** It holds until the next search, unless it is {@link Ranking#detached}. */
    public Ranking rank(Search search, @Nullable Recorder recorder) {
        filter(search, Candidacy.of(pool, search.instance(), search.byChoice()), recorder);
        return narrowAndScore(search, Weighers.of(pool, search.instance().workload()), recorder);
    }

    /** As {@link #rank}, but it may leave out all but the best two, and the node that they are measured against. */
    public Ranking rankLeaders(Search search) {
        return rankLeaders(search, Candidacy.of(pool, search.instance(), search.byChoice()));
    }

    private Ranking rankLeaders(Search search, Candidacy candidacy) {
        List<Weigher> weighers = Weighers.of(pool, search.instance().workload());
        if (!filterToContenders(search, candidacy, weighers)) {
            filter(search, candidacy, null);
        }
        return narrowAndScore(search, weighers, null);
    }

    /**
     * False if surely no active node has room for the workload and passes the test.
     *
     * @param preference the test passes only on nodes that the workload prefers by more than this
     */
    public boolean mayHavePreferredRoom(Workload workload, double preference, IntPredicate test) {
        Likes likes = Likes.of(pool, workload);
        if (likes == null) {
            return true;
        }
        Demand demand = workload.demand();
        IntPredicate passes = slot -> nodes.isActive(slot) && demand.hasRoomOn(slot) && test.test(slot);
        List<Gauge> gauges = RoomFinder.gauges(demand, Gauge.Free::new);
        gauges.addAll(likes.axes());
        NodeIndex index = indexesFor(likes).indexFor(gauges);
        double floor = preference - likes.error();
        return index == null
                || Iterables.any(likes.favourites(), node -> passes.test(node.slot()))
                || index.anyReaches(
                        demand, (values, from) -> likes.estimate(values, from + demand.size()) > floor, passes);
    }

    private NodeIndexes indexesFor(Likes likes) {
        return likes.axes().isEmpty() ? indexes : likingIndexes;
    }

    /** False where every candidate must be scored to know which matter. */
    private boolean filterToContenders(Search search, Candidacy candidacy, List<Weigher> weighers) {
        Instance instance = search.instance();
        Workload workload = instance.workload();
        boolean indexed = search.among() == null
                && candidacy.shortlist() == null
                && Iterables.all(weighers, weigher -> weigher.measure() instanceof Gauge);
        Likes likes = indexed ? Likes.of(pool, workload) : null;
        if (likes == null || Unit.of(workload) != null || workload.spec().within() != null) {
            return false;
        }
        Demand demand = workload.demand();
        IntPredicate test =
                narrowed(candidacy::fitsOn, search.leaving() == null ? null : new LeavingRule(search.leaving()));
        test = narrowed(test, RetryRule.prepare(pool, instance, passing(test)));
        test = narrowed(test, SuspectRule.prepare(pool, passing(test)));
        test = narrowed(test, SpreadRule.prepare(pool, workload, passing(test)));
        test = narrowed(test, SpareDevicesRule.prepare(pool, workload, passing(test)));
        test = narrowed(test, search.byChoice() ? null : FreeNowRule.prepare(pool, instance, passing(test)));
        // It counts towards the largest values even if it is no candidate.
        Node own = search.measuredAgainst();
        if ((own != null && !test.test(own.slot()))
                || !indexesFor(likes).collect(weighers, likes, demand, test, candidates)) {
            return false;
        }
        int last = Ranking.lastSlot(nodes, instance);
        if (last >= 0 && test.test(last)) {
            candidates.addIfAbsent(last);
        }
        if (own != null) {
            candidates.addIfAbsent(own.slot());
        }
        return true;
    }

    private Supplier<IntStream> passing(IntPredicate test) {
        return () -> nodes.slotsScattered().filter(test);
    }

    private static IntPredicate narrowed(IntPredicate test, @Nullable NodeRule rule) {
        return rule == null ? test : test.and(rule::allows);
    }

    private void filter(Search search, Candidacy candidacy, @Nullable Recorder recorder) {
        Collection<Node> among = recorder != null
                ? nodes.inNameOrder()
                : search.among() != null ? search.among() : candidacy.shortlist();
        if (among == null) {
            candidates.fillWithRoomFor(search.instance().workload().demand(), nodes);
        } else {
            candidates.clear();
            among.forEach(node -> candidates.add(node.slot()));
        }
        for (NodeRule rule : candidacy.filters(search.leaving())) {
            if (among != null || !(rule instanceof ModeRule || rule instanceof RoomRule)) {
                keep(rule, recorder);
            }
        }
    }

    private void keep(@Nullable NodeRule rule, @Nullable Recorder recorder) {
        if (rule == null) {
            return;
        }
        for (int i = 0; recorder != null && i < candidates.size(); i++) {
            if (!rule.allows(candidates.get(i))) {
                recorder.rejected(candidates.get(i), rule.reject(candidates.get(i)));
            }
        }
        candidates.keep(rule);
    }

    private Ranking narrowAndScore(Search search, List<Weigher> weighers, @Nullable Recorder recorder) {
        Instance instance = search.instance();
        Node own = search.measuredAgainst();
        boolean ownIsCandidate = own != null && !include(own);
        keep(RetryRule.prepare(pool, instance, candidates::stream), recorder);
        keep(SuspectRule.prepare(pool, candidates::stream), recorder);
        if (!search.byChoice()) {
            keep(WholeFitRule.prepare(pool, instance.workload(), candidates::stream), recorder);
        }
        keep(SpreadRule.prepare(pool, instance.workload(), candidates::stream), recorder);
        Unit unit = Unit.of(instance.workload());
        if (unit != null && candidates.size() > 1) {
            keep(new UnitRule(pool, unit, instance, candidates, search.byChoice()), recorder);
        }
        keep(SpareDevicesRule.prepare(pool, instance.workload(), candidates::stream), recorder);
        if (!search.byChoice()) {
            keep(FreeNowRule.prepare(pool, instance, candidates::stream), recorder);
        }
        ownIsCandidate = own != null && !include(own) && ownIsCandidate;
        if (totals.length < candidates.size()) {
            raw = new double[candidates.size() * 2];
            totals = new double[raw.length];
            preferences = new double[raw.length];
        }
        Arrays.fill(totals, 0, candidates.size(), 0);
        for (Weigher weigher : weighers) {
            weigh(weigher, recorder);
        }
        List<Workload> placing = unit == null
                ? List.of(instance.workload())
                : unit.members().stream()
                        .filter(Instance::isWaiting)
                        .map(Instance::workload)
                        .toList();
        boolean preferred = prefer(placing, recorder);
        return new Ranking(
                nodes,
                instance,
                candidates.slots(),
                candidates.size(),
                totals,
                preferred ? preferences : null,
                ownIsCandidate);
    }

    /** Whether it had to be added. */
    private boolean include(Node node) {
        boolean missing = candidates.indexOf(node.slot()) < 0;
        if (missing) {
            candidates.add(node.slot());
        }
        return missing;
    }

    private void weigh(Weigher weigher, @Nullable Recorder recorder) {
        int count = candidates.size();
        double[] values = raw;
        double[] sums = totals;
        double largest = weigher.measure().measure(candidates.slots(), count, values);
        double multiplier = weigher.multiplier();
        if (largest > 0) {
            for (int i = 0; i < count; i++) {
                sums[i] += multiplier * (values[i] / largest);
            }
        }
        if (recorder != null) {
            recorder.weighed(weigher, candidates, values, largest);
        }
    }

    private boolean prefer(List<Workload> placing, @Nullable Recorder recorder) {
        Preferences liked = Preferences.of(pool, placing);
        if (liked == null) {
            return false;
        }
        for (int i = 0; i < candidates.size(); i++) {
            preferences[i] = liked.at(candidates.get(i));
            totals[i] += preferences[i];
        }
        if (recorder != null) {
            recorder.preferred(Preferences.itemized(pool, placing));
        }
        return true;
    }
}
