package dev.berth.core.quota;

import com.google.common.math.LongMath;
import dev.berth.core.expression.Expression;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Variable;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.WorkloadSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** The use of groups, users and counters under one policy. It follows from the placements, and is built anew for a new policy. */
public final class Ledger {
    private final Policy policy;
    private final GroupTree tree;
    private final GroupKeys keys;
    private final @Nullable Expression quotaNodes;
    private final PoolSize size;
    /** With the nodes that are lost or in drain. */
    private final PoolSize fullSize;

    private final Map<String, Total> counted = new HashMap<>();
    private final Map<String, Total> hosted = new HashMap<>();
    private long sharedAtSize = -1;

    public Ledger(Policy policy, Expressions expressions) {
        this.policy = policy;
        this.tree = new GroupTree(policy);
        this.keys = new GroupKeys(policy, tree.divided(), expressions);
        this.size = new PoolSize(policy.plainDimension());
        this.fullSize = new PoolSize(policy.plainDimension());
        this.quotaNodes =
                policy.quotaNodes() == null ? null : expressions.compile(policy.quotaNodes(), Usage.NODE_CONDITION);
    }

    /** With its quotas up to date. */
    public GroupTree tree() {
        if (sharedAtSize != fullSize.version()) {
            tree.share(size, fullSize);
            sharedAtSize = fullSize.version();
        }
        return tree;
    }

    public GroupKeys keys() {
        return keys;
    }

    public Charge chargeFor(WorkloadSpec spec) {
        String user = Objects.requireNonNullElse(spec.user(), "");
        List<String> dimensions = tree.dimensions();
        return new Charge(
                tree.chargedFor(spec.group()).account(user, policy, size),
                spec.demand(),
                Portion.of(dimensions.size(), d -> (double) spec.demand().of(dimensions.get(d))),
                spec.preemptible(),
                spec.counters());
    }

    /** Adds instances, or takes them away. */
    public void book(Charge charge, int placed, int waiting) {
        charge.account().book(charge.demand(), placed, waiting);
        for (int d = 0; d < charge.portion().size(); d++) {
            long amount = charge.demand().of(tree.dimensions().get(d));
            charge.group().in(d).own.add(amount, placed, charge.preemptible());
            charge.group().in(d).waiting.add(amount, waiting);
            for (Group at = charge.group(); at != null; at = at.parent()) {
                at.in(d).subtree.add(amount, placed, charge.preemptible());
            }
        }
        for (Group at = charge.group(); at != null; at = at.parent()) {
            at.waitingInSubtree += waiting;
        }
        count(counted, charge, placed);
    }

    /** Adds copies that may be running on hosts, or takes them away. They hold their counters until they are confirmed stopped. */
    public void host(Charge charge, int copies) {
        count(hosted, charge, copies);
    }

    private static void count(Map<String, Total> totals, Charge charge, int times) {
        Map<String, Long> amounts = charge.counters().thousandths();
        if (!amounts.isEmpty()) {
            amounts.forEach((name, amount) ->
                    totals.computeIfAbsent(name, key -> new Total()).add(amount, times));
        }
    }

    /** The first counter that one more copy would take past its maximum, going by what may be running. */
    public @Nullable String counterHeldAgainst(Charge charge) {
        return firstPassed(charge, 1, hosted);
    }

    /** Adds a node's limits to the pool's size, or with a {@code sign} of -1 takes them away. */
    public void resize(NodeSpec node, boolean lost, ToLongBiFunction<NodeSpec, String> limit, int sign) {
        if (quotaNodes != null
                && !quotaNodes.evaluate(Variable.NODE, Subject.of(node)).holds()) {
            return;
        }
        // Smaller quotas would turn work on sound devices into borrowers.
        NodeSpec whole = node.summedWithBroken();
        for (String dimension : whole.capacity().dimensions()) {
            long amount = limit.applyAsLong(whole, dimension);
            fullSize.add(dimension, amount, sign);
            if (!lost && node.mode() != NodeMode.DRAIN) {
                size.add(dimension, amount, sign);
            }
        }
    }

    public double sizeOf(String dimension) {
        return size.of(dimension);
    }

    /** Null if nothing has been charged to it under this policy. */
    public @Nullable Account accountOf(UserKey user) {
        Group group = tree.withFoldedName(user.group());
        return group == null ? null : group.account(user.user());
    }

    public double counted(String counter) {
        Total total = counted.get(counter);
        return total == null ? 0 : total.value();
    }

    /** The first counter that so many more instances would take past its maximum. */
    public @Nullable String counterPassedBy(Charge charge, int instances) {
        return firstPassed(charge, instances, counted);
    }

    /** Whether one of its counters is past its maximum already. */
    public boolean isOverdrawn(Charge charge) {
        return counterPassedBy(charge, 0) != null;
    }

    private @Nullable String firstPassed(Charge charge, int instances, Map<String, Total> totals) {
        for (String counter : charge.counters().dimensions()) {
            long amount = charge.counters().of(counter);
            long left = policy.counters().of(counter) - LongMath.saturatedMultiply(amount, instances);
            Total total = totals.get(counter);
            if (amount > 0 && (total == null ? left < 0 : total.exceeds(left))) {
                return counter;
            }
        }
        return null;
    }

    public @Nullable Group capPassedBy(Group group, Portion demand, Caps caps) {
        return tree().hasGroups() ? group.capPassedBy(demand, caps) : null;
    }

    /** Whether one more instance stays within its group's own quota and every cap. Never so without groups. */
    public boolean withinOwnQuota(Charge charge) {
        return withinOwnQuota(charge.group(), charge.portion());
    }

    public boolean withinOwnQuota(Group group, Portion demand) {
        return tree().hasGroups() && group.own().fits(demand) && group.capPassedBy(demand, Caps.ALL) == null;
    }

    /** False if that holds neither of this demand nor of any larger one. */
    public boolean mayBeWithinOwnQuota(Group group, Portion least) {
        return tree().hasGroups() && group.own().mayFit(least) && group.capPassedBy(least, Caps.ALL) == null;
    }

    /** Those that its work is held to in every round that serves it. */
    public Caps capsOf(Group group) {
        return group.spec().autoregroup() ? Caps.LIMITS : Caps.ALL;
    }
}
