package dev.berth.client.steps;

import dev.berth.core.model.Allowance;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Reads {@code policy}. A key that is null goes back to its default. */
final class PolicyReader {
    private static final List<String> KEYS =
            Arrays.stream(PolicyChange.Key.values()).map(Words::key).toList();

    private PolicyReader() {}

    static PolicyChange read(YamlValue value) {
        YamlFields policy = value.fields(KEYS);
        Set<PolicyChange.Key> given = EnumSet.noneOf(PolicyChange.Key.class);
        Policy.Builder values = Policy.builder();
        for (PolicyChange.Key key : PolicyChange.Key.values()) {
            YamlValue setting = policy.written(Words.key(key));
            if (setting != null) {
                given.add(key);
                if (!setting.isNull()) {
                    values = with(values, key, setting);
                }
            }
        }
        return new PolicyChange(given, values.build());
    }

    private static Policy.Builder with(Policy.Builder policy, PolicyChange.Key key, YamlValue value) {
        return switch (key) {
            case STRATEGY -> policy.strategy(value.word(Strategy.class));
            case WEIGHERS -> policy.weighers(weighers(value));
            case STICKINESS -> policy.stickiness(value.number());
            case PREEMPTION -> policy.preemption(value.flag());
            case REPACK -> policy.repack(value.flag());
            case RECLAIM -> policy.reclaim(value.flag());
            case PAUSED -> policy.paused(value.flag());
            case OVERCOMMIT -> policy.overcommit(value.amounts());
            case HOLD_AFTER -> policy.holdAfter(value.duration());
            case ACK_TIMEOUT -> policy.ackTimeout(value.duration());
            case MAX_LOST_SHARE -> policy.maxLostShare(value.number());
            case QUOTA_DIMENSION -> policy.quotaDimension(value.text());
            case QUOTA_NODES -> policy.quotaNodes(value.text());
            case GROUPS -> policy.groups(value.list(PolicyReader::group));
            case GROUP_ORDER -> policy.groupOrder(value.text());
            case OVERSUBSCRIBE -> policy.oversubscribe(value.flag());
            case HALF_LIFE -> policy.halfLife(value.duration());
            case USER_FACTORS -> policy.userFactors(value.map(YamlValue::number));
            case COUNTERS -> policy.counters(value.amounts());
            case IF_NODE_LOST -> policy.ifNodeLost(value.word(Recovery.IfNodeLost.class));
        };
    }

    private static List<WeigherSpec> weighers(YamlValue value) {
        List<WeigherSpec> weighers = new ArrayList<>();
        value.map(Function.identity()).forEach((name, setting) -> weighers.add(weigher(name, setting)));
        return weighers;
    }

    private static WeigherSpec weigher(String name, YamlValue value) {
        if (!value.isMap()) {
            return new WeigherSpec(name, value.number(), null);
        }
        YamlFields weigher = value.fields(List.of("expr", "multiplier"));
        return new WeigherSpec(name, weigher.or("multiplier", YamlValue::number, 1.0), weigher.text("expr"));
    }

    private static GroupSpec group(YamlValue value) {
        YamlFields group = value.fields(List.of("name", "quota", "share", "limit", "acceptSurplus", "autoregroup"));
        return new GroupSpec(
                group.required("name").text(),
                group.optional("quota", PolicyReader::allowance),
                group.optional("share", YamlValue::number),
                group.flag("acceptSurplus"),
                group.flag("autoregroup"),
                group.optional("limit", PolicyReader::allowance));
    }

    private static Allowance allowance(YamlValue value) {
        return value.isMap() ? new Allowance.ByDimension(value.amounts()) : new Allowance.Plain(value.thousandths());
    }
}
