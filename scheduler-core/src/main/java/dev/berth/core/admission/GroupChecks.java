package dev.berth.core.admission;

import com.google.common.collect.Iterables;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Allowance;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Field;
import dev.berth.core.model.Figures;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupKeys;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of a policy's groups, users and counters. */
public final class GroupChecks {
    private static final Field POLICY = Field.POLICY;
    private static final int GROUPS_NAMED = 20;

    private GroupChecks() {}

    static void check(Policy policy, Expressions expressions) {
        POLICY.name("quotaDimension", policy.plainDimension());
        ExpressionChecks.check(POLICY, "quotaNodes", policy.quotaNodes(), Usage.NODE_CONDITION, expressions);
        POLICY.text("groupOrder", Objects.requireNonNullElse(policy.groupOrder(), ""), Limits.EXPRESSION_LENGTH);
        POLICY.duration("halfLife", policy.halfLife(), 1);
        POLICY.atMost("counters", policy.counters().dimensions().size(), Limits.POLICY_ENTRIES);
        POLICY.amounts("counters", policy.counters().thousandths());
        POLICY.atMost("userFactors", policy.userFactors().size(), Limits.POLICY_ENTRIES);
        policy.userFactors().forEach((user, factor) -> {
            POLICY.name("userFactors", user);
            POLICY.number("the factor of " + user, factor);
            POLICY.require(factor > 0, "the factor of " + user + " must be above 0");
        });
        POLICY.atMost("groups", policy.groups().size(), Limits.POLICY_ENTRIES);
        Set<String> declared = policy.groups().stream()
                .map(group -> GroupTree.fold(group.name()))
                .collect(Collectors.toSet());
        policy.groups().forEach(group -> check(group, declared, policy.plainDimension()));
        POLICY.atMost(
                "dimensions in quotas and limits",
                allowances(policy)
                        .flatMap(it -> it.amounts(policy.plainDimension()).dimensions().stream())
                        .distinct()
                        .count(),
                Limits.DIMENSIONS);
        POLICY.unique("group", policy.groups().stream().map(group -> GroupTree.fold(group.name())));
    }

    private static void check(GroupSpec spec, Set<String> declared, String plainDimension) {
        Field group = Field.named("group", spec.name());
        List<String> levels = List.of(spec.name().split("\\.", -1));
        group.require(!levels.contains(""), "a dotted path has no empty part");
        group.require(
                !GroupTree.fold(levels.get(0)).equals(GroupSpec.ROOT),
                GroupSpec.ROOT + " is the root, and is not declared");
        group.atMost("levels", levels.size(), Limits.GROUP_LEVELS);
        String parent = GroupTree.parentPath(spec.name());
        group.require(
                parent == null || declared.contains(GroupTree.fold(parent)),
                "its parent " + parent + " is not declared");
        group.require(
                spec.quota() == null || spec.share() == null, "it has both a quota and a share, and may have one");
        Amounts quota = checked(group, "quota", spec.quota(), plainDimension);
        checked(group, "limit", spec.limit(), plainDimension)
                .thousandths()
                .forEach((dimension, limit) -> group.require(
                        limit >= quota.of(dimension),
                        "its limit of " + Figures.amount(limit) + " " + dimension + " is below its quota of "
                                + Figures.amount(quota.of(dimension))
                                + "; a limit counts all that the group uses, borrowed or not"));
        group.number("share", spec.share());
        group.require(spec.share() == null || spec.share() >= 0, "share cannot be negative");
    }

    private static Amounts checked(Field group, String key, @Nullable Allowance allowance, String plainDimension) {
        if (allowance == null) {
            return Amounts.NONE;
        }
        Amounts amounts = allowance.amounts(plainDimension);
        group.require(!amounts.dimensions().isEmpty(), key + " names no dimension");
        group.amounts(key, amounts.thousandths());
        return amounts;
    }

    /** Of a policy that has just been given its groups. */
    static List<String> doubts(Pool pool) {
        GroupTree tree = pool.ledger().tree();
        List<String> idle = tree.all().stream()
                .filter(group -> group.spec().limit() != null
                        && group.isCapped()
                        && group.spec().quota() != null
                        && !Iterables.any(tree.all(), other -> other.spec().autoregroup() && group.contains(other)))
                .filter(group -> IntStream.range(0, tree.divided())
                        .anyMatch(d -> !group.isOpen(d) && Double.isFinite(group.limit(d))))
                .map(Group::name)
                .toList();
        return idle.isEmpty()
                ? List.of()
                : List.of("policy: without acceptSurplus, " + Figures.some(idle)
                        + " may not borrow, and so stops at its quota whatever its limit");
    }

    /** A misspelt dimension would leave the real one without a cap. Asked last, as the same step may bring the nodes. */
    public static void warnOfUnknownDimensions(Pool pool, @Nullable PolicyChange change) {
        Collection<Node> nodes = pool.nodes().inNameOrder();
        if (change == null || !change.keys().contains(PolicyChange.Key.GROUPS) || nodes.isEmpty()) {
            return;
        }
        List<String> unknown = allowances(pool.policy())
                .filter(Allowance.ByDimension.class::isInstance)
                .flatMap(it -> it.amounts(pool.policy().plainDimension()).dimensions().stream())
                .distinct()
                .filter(dimension -> nodes.stream()
                        .noneMatch(node -> node.spec().capacity().dimensions().contains(dimension)))
                .toList();
        if (!unknown.isEmpty()) {
            pool.record(new PoolFact.Warned(
                    "policy: a quota or limit names " + Figures.some(unknown) + ", which no node has"));
        }
    }

    private static Stream<Allowance> allowances(Policy policy) {
        return policy.groups().stream()
                .flatMap(group -> Stream.concat(Stream.ofNullable(group.quota()), Stream.ofNullable(group.limit())));
    }

    /** A {@code groupOrder} that fails refuses nothing, since it may fail only later, so each step says so for as long as it does. */
    public static void warnOfFailingKeys(Pool pool) {
        if (pool.policy().groupOrder() == null) {
            return;
        }
        GroupKeys keys = pool.ledger().keys();
        List<Group> failing = pool.ledger().tree().all().stream()
                .filter(group -> keys.failure(group) != null)
                .toList();
        for (Group group : Iterables.limit(failing, GROUPS_NAMED)) {
            pool.record(new PoolFact.Warned("groupOrder " + pool.policy().groupOrder() + " gives no number for group "
                    + group.name() + ", which goes last: " + keys.failure(group)));
        }
        if (failing.size() > GROUPS_NAMED) {
            pool.record(new PoolFact.Warned(
                    "groupOrder gives no number for " + (failing.size() - GROUPS_NAMED) + " more groups"));
        }
    }
}
