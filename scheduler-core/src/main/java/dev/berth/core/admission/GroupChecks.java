package dev.berth.core.admission;

import com.google.common.collect.Iterables;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Field;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Policy;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupKeys;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The values of a policy's groups, users and counters. */
public final class GroupChecks {
    private static final Field POLICY = Field.POLICY;
    private static final int GROUPS_NAMED = 20;

    private GroupChecks() {}

    static void check(Policy policy, Expressions expressions) {
        POLICY.name("quotaDimension", policy.quotaDimension());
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
        policy.groups().forEach(group -> check(group, declared));
        POLICY.unique("group", policy.groups().stream().map(group -> GroupTree.fold(group.name())));
    }

    private static void check(GroupSpec spec, Set<String> declared) {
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
        if (spec.quota() != null) {
            group.amounts("quota", Map.of("the quota dimension", spec.quota()));
        }
        group.number("share", spec.share());
        group.require(spec.share() == null || spec.share() >= 0, "share cannot be negative");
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
