package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.model.Allowance;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Field;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.Words;
import dev.berth.schemas.avro.Group;
import dev.berth.schemas.avro.IfNodeLost;
import dev.berth.schemas.avro.PolicyKey;
import dev.berth.schemas.avro.Weigher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Policies. A whole one travels as a change that names every key. */
final class PolicyWire {
    private PolicyWire() {}

    static dev.berth.schemas.avro.Policy toAvro(Policy policy) {
        Set<PolicyChange.Key> keys = EnumSet.allOf(PolicyChange.Key.class);
        if (policy.ifNodeLost() == null) {
            // A reader with the first release's schemas would not know the symbol that unsets it.
            keys.remove(PolicyChange.Key.IF_NODE_LOST);
        }
        // Nor would it expect a policy without a quotaDimension.
        var avro = toAvro(new PolicyChange(
                keys, policy.toBuilder().quotaDimension(policy.plainDimension()).build()));
        avro.setCpuWasSet(Policy.CPU.equals(policy.quotaDimension()));
        return avro;
    }

    /** The first release stored cpu whether or not it was set, and that is read as not set. */
    static Policy policy(dev.berth.schemas.avro.Policy avro) {
        Policy policy = change(avro).values();
        return Policy.CPU.equals(policy.quotaDimension()) && !avro.getCpuWasSet()
                ? policy.toBuilder().quotaDimension(null).build()
                : policy;
    }

    static dev.berth.schemas.avro.Policy toAvro(PolicyChange change) {
        Policy values = change.values();
        Set<PolicyChange.Key> keys = change.keys();
        List<PolicyKey> unset = new ArrayList<>();
        BiFunction<PolicyChange.Key, Boolean, Boolean> given = (key, hasValue) -> {
            if (keys.contains(key) && !hasValue) {
                unset.add(symbol(key, PolicyKey.class));
            }
            return keys.contains(key);
        };
        return new dev.berth.schemas.avro.Policy(
                keys.contains(PolicyChange.Key.STRATEGY)
                        ? symbol(values.strategy(), dev.berth.schemas.avro.Strategy.class)
                        : null,
                given.apply(PolicyChange.Key.WEIGHERS, values.weighers() != null)
                        ? ifPresent(values.weighers(), weighers -> each(weighers, PolicyWire::weigherToAvro))
                        : null,
                keys.contains(PolicyChange.Key.STICKINESS) ? values.stickiness() : null,
                keys.contains(PolicyChange.Key.PREEMPTION) ? values.preemption() : null,
                keys.contains(PolicyChange.Key.REPACK) ? values.repack() : null,
                keys.contains(PolicyChange.Key.RECLAIM) ? values.reclaim() : null,
                keys.contains(PolicyChange.Key.PAUSED) ? values.paused() : null,
                keys.contains(PolicyChange.Key.OVERCOMMIT) ? values.overcommit().thousandths() : null,
                keys.contains(PolicyChange.Key.HOLD_AFTER) ? values.holdAfter().toMillis() : null,
                keys.contains(PolicyChange.Key.ACK_TIMEOUT)
                        ? values.ackTimeout().toMillis()
                        : null,
                keys.contains(PolicyChange.Key.MAX_LOST_SHARE) ? values.maxLostShare() : null,
                given.apply(PolicyChange.Key.QUOTA_DIMENSION, values.quotaDimension() != null)
                        ? values.quotaDimension()
                        : null,
                given.apply(PolicyChange.Key.QUOTA_NODES, values.quotaNodes() != null) ? values.quotaNodes() : null,
                keys.contains(PolicyChange.Key.GROUPS) ? each(values.groups(), PolicyWire::groupToAvro) : null,
                given.apply(PolicyChange.Key.GROUP_ORDER, values.groupOrder() != null) ? values.groupOrder() : null,
                keys.contains(PolicyChange.Key.OVERSUBSCRIBE) ? values.oversubscribe() : null,
                keys.contains(PolicyChange.Key.HALF_LIFE) ? values.halfLife().toMillis() : null,
                keys.contains(PolicyChange.Key.USER_FACTORS) ? values.userFactors() : null,
                keys.contains(PolicyChange.Key.COUNTERS) ? values.counters().thousandths() : null,
                unset,
                given.apply(PolicyChange.Key.IF_NODE_LOST, values.ifNodeLost() != null)
                        ? ifPresent(values.ifNodeLost(), it -> symbol(it, IfNodeLost.class))
                        : null,
                false);
    }

    static PolicyChange change(dev.berth.schemas.avro.Policy avro) {
        Policy.Builder values = Policy.builder();
        Set<PolicyChange.Key> keys = EnumSet.noneOf(PolicyChange.Key.class);
        take(
                keys,
                PolicyChange.Key.STRATEGY,
                avro.getStrategy(),
                value -> values.strategy(symbol(value, Strategy.class)));
        take(
                keys,
                PolicyChange.Key.WEIGHERS,
                avro.getWeighers(),
                value -> values.weighers(each(value, PolicyWire::weigher)));
        take(keys, PolicyChange.Key.STICKINESS, avro.getStickiness(), values::stickiness);
        take(keys, PolicyChange.Key.PREEMPTION, avro.getPreemption(), values::preemption);
        take(keys, PolicyChange.Key.REPACK, avro.getRepack(), values::repack);
        take(keys, PolicyChange.Key.RECLAIM, avro.getReclaim(), values::reclaim);
        take(keys, PolicyChange.Key.PAUSED, avro.getPaused(), values::paused);
        take(keys, PolicyChange.Key.OVERCOMMIT, avro.getOvercommit(), value -> values.overcommit(new Amounts(value)));
        take(
                keys,
                PolicyChange.Key.HOLD_AFTER,
                avro.getHoldAfterMs(),
                value -> values.holdAfter(Duration.ofMillis(value)));
        take(
                keys,
                PolicyChange.Key.ACK_TIMEOUT,
                avro.getAckTimeoutMs(),
                value -> values.ackTimeout(Duration.ofMillis(value)));
        take(keys, PolicyChange.Key.MAX_LOST_SHARE, avro.getMaxLostShare(), values::maxLostShare);
        take(keys, PolicyChange.Key.QUOTA_DIMENSION, avro.getQuotaDimension(), values::quotaDimension);
        take(keys, PolicyChange.Key.QUOTA_NODES, avro.getQuotaNodes(), values::quotaNodes);
        take(keys, PolicyChange.Key.GROUPS, avro.getGroups(), value -> values.groups(each(value, PolicyWire::group)));
        take(keys, PolicyChange.Key.GROUP_ORDER, avro.getGroupOrder(), values::groupOrder);
        take(keys, PolicyChange.Key.OVERSUBSCRIBE, avro.getOversubscribe(), values::oversubscribe);
        take(
                keys,
                PolicyChange.Key.HALF_LIFE,
                avro.getHalfLifeMs(),
                value -> values.halfLife(Duration.ofMillis(value)));
        take(keys, PolicyChange.Key.USER_FACTORS, avro.getUserFactors(), values::userFactors);
        take(keys, PolicyChange.Key.COUNTERS, avro.getCounters(), value -> values.counters(new Amounts(value)));
        take(
                keys,
                PolicyChange.Key.IF_NODE_LOST,
                avro.getIfNodeLost(),
                value -> values.ifNodeLost(WorkloadWire.ifNodeLost(value)));
        for (PolicyKey unset : new TreeSet<>(avro.getUnset())) {
            if (!keys.add(symbol(unset, PolicyChange.Key.class))) {
                throw new RefusedException("policy: " + Words.key(unset) + " is both given and unset");
            }
        }
        return new PolicyChange(keys, values.build());
    }

    private static <T> void take(
            Set<PolicyChange.Key> keys, PolicyChange.Key key, @Nullable T value, Consumer<T> setter) {
        if (value != null) {
            keys.add(key);
            setter.accept(value);
        }
    }

    private static Weigher weigherToAvro(WeigherSpec weigher) {
        return new Weigher(weigher.name(), weigher.multiplier(), weigher.expr());
    }

    private static WeigherSpec weigher(Weigher avro) {
        return new WeigherSpec(avro.getName(), avro.getMultiplier(), avro.getExpr());
    }

    private static Group groupToAvro(GroupSpec group) {
        return new Group(
                group.name(),
                plain(group.quota()),
                group.share(),
                group.acceptSurplus(),
                group.autoregroup(),
                byDimension(group.quota()),
                plain(group.limit()),
                byDimension(group.limit()));
    }

    private static @Nullable Long plain(@Nullable Allowance allowance) {
        return allowance instanceof Allowance.Plain plain ? plain.thousandths() : null;
    }

    private static @Nullable Map<String, Long> byDimension(@Nullable Allowance allowance) {
        return allowance instanceof Allowance.ByDimension each ? each.amounts().thousandths() : null;
    }

    private static GroupSpec group(Group avro) {
        return new GroupSpec(
                avro.getName(),
                allowance(avro, "quota", avro.getQuota(), avro.getQuotaByDimension()),
                avro.getShare(),
                avro.getAcceptSurplus(),
                avro.getAutoregroup(),
                allowance(avro, "limit", avro.getLimit(), avro.getLimitByDimension()));
    }

    private static @Nullable Allowance allowance(
            Group group, String key, @Nullable Long plain, @Nullable Map<String, Long> byDimension) {
        if (byDimension == null) {
            return plain == null ? null : new Allowance.Plain(plain);
        }
        Field.named("group", group.getName())
                .require(plain == null, "it has both " + key + " and " + key + "ByDimension, and may have one");
        return new Allowance.ByDimension(new Amounts(byDimension));
    }
}
