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
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The use of groups, users and counters under one policy. It follows from the placements, and is built anew for a new policy. */
public final class Ledger {
    private final Policy policy;
    private final GroupTree tree;
    private final GroupKeys keys;
    private final @Nullable Expression quotaNodes;
    private final Total size = new Total();
    private final Map<String, Total> counted = new HashMap<>();
    private final Map<String, Total> hosted = new HashMap<>();
    private boolean quotasStale = true;

    public Ledger(Policy policy, Expressions expressions) {
        this.policy = policy;
        this.tree = new GroupTree(policy);
        this.keys = new GroupKeys(policy, expressions);
        this.quotaNodes =
                policy.quotaNodes() == null ? null : expressions.compile(policy.quotaNodes(), Usage.NODE_CONDITION);
    }

    /** With its quotas up to date. */
    public GroupTree tree() {
        if (quotasStale) {
            tree.share(size.value());
            quotasStale = false;
        }
        return tree;
    }

    public GroupKeys keys() {
        return keys;
    }

    public Charge chargeFor(WorkloadSpec spec) {
        String user = Objects.requireNonNullElse(spec.user(), "");
        Account account =
                tree.chargedFor(spec.group()).account(user, policy.userFactors().getOrDefault(user, 1.0));
        return new Charge(account, spec.demand().of(policy.quotaDimension()), spec.counters());
    }

    /** Adds instances, or takes them away. */
    public void book(Charge charge, int placed, int waiting) {
        charge.account().use.add(charge.amount(), placed);
        charge.account().waiting.add(charge.amount(), waiting);
        charge.group().ownUse.add(charge.amount(), placed);
        charge.group().waiting.add(charge.amount(), waiting);
        for (Group at = charge.group(); at != null; at = at.parent()) {
            at.subtreeUse.add(charge.amount(), placed);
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

    /** Adds a node's limit to the pool's size, or with a {@code sign} of -1 takes it away. */
    public void resize(NodeSpec node, long limit, int sign) {
        if (tree.hasGroups()
                && node.mode() != NodeMode.DRAIN
                && (quotaNodes == null
                        || quotaNodes.evaluate(Variable.NODE, Subject.of(node)).holds())) {
            size.add(limit, sign);
            quotasStale = true;
        }
    }

    public double useOf(UserKey user) {
        Group group = tree.withFoldedName(user.group());
        return group == null ? 0 : group.useOf(user.user());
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

    public @Nullable Group capPassedBy(Charge charge, int instances) {
        return capPassedBy(charge.group(), (double) charge.amount() * instances);
    }

    public @Nullable Group capPassedBy(Group group, double amount) {
        return tree().hasGroups() ? group.capPassedBy(amount) : null;
    }

    /** Whether one more instance stays within its group's own quota and every cap. Never so without groups. */
    public boolean withinOwnQuota(Charge charge) {
        return withinOwnQuota(charge.group(), charge.amount());
    }

    public boolean withinOwnQuota(Group group, long amount) {
        return tree().hasGroups() && group.fitsOwnQuota(amount) && group.capPassedBy((double) amount) == null;
    }

    /** Whether the last round serves it, past any cap. */
    public boolean regroups(Group group) {
        return tree.anyAutoregroup() && group.spec().autoregroup();
    }
}
