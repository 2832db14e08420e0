package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.eviction.Borrowers;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.eviction.VictimIndex;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.model.Policy;
import dev.berth.core.move.Repack;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.quota.Group;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes room for an instance by repacking, reclaiming or preempting, in that order, and remembers where that failed. */
final class RoomMaker {
    private record Attempt(Object subject, @Nullable Round round) {}

    private record Rank(Group group, int priority) {}

    private final Pool pool;
    private final Chooser chooser;
    private final RoomFinder rooms;
    private final Repack repack;
    private final VictimIndex victims;
    private final Map<Workload, Rank> preemptible = new HashMap<>();
    private final SortedMultiset<Integer> preemptiblePriorities = TreeMultiset.create();
    private final Map<Group, SortedMultiset<Integer>> prioritiesByGroup = new HashMap<>();
    private Set<Attempt> failed = new HashSet<>();
    private Map<Line, Frontier> preemptionFrontiers = new LinkedHashMap<>();
    private int lowestPriority = Integer.MAX_VALUE;
    /** Whether some failure might be lifted by a mere placement, which as a rule lifts none. */
    private boolean fragile;

    private long era = 1;

    RoomMaker(Pool pool, Chooser chooser, RoomFinder rooms) {
        this.rooms = rooms;
        this.pool = pool;
        this.chooser = chooser;
        this.repack = new Repack(pool, chooser);
        this.victims = new VictimIndex(pool);
    }

    /** Whether there may now be victims for lines that had none. */
    boolean notice(Changes changes) {
        victims.notice(changes);
        Policy policy = pool.policy();
        boolean sharesMatter =
                !policy.groups().isEmpty() && (policy.reclaim() || !pool.holds().isEmpty());
        // What fits beside a holder turns on when the jobs on its node end.
        boolean heldNodeChanged = !pool.holds().isEmpty()
                && changes.booked()
                        .any(node -> !node.isGone() && pool.holds().slots().get(node.slot()));
        // A gang is one attempt, and any of its members may have ceased to be restrained.
        boolean gangChanged = !failed.isEmpty()
                && changes.instances()
                        .any(it -> it.isWaiting() && it.workload().spec().gang());
        if (changes.loosens() || gangChanged || heldNodeChanged || ((fragile || sharesMatter) && changes.anyShift())) {
            era++;
            failed = failed.isEmpty() ? failed : new HashSet<>();
            fragile = false;
        }
        if (!policy.preemption()) {
            return false;
        }
        if (changes.rechecksInstances()
                || (!changes.freed().isEmpty() && changes.neighbours().any())
                || changes.hold()) {
            preemptionFrontiers = new LinkedHashMap<>();
        } else if (!changes.freed().isEmpty()) {
            preemptionFrontiers.keySet().removeIf(Line::isEmpty);
            preemptionFrontiers.values().forEach(frontier -> changes.freed().forEach(frontier::reconsider));
        }
        changes.workloads().forEach(this::refile);
        int before = lowestPriority;
        lowestPriority = preemptiblePriorities.isEmpty()
                ? Integer.MAX_VALUE
                : preemptiblePriorities.elementSet().first();

        return lowestPriority < before;
    }

    /** Grows whenever something that could not start may have become able to. */
    long era() {
        return era;
    }

    private void refile(Workload workload) {
        Rank now = workload.placedCount() > 0 && workload.isPreemptible()
                ? new Rank(workload.charge().group(), workload.priority())
                : null;
        Rank filed = now == null ? preemptible.remove(workload) : preemptible.put(workload, now);
        if (Objects.equals(filed, now)) {
            return;
        }
        if (now != null && count(now, 1) == 1) {
            era++;
        }
        if (filed != null) {
            count(filed, -1);
        }
    }

    /** Gives how many workloads then have the rank. */
    @CanIgnoreReturnValue
    private int count(Rank rank, int sign) {
        SortedMultiset<Integer> own = prioritiesByGroup.computeIfAbsent(rank.group, group -> TreeMultiset.create());
        preemptiblePriorities.setCount(rank.priority, preemptiblePriorities.count(rank.priority) + sign);
        return own.setCount(rank.priority, own.count(rank.priority) + sign) + sign;
    }

    /** False if it surely cannot help an instance of this priority. */
    boolean mayHelp(int priority) {
        Policy policy = pool.policy();
        return policy.repack() || (policy.reclaim() && !policy.groups().isEmpty()) || priority > lowestPriority;
    }

    /** False if it surely cannot help any instance of the group that is this large, and has at most this priority. */
    boolean mayHelp(Group group, int priority, Stretch.Size size) {
        if (pool.policy().repack()) {
            return true;
        }
        Borrowers borrowers = Borrowers.from(pool, group, size.portion());
        if (borrowers.anyFirm()
                || (!borrowers.groups().isEmpty()
                        && rooms.mayHaveOnceEvicted(size.demand(), borrowers.groups(), Integer.MAX_VALUE))) {
            return true;
        }
        SortedMultiset<Integer> own = prioritiesByGroup.get(group);
        Integer below = own == null ? null : own.elementSet().lower(priority);
        return below != null && rooms.mayHaveOnceEvicted(size.demand(), Set.of(group), below);
    }

    /** The facts that the attempt would record if it succeeds. A failure is not tried again until something could lift it. */
    @Nullable
    List<Event> rehearse(Object subject, @Nullable Round round, BooleanSupplier attempt) {
        Attempt key = new Attempt(subject, round);
        if (failed.contains(key)) {
            return null;
        }
        try (Trial trial = pool.trial()) {
            if (attempt.getAsBoolean()) {
                return trial.events();
            }
        }
        failed.add(key);
        return null;
    }

    @Nullable
    List<Event> plan(Line line, @Nullable Round round) {
        return mayHelp(line.key.priority()) ? rehearse(line, round, () -> startFirstOf(line, round)) : null;
    }

    /** The one that settles a {@code within} makes room where the others could follow, if there is such a place. */
    private boolean startFirstOf(Line line, @Nullable Round round) {
        Instance first = line.first();
        return (first.workload().waitingCount() > 1
                        && WithinRule.isOpen(pool, first.workload())
                        && Iterables.any(DomainsToClear.of(pool, first), nodes -> start(first, round, line, nodes)))
                || start(first, round, line, null);
    }

    /** For one instance of a gang, whose attempt a placement elsewhere can turn either way. */
    boolean startInGang(Instance instance, @Nullable Round round, @Nullable Collection<Node> among) {
        fragile |= mayHelp(instance.priority());
        return mayHelp(instance.priority()) && start(instance, round, null, among);
    }

    private boolean start(
            Instance instance, @Nullable Round round, @Nullable Line line, @Nullable Collection<Node> among) {
        if (!instance.mayDisplaceOthers()) {
            return false;
        }
        Policy policy = pool.policy();
        boolean capped = Candidacy.isCappedIn(round, pool, instance);
        if (capped && Candidacy.isFreerAfter(round, instance)) {
            // A later round starts it past the cap, at nobody's cost.
            return false;
        }
        if (policy.repack() && !capped) {
            Repack.Outcome outcome = repack.start(instance, round, among);
            fragile |= outcome == Repack.Outcome.GAVE_UP;
            if (outcome == Repack.Outcome.STARTED) {
                return true;
            }
        }
        Eviction reclaim = Eviction.of(pool, instance, Reason.RECLAIMED, round);
        if (reclaim != null && Reseating.evict(pool, chooser, reclaim.using(victims), among, round)) {
            return true;
        }
        Eviction lastResort = reclaim == null ? null : reclaim.lastResort();
        if (lastResort != null && Reseating.evict(pool, chooser, lastResort, among, round)) {
            return true;
        }
        return instance.priority() > lowestPriority && preempt(instance, round, capped, line, among);
    }

    private boolean preempt(
            Instance instance,
            @Nullable Round round,
            boolean capped,
            @Nullable Line line,
            @Nullable Collection<Node> among) {
        Eviction eviction = requireNonNull(Eviction.of(pool, instance, Reason.PREEMPTED, round))
                .using(victims);
        if (line == null
                || capped
                || pool.policy().reclaim()
                || instance.workload().hasLinks()
                || instance.workload().spec().within() != null) {
            return Reseating.evict(pool, chooser, eviction, among, round);
        }
        // Here a node's answer depends on that node alone, so only those that changed are asked again.
        Frontier frontier = preemptionFrontiers.computeIfAbsent(line, key -> new Frontier(pool.nodes()));
        boolean started = Reseating.evict(
                pool, chooser, eviction, frontier.remainingOrHeld(pool.holds().slots()), round);
        if (!started) {
            frontier.exhaust();
        }
        return started;
    }
}
