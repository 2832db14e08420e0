package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.fact.Reason;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A group takes back what another has borrowed. Both are judged by their branches where their paths part. Whatever would make
 * the newcomer a victim there also denies it the claim, so two branches cannot take turns.
 *
 * <p>The last resort is the exception: its victims hold nothing borrowed, and may reclaim in their turn. So it is open only to a
 * branch that borrows nothing, and those who could be its victims leave alone what such a branch placed within its quota.
 */
final class Reclaim implements Claim {
    private static final Comparator<Instance> PREEMPTIBLE_THEN_YOUNGEST = Comparator.comparing(
                    (Instance instance) -> !instance.workload().charge().preemptible())
            .thenComparingLong(instance -> -instance.startedSeq());

    private final Pool pool;
    private final GroupTree tree;
    private final Group group;
    private final Map<Group, Optional<VictimGroup>> victimGroups = new HashMap<>();
    private final Map<Branch, Set<Instance>> unsheltered = new HashMap<>();
    private final Map<Branch, Set<Instance>> latecomers = new HashMap<>();

    /** A gang is judged whole, or its last members would be borrowers, and it would be taken back whole. */
    private final Portion wanted;

    private final boolean preemptible;
    private final boolean lastResort;

    private Reclaim(Pool pool, Group group, Portion wanted, boolean preemptible, boolean lastResort) {
        this.preemptible = preemptible;
        this.lastResort = lastResort;
        this.pool = pool;
        this.tree = pool.ledger().tree();
        this.group = group;
        this.wanted = wanted;
    }

    /** Null if no branch on the newcomer's path has quota left for it. */
    static @Nullable Reclaim of(Pool pool, Instance newcomer) {
        if (!pool.ledger().tree().hasGroups()) {
            return null;
        }
        Workload workload = newcomer.workload();
        Charge charge = workload.charge();
        Reclaim claim = new Reclaim(
                pool,
                charge.group(),
                charge.portion().times(workload.spec().gang() ? workload.waitingCount() : 1),
                charge.preemptible(),
                false);
        for (Group fork = charge.group(); fork != null; fork = fork.parent()) {
            if (claim.isOwedTo(Branch.below(fork, charge.group()))) {
                return claim;
            }
        }
        return null;
    }

    private boolean isOwedTo(Branch own) {
        for (int d = 0; d < tree.divided(); d++) {
            if (isPromisedTo(own, d)) {
                return own.fits(wanted);
            }
        }
        return false;
    }

    private boolean isPromisedTo(Branch own, int dimension) {
        return own.counts(wanted, dimension) && own.isPromised(dimension);
    }

    @Override
    public Reason reason() {
        return Reason.RECLAIMED;
    }

    @Override
    public Comparator<Instance> order() {
        return lastResort
                ? Comparator.comparing((Instance victim) -> !requireNonNull(victimGroupOf(victim.workload()))
                                .covers(victim.workload()))
                        .thenComparing(PREEMPTIBLE_THEN_YOUNGEST)
                : PREEMPTIBLE_THEN_YOUNGEST;
    }

    /** Plain quotas promise nothing about other dimensions. */
    @Override
    public @Nullable Claim lastResort() {
        return !lastResort && tree.anyQuotaByDimension() && Iterables.any(tree.all(), this::owesAnyWork)
                ? new Reclaim(pool, group, wanted, preemptible, true)
                : null;
    }

    @Override
    public boolean isLastResort() {
        return lastResort;
    }

    @Override
    public boolean spares(Instance instance) {
        Group theirs = instance.workload().charge().group();
        VictimGroup victimGroup = couldBeLastResortOf(theirs) ? victimGroupOf(theirs) : null;
        return victimGroup != null
                && !latecomers
                        .computeIfAbsent(victimGroup.branch(), branch -> placedPastQuota(victimGroup))
                        .contains(instance);
    }

    @Override
    public boolean sparesAny() {
        return Iterables.any(tree.all(), other -> couldBeLastResortOf(other) && victimGroupOf(other) != null);
    }

    private boolean couldBeLastResortOf(Group theirs) {
        return preemptible
                && tree.anyQuotaByDimension()
                && Branch.below(group.commonAncestor(theirs), group).isOverWhatItNames();
    }

    /** Those that are past the quota even without all that was placed after them, with their gangs. */
    private Set<Instance> placedPastQuota(VictimGroup victimGroup) {
        Branch branch = victimGroup.branch();
        List<Instance> latestFirst = pool.workloads().stream()
                .filter(workload -> branch.contains(workload.charge().group()))
                .flatMap(workload -> Streams.stream(workload.placed()))
                .sorted(Comparator.comparingLong(
                        instance -> -instance.state().seat().sinceSeq()))
                .toList();
        Set<Instance> past = new HashSet<>();
        Portion later = wanted.times(0);
        for (Instance instance : latestFirst) {
            if (!past.contains(instance) && without(victimGroup, later).covers(instance.workload())) {
                past.addAll(VictimSearch.goingWith(instance));
            }
            later = later.plus(instance.workload().charge().portion());
        }
        return past;
    }

    private boolean owesAnyWork(Group theirs) {
        VictimGroup victimGroup = victimGroupOf(theirs);
        return victimGroup != null
                && victimGroup.branch().isOverWhatItNames()
                && !Branch.below(group.commonAncestor(theirs), group).isOverWhatItNames();
    }

    @Override
    public @Nullable VictimGroup victimGroupOf(Workload workload) {
        VictimGroup victimGroup = victimGroupOf(workload.charge().group());
        return victimGroup != null
                        && (victimGroup.covers(workload)
                                || (lastResort
                                        && workload.charge().preemptible()
                                        && owesAnyWork(workload.charge().group())))
                ? victimGroup
                : null;
    }

    @Override
    public @Nullable VictimGroup victimGroupOf(Group theirs) {
        return theirs == group
                ? null
                : victimGroups.computeIfAbsent(theirs, this::borrowingBranch).orElse(null);
    }

    private Optional<VictimGroup> borrowingBranch(Group victim) {
        Group fork = group.commonAncestor(victim);
        Branch own = Branch.below(fork, group);
        Branch theirs = Branch.below(fork, victim);
        if (!isOwedTo(own)) {
            return Optional.empty();
        }
        // What a branch uses of a dimension that its quota leaves out is owed only to one that was promised some.
        return Optional.of(victimGroup(
                        theirs, d -> !theirs.group().isOpen(d) || isPromisedTo(own, d) ? theirs.borrowed(d) : 0))
                .filter(it -> it.over() > 0);
    }

    private VictimGroup victimGroup(Branch branch, IntToDoubleFunction amount) {
        Portion borrowed = Portion.of(wanted.size(), amount);
        double over = 0;
        for (int d = 0; d < tree.divided(); d++) {
            over = Math.max(over, tree.weigh(d, borrowed.in(d)));
        }
        return new VictimGroup(branch, borrowed, over);
    }

    /** Plain quotas promise nothing about other dimensions, and keep to the youngest. */
    @Override
    public boolean triesLaterVictims() {
        return tree.anyQuotaByDimension();
    }

    @Override
    public VictimGroup without(VictimGroup victimGroup, Portion taken) {
        Branch branch = victimGroup.branch();
        Portion borrowed = requireNonNull(victimGroup.borrowed());
        return victimGroup(
                branch, d -> borrowed.has(d) && !branch.fits(d, -taken.in(d)) ? borrowed.in(d) - taken.in(d) : 0);
    }

    @Override
    public boolean overridesShelterOf(Instance instance) {
        VictimGroup victimGroup = victimGroupOf(instance.workload());
        return victimGroup != null
                && instance.workload().state().quarantine() == Quarantine.NONE
                && unsheltered
                        .computeIfAbsent(
                                victimGroup.branch(),
                                branch -> Shelter.beyondQuota(pool, branch, victimGroup.dimensions()))
                        .contains(instance);
    }

    @Override
    public boolean overridesAnyShelter() {
        return Iterables.any(tree.all(), other -> {
            VictimGroup victimGroup = victimGroupOf(other);
            return victimGroup != null && Shelter.isExceeded(victimGroup.branch(), victimGroup.dimensions());
        });
    }
}
