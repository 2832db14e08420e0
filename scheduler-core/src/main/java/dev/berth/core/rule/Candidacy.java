package dev.berth.core.rule;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.Round;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.quota.Caps;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Whether a waiting instance may start, and where. Everything that places one, or says why it waits, asks here. It holds
 * until the pool next changes.
 */
public final class Candidacy {
    private final Pool pool;
    private final Instance instance;
    private final Rules rules;
    private final @Nullable NodeRule hold;

    private Candidacy(Pool pool, Instance instance, boolean byChoice) {
        this.pool = pool;
        this.instance = instance;
        this.rules = Rules.of(pool, instance);
        this.hold = HoldRule.prepare(pool, instance, byChoice);
    }

    public static Candidacy of(Pool pool, Instance instance) {
        return new Candidacy(pool, instance, false);
    }

    /** One that is moved {@code byChoice} has not lost its place, and passes no hold for that. */
    public static Candidacy of(Pool pool, Instance instance, boolean byChoice) {
        return new Candidacy(pool, instance, byChoice);
    }

    /** Whether nothing but a node is missing. */
    public static boolean lacksOnlyNode(Pool pool, Instance instance) {
        return DependencyCount.mayStart(pool, instance.workload()) && quotaObstacle(pool, instance, 1) == null;
    }

    /** The counter or cap that so many more of its kind would pass, in every round. */
    public static @Nullable WaitReason quotaObstacle(Pool pool, Instance instance, int count) {
        if (pool.ledger().counterPassedBy(instance.workload().charge(), count) != null) {
            return WaitReason.COUNTER;
        }
        return cappedBy(pool, instance, count) == null ? null : WaitReason.QUOTA;
    }

    /** The nearest group whose cap so many more of its kind would pass. */
    public static @Nullable Group cappedBy(Pool pool, Instance instance, int count) {
        Charge charge = instance.workload().charge();
        return instance.capsWaived()
                ? null
                : pool.ledger()
                        .capPassedBy(
                                charge.group(),
                                charge.portion().times(count),
                                pool.ledger().capsOf(charge.group()));
    }

    /** Whether it may start in this round of the queue, caps aside. A null round is that of a pool without groups. */
    public static boolean isServedIn(@Nullable Round round, Pool pool, Instance instance) {
        Charge charge = instance.workload().charge();
        return (round != Round.OWN_QUOTA || charge.group().own().fits(charge.portion()))
                && pool.ledger().counterPassedBy(charge, 1) == null;
    }

    public static boolean isCappedIn(@Nullable Round round, Pool pool, Instance instance) {
        Charge charge = instance.workload().charge();
        return round != null
                && (round == Round.OWN_QUOTA || !instance.capsWaived())
                && pool.ledger().capPassedBy(charge.group(), charge.portion(), Caps.in(round)) != null;
    }

    /** Whether a later round holds it to fewer caps than this one. */
    public static boolean isFreerAfter(@Nullable Round round, Instance instance) {
        return instance.capsWaived()
                || (round != Round.AUTOREGROUP
                        && instance.workload().charge().group().spec().autoregroup());
    }

    /** Whether the node is active and the hard rules allow it, whatever its room or a hold says. */
    public boolean isAllowedOn(int slot) {
        return pool.nodes().isActive(slot) && rules.allow(slot);
    }

    public boolean fitsOn(int slot) {
        return instance.workload().demand().hasRoomOn(slot) && isAllowedOn(slot) && !isHeld(slot);
    }

    /** Whether it would fit once enough had left the node, those that it must be apart from too. */
    public boolean fitsOnceVacated(int slot) {
        return pool.nodes().isActive(slot)
                && instance.workload().demand().couldEverFit(slot)
                && rules.allowBut(ApartRule.class, slot)
                && !isHeld(slot);
    }

    private boolean isHeld(int slot) {
        return hold != null && !hold.allows(slot);
    }

    /** The few nodes that include all that it is allowed on, if its rules name them. */
    public @Nullable Collection<Node> shortlist() {
        return rules.shortlist();
    }

    /** The shortlist, or else every node. */
    public Collection<Node> nodesToTry() {
        return Objects.requireNonNullElse(shortlist(), pool.nodes().inNameOrder());
    }

    /** All that {@link #fitsOn} asks, in the order in which an explanation blames them. A move is {@code leaving} a node. */
    public List<NodeRule> filters(@Nullable Node leaving) {
        List<NodeRule> all = new ArrayList<>();
        all.add(new ModeRule(pool.nodes()));
        all.addAll(rules.list());
        if (leaving != null) {
            all.add(new LeavingRule(leaving));
        }
        all.add(new RoomRule(instance.workload().demand()));
        if (hold != null) {
            all.add(hold);
        }
        return all;
    }

    /** Null if it fits there. */
    public @Nullable Rejection rejectionBy(Node node) {
        return filters(null).stream()
                .filter(rule -> !rule.allows(node.slot()))
                .findFirst()
                .map(rule -> rule.reject(node.slot()))
                .orElse(null);
    }

    /** The first reason to wait that applies. Null if there is none, and it has had no turn: the pool is paused, say. */
    public @Nullable WaitReason waitReason() {
        Workload workload = instance.workload();
        if (!DependencyCount.mayStart(pool, workload)) {
            return workload.state().deferred() ? WaitReason.NOT_BEFORE : WaitReason.DEPENDENCY;
        }
        if (!Iterables.any(nodesToTry(), node -> isAllowedUnlessReserved(node.slot()))) {
            return WaitReason.NO_NODE;
        }
        WaitReason quota = quotaObstacle(pool, instance, 1);
        if (quota != null) {
            return quota;
        }
        NodeList roomy = new NodeList();
        roomy.fillWithRoomFor(workload.demand(), pool.nodes(), shortlist());
        rules.list().forEach(roomy::keep);
        if (roomy.stream().allMatch(this::isHeld)) {
            return roomy.size() > 0 ? WaitReason.HELD : waitsForWindow() ? WaitReason.RESERVED : WaitReason.NO_ROOM;
        }
        return workload.spec().gang()
                ? (lacksOnlyReservedRoom() ? WaitReason.RESERVED : WaitReason.GANG)
                : workload.isFrozen() || pool.policy().paused() || pool.isDeciding() ? null : WaitReason.FAULT;
    }

    private boolean isAllowedUnlessReserved(int slot) {
        return pool.nodes().isActive(slot) && rules.allowBut(ReservationRule.class, slot);
    }

    /** Of a gang: whether there is room for it all, but only with that on reserved nodes. */
    private boolean lacksOnlyReservedRoom() {
        return !pool.reservations().isEmpty()
                && seats(this::isAllowedOn) < instance.workload().together()
                && seats(this::isAllowedUnlessReserved) >= instance.workload().together();
    }

    private long seats(IntPredicate allowed) {
        return nodesToTry().stream()
                .mapToInt(Node::slot)
                .filter(allowed)
                .mapToLong(slot -> instance.workload().demand().timesOn(slot, false))
                .sum();
    }

    /** Of one that has room on no allowed node: whether a reserved node has room, or only reserved ones are large enough. */
    private boolean waitsForWindow() {
        if (pool.reservations().isEmpty()) {
            return false;
        }
        Demand demand = instance.workload().demand();
        int[] large = nodesToTry().stream()
                .mapToInt(Node::slot)
                .filter(slot -> demand.couldEverFit(slot) && isAllowedUnlessReserved(slot))
                .toArray();
        return large.length > 0
                && (Arrays.stream(large).anyMatch(demand::hasRoomOn)
                        || Arrays.stream(large).noneMatch(this::isAllowedOn));
    }

    /** The waiting instance that speaks for the workload. On a node that {@code with} or {@code apart} rules out, {@code all} wants none. */
    public static @Nullable Instance firstWaiting(Pool pool, Workload workload) {
        if (workload.waitingCount() == 0) {
            return null;
        }
        if (!(workload.spec().instances() instanceof InstanceCount.All)
                || !workload.hasLinks()
                || !DependencyCount.mayStart(pool, workload)) {
            return workload.waiting().iterator().next();
        }
        Rules rules = Rules.standing(pool, workload)
                .and(WithRule.prepare(pool, workload))
                .and(ApartRule.prepare(pool, workload))
                .and(RoleApartRule.prepare(pool, workload));
        return Iterables.tryFind(workload.waiting(), instance -> {
                    Node home = pool.nodes().named(instance.home());
                    return home != null && rules.allow(home.slot());
                })
                .orNull();
    }
}
