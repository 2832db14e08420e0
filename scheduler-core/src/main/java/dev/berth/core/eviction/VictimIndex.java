package dev.berth.core.eviction;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.Reason;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Group;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link VictimRanking} for each of the kinds of newcomer that have lately evicted. It only spares searches. */
public final class VictimIndex {
    private static final int MOST = 32;
    /** Making a ranking costs several sweeps, so where none is used twice, only one search in this many makes one. */
    private static final int SEARCHES_A_RANKING = 16;

    /** A {@link Claim.VictimGroup}, however far it is over its quota in those dimensions. */
    private record Source(Branch branch, BitSet over) {}

    /** With null for the {@code dimensions}, room plays no part. */
    private record Kind(
            Reason reason,
            Map<Group, Source> branches,
            @Nullable List<Column> dimensions,
            List<Object> rules) {}

    private record Kept(Kind kind, VictimRanking ranking) {}

    private final Pool pool;
    /** The latest used first. */
    private final Deque<Kept> kept = new ArrayDeque<>();
    /** Those whose instances may be other victims than they were, though their nodes have not changed. */
    private final Set<Workload> changed = new LinkedHashSet<>();

    private final Set<Selector> needed = new LinkedHashSet<>();

    private int credit = MOST * SEARCHES_A_RANKING;

    public VictimIndex(Pool pool) {
        this.pool = pool;
    }

    public void notice(Changes changes) {
        if (kept.isEmpty()) {
            return;
        }
        for (Workload workload : changes.rechecked()) {
            note(workload);
            Iterables.filter(workload.links(), Link::isNeed).forEach(link -> needed.add(link.selector()));
        }
        for (Workload workload : changes.workloads()) {
            if (workload.spec().gang()) {
                note(workload);
            }
        }
        // Past this, catching up would be no quicker than starting afresh.
        long mostChanges = 4L * pool.nodes().slots();
        if (changed.size() + needed.size() > mostChanges
                || kept.getFirst().ranking.idleFor() > mostChanges) {
            kept.clear();
            needed.clear();
            changed.clear();
        }
    }

    private void note(Workload workload) {
        if (workload.placedCount() > 0) {
            changed.add(workload);
        }
    }

    /** The best victims on any node, where they are taken for room alone. The {@code sweep} finds the same. */
    @Nullable
    Victims best(Eviction eviction, Supplier<@Nullable Victims> sweep) {

        Map<Group, Source> branches = new HashMap<>();
        Set<Claim.VictimGroup> victimGroups = new LinkedHashSet<>();
        for (Group group : pool.ledger().tree().all()) {
            Claim.VictimGroup victimGroup = eviction.claim().victimGroupOf(group);
            if (victimGroup != null) {
                branches.put(group, new Source(victimGroup.branch(), victimGroup.dimensions()));
                victimGroups.add(victimGroup);
            }
        }
        if (victimGroups.isEmpty()) {
            return null;
        }
        Workload workload = eviction.newcomer().workload();
        Demand demand = workload.demand();
        boolean sharesRules = !Rules.bindAlone(pool, workload);
        Kind kind = new Kind(
                eviction.claim().reason(),
                branches,
                IntStream.range(0, demand.size()).mapToObj(demand::column).toList(),
                sharesRules ? Rules.key(pool, workload) : List.of());
        VictimRanking ranking = rankingFor(kind, eviction.newcomer());
        return ranking == null
                ? sweep.get()
                : ranking.best(
                        eviction,
                        sharesRules ? Rules.standing(pool, workload)::allow : slot -> true,
                        victimGroups.stream()
                                .sorted(Comparator.comparingDouble(victimGroup -> -victimGroup.over()))
                                .toList());
    }

    /** Of all that a preemption could take on any node, the first to give way. Null if that is not known. */
    @Nullable
    Instance mostJunior(Eviction eviction) {
        Group group = eviction.newcomer().workload().charge().group();
        Branch branch = group.own();
        VictimRanking ranking = rankingFor(
                new Kind(Reason.PREEMPTED, Map.of(group, new Source(branch, new BitSet())), null, List.of()),
                eviction.newcomer());
        return ranking == null ? null : ranking.mostJunior(eviction, branch);
    }

    private @Nullable VictimRanking rankingFor(Kind kind, Instance newcomer) {
        needed.forEach(selector -> selector.members().forEach(this::note));
        needed.clear();
        for (Workload workload : changed) {
            workload.placed().forEach(instance -> kept.forEach(each -> each.ranking.forget(instance.node())));
        }
        changed.clear();
        credit = Math.min(credit + 1, MOST * SEARCHES_A_RANKING);
        for (Iterator<Kept> next = kept.iterator(); next.hasNext(); ) {
            Kept each = next.next();
            if (each.kind.equals(kind) && each.ranking.serves(newcomer)) {
                next.remove();
                kept.addFirst(each);
                return each.ranking;
            }
        }
        if (credit < SEARCHES_A_RANKING) {
            return null;
        }
        credit -= SEARCHES_A_RANKING;
        if (kept.size() == MOST) {
            kept.removeLast();
        }
        kept.addFirst(new Kept(kind, new VictimRanking(pool, kind.dimensions == null ? 0 : kind.dimensions.size())));
        return kept.getFirst().ranking;
    }
}
