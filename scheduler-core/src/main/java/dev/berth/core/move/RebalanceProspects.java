package dev.berth.core.move;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Amounts;
import dev.berth.core.placement.GainBounds;
import dev.berth.core.quota.Charge;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.Rules;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The instances that a rebalance may move, in sets whose members would all gain the same, each with the most that this can be. */
final class RebalanceProspects {
    /** The first of a set, which wins a tie with the others. */
    record Prospect(double mostGain, Instance instance) implements Comparable<Prospect> {
        @Override
        public int compareTo(Prospect other) {
            int byGain = Double.compare(other.mostGain, mostGain);
            return byGain != 0 ? byGain : Instance.BY_ARRIVAL.compare(instance, other.instance);
        }
    }

    /** All that an instance's gain depends on. One that is like no other is its own key. */
    private record Likeness(
            Amounts demand,
            List<Object> rules,
            double stickiness,
            @Nullable HoldStanding hold,
            boolean roomy,
            GainBounds.Footing footing) {}

    /** What decides whether it may pass a hold. */
    private record HoldStanding(int priority, Charge charge, long limitMs) {}

    /** With its arrival as it was when it was filed. */
    private record Filing(Alike set, long arrival, Instance instance) {
        static final Comparator<Filing> ORDER =
                Comparator.comparingLong(Filing::arrival).thenComparingInt(filing -> filing.instance.number());
    }

    private static final class Alike {
        final Object key;
        final Workload sample;
        final GainBounds.@Nullable Footing footing;
        final boolean unrestricted;
        /** The most that preferences can add. */
        final double preference;

        final NavigableSet<Filing> filings = new TreeSet<>(Filing.ORDER);

        Alike(
                Object key,
                Workload sample,
                GainBounds.@Nullable Footing footing,
                boolean unrestricted,
                double preference) {
            this.key = key;
            this.sample = sample;
            this.footing = footing;
            this.unrestricted = unrestricted;
            this.preference = preference;
        }
    }

    private final Pool pool;
    private final long askedSeq;
    private final GainBounds bounds;
    private final BitSet held;
    private final Map<Object, Alike> sets = new HashMap<>();
    private final Map<Instance, Filing> filed = new HashMap<>();
    private final Map<String, int[]> oneNodeOfEachDomain = new HashMap<>();

    RebalanceProspects(Pool pool, long askedSeq) {
        this.pool = pool;
        this.askedSeq = askedSeq;
        this.bounds = new GainBounds(pool);
        this.held = pool.holds().slots();
        pool.workloads().forEach(workload -> workload.placed().forEach(this::refile));
    }

    /** False if the change is too deep to follow. */
    boolean follow(Changes changes) {
        if (changes.hold() || !changes.nodes().isEmpty() || changes.rechecksInstances()) {
            return false;
        }
        changes.instances().forEach(this::refile);
        changes.hosts().forEach(node -> node.residents().forEach(this::refile));
        for (Workload workload : changes.shifted()) {
            if (workload.spec().spread() != null) {
                workload.placed().forEach(this::refile);
            }
        }
        return true;
    }

    int size() {
        return sets.size();
    }

    /** Those that might gain enough to move, the most promising first. */
    Queue<Prospect> ranked() {
        List<Prospect> prospects = new ArrayList<>();
        for (Alike alike : sets.values()) {
            double most = alike.footing == null
                    ? Double.POSITIVE_INFINITY
                    : alike.footing.mostGain(alike.sample.demand(), alike.unrestricted) + alike.preference;
            if (most > Rebalancing.bar(pool, alike.sample)) {
                prospects.add(new Prospect(most, alike.filings.first().instance));
            }
        }
        return new PriorityQueue<>(prospects);
    }

    private void refile(Instance instance) {
        Filing former = filed.remove(instance);
        if (former != null && former.set.filings.remove(former) && former.set.filings.isEmpty()) {
            sets.remove(former.set.key);
        }
        // What has been placed since it was asked for stays, so that no instance moves twice.
        if (!instance.isGone()
                && Relocation.isLoose(pool, instance)
                && instance.state().seat().sinceSeq() < askedSeq) {
            Filing filing = new Filing(setOf(instance), instance.arrival(), instance);
            filing.set.filings.add(filing);
            filed.put(instance, filing);
        }
    }

    private Alike setOf(Instance instance) {
        Workload workload = instance.workload();
        GainBounds.Footing footing = isBeyondReckoning(instance) ? null : bounds.footing(instance);
        Preferences liked = footing == null ? null : Preferences.of(pool, List.of(workload));
        int slot = instance.node().slot();
        if (footing == null || liked != null || !isOrdinary(instance)) {
            double preference = liked == null ? 0 : liked.ceiling() - liked.at(slot);
            return sets.computeIfAbsent(instance, key -> new Alike(key, workload, footing, false, preference));
        }
        List<Object> rules = Rules.key(pool, workload);
        boolean unrestricted = rules.isEmpty()
                && held.isEmpty()
                && pool.nodes().devices().isEmpty()
                && !pool.counts().anyNodeIsSuspect();
        Likeness likeness = new Likeness(
                workload.spec().demand(),
                rules,
                workload.stickiness(pool.policy()),
                pool.holds().isEmpty()
                        ? null
                        : new HoldStanding(workload.priority(), workload.charge(), workload.limitMs()),
                workload.demand().hasRoomOn(slot),
                footing);
        return sets.computeIfAbsent(likeness, key -> new Alike(key, workload, footing, unrestricted, 0));
    }

    /** Whether only a trial can tell what lifting it frees and what it then prefers, or it may even a spread. */
    private boolean isBeyondReckoning(Instance instance) {
        Workload workload = instance.workload();
        return instance.hasSurplus()
                || (workload.hasLinks()
                        && (Preferences.existFor(workload)
                                || Unit.of(workload) != null
                                || Iterables.any(workload.selectedBy(), Selector::hasFollowers)))
                || (workload.spec().spread() != null
                        && mayEven(instance, workload.spec().spread()));
    }

    private boolean mayEven(Instance instance, String by) {
        SpreadRule spread = new SpreadRule(pool, instance.workload(), by);
        int othersBeside = spread.instancesBeside(instance.node().slot()) - 1;
        return othersBeside > 0
                && Arrays.stream(oneNodeOfEachDomain.computeIfAbsent(by, key -> spread.oneActiveNodeOfEachDomain()))
                        .anyMatch(slot -> spread.instancesBeside(slot) < othersBeside);
    }

    /** Whether nothing but its demand, its standing rules and its node's figures bears on where it could go. */
    private boolean isOrdinary(Instance instance) {
        Workload workload = instance.workload();
        Node node = instance.node();
        return !workload.hasLinks()
                && workload.spec().spread() == null
                && !Rules.bindAlone(pool, workload)
                && instance.failures().nodes().isEmpty()
                && !instance.keepsEarlierRun()
                && (pool.holds().isEmpty() || workload.waitingCount() == 0)
                && pool.nodes().isActive(node.slot())
                && !held.get(node.slot())
                && node.reservations().isEmpty()
                && node.devices() == null
                && !node.state().suspicion().isSuspect()
                && Rules.standing(pool, workload).allow(node.slot());
    }
}
