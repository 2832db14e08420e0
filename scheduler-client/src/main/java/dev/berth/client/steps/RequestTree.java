package dev.berth.client.steps;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Allowance;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Move;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request as a step. Ids and generations are left out, as they mean nothing in another history. */
public final class RequestTree {
    private RequestTree() {}

    public static ObjectNode of(Request request) {
        Integer maxMoves = request.rebalanceMaxMoves();
        return new Mapping()
                .put("by", request.by())
                .put("note", request.note())
                .put("policy", request.policy() == null ? null : policy(request.policy()))
                .put("nodes", request.nodes().stream().map(RequestTree::node).toList())
                .put(
                        "reservations",
                        request.reservations().stream()
                                .map(RequestTree::reservation)
                                .toList())
                .put(
                        "workloads",
                        request.workloads().stream().map(WorkloadTree::of).toList())
                .put(
                        "patch",
                        request.patches().stream()
                                .flatMap(patch -> PatchTree.of(patch).stream())
                                .toList())
                .put(
                        "remove",
                        new Mapping()
                                .put("workloads", request.removeWorkloads())
                                .put("nodes", request.removeNodes())
                                .put("reservations", request.removeReservations())
                                .unless("pool", request.removePool(), false))
                .put("stop", request.stop())
                .put("start", request.start())
                .put(
                        "cancel",
                        request.cancel().stream()
                                .map(id -> new Mapping()
                                        .put("workload", id.workload())
                                        .put("instance", id.number()))
                                .toList())
                .put(
                        "attributes",
                        request.attributes().stream()
                                .map(RequestTree::attribute)
                                .toList())
                .put("move", request.moves().stream().map(RequestTree::move).toList())
                .put("clear", request.clear())
                .put("lost", request.lost())
                .put(
                        "fencing",
                        request.fencing().stream().map(RequestTree::fenceTry).toList())
                .put("fenced", request.fenced())
                .put("acks", request.acks().stream().map(RequestTree::ack).toList())
                .put("rebalance", new Mapping().put("maxMoves", maxMoves))
                .build();
    }

    /** The keys at which the policy differs from the default, as a set that may be changed. */
    public static Set<PolicyChange.Key> unusualKeys(Policy policy) {
        Set<PolicyChange.Key> keys = EnumSet.allOf(PolicyChange.Key.class);
        keys.removeIf(key -> Objects.equals(value(policy, key), value(Policy.DEFAULT, key)));
        return keys;
    }

    private static @Nullable Object value(Policy policy, PolicyChange.Key key) {
        return switch (key) {
            case STRATEGY -> policy.strategy();
            case WEIGHERS -> policy.weighers() == null ? null : weighers(policy.weighers());
            case STICKINESS -> policy.stickiness();
            case PREEMPTION -> policy.preemption();
            case REPACK -> policy.repack();
            case RECLAIM -> policy.reclaim();
            case PAUSED -> policy.paused();
            case OVERCOMMIT -> policy.overcommit();
            case HOLD_AFTER -> policy.holdAfter();
            case ACK_TIMEOUT -> policy.ackTimeout();
            case MAX_LOST_SHARE -> policy.maxLostShare();
            case QUOTA_DIMENSION -> policy.quotaDimension();
            case QUOTA_NODES -> policy.quotaNodes();
            case GROUPS -> policy.groups().stream().map(RequestTree::group).toList();
            case GROUP_ORDER -> policy.groupOrder();
            case OVERSUBSCRIBE -> policy.oversubscribe();
            case HALF_LIFE -> policy.halfLife();
            case USER_FACTORS -> policy.userFactors();
            case COUNTERS -> policy.counters();
            case IF_NODE_LOST -> policy.ifNodeLost();
        };
    }

    public static Mapping policy(PolicyChange change) {
        Mapping policy = new Mapping();
        change.keys().forEach(key -> policy.always(Words.key(key), value(change.values(), key)));
        return policy;
    }

    private static ObjectNode weighers(List<WeigherSpec> weighers) {
        Mapping all = Mapping.userKeyed();
        for (WeigherSpec it : weighers) {
            all.put(
                    it.name(),
                    it.expr() == null
                            ? it.multiplier()
                            : new Mapping().put("expr", it.expr()).put("multiplier", it.multiplier()));
        }
        return all.build();
    }

    private static @Nullable Object allowance(@Nullable Allowance allowance) {
        if (allowance instanceof Allowance.Plain plain) {
            return Mapping.amount(plain.thousandths());
        }
        return allowance instanceof Allowance.ByDimension each ? each.amounts() : null;
    }

    private static ObjectNode group(GroupSpec group) {
        return new Mapping()
                .put("name", group.name())
                .put("quota", allowance(group.quota()))
                .put("share", group.share())
                .put("limit", allowance(group.limit()))
                .unless("acceptSurplus", group.acceptSurplus(), false)
                .unless("autoregroup", group.autoregroup(), false)
                .build();
    }

    public static Mapping node(NodeChange node) {
        Mapping entry = new Mapping()
                .put("name", node.name())
                .put("capacity", Mapping.of(node.capacity(), Mapping::amount))
                .put("reserved", Mapping.of(node.reserved(), Mapping::amount))
                .put("overcommit", Mapping.of(node.overcommit(), Mapping::amount))
                .put("labels", Mapping.of(node.labels(), text -> text))
                .put("metrics", Mapping.of(node.metrics(), number -> number))
                .put("mode", node.mode())
                .put("confirms", node.confirms());
        if (node.accepts() != null) {
            entry.always("accepts", node.accepts().value());
        }
        if (node.lease() != null) {
            entry.always("lease", node.lease().value());
        }
        if (node.devices() != null) {
            entry.always(
                    "devices", node.devices().stream().map(RequestTree::device).toList());
        }
        if (node.brokenDevices() != null) {
            entry.always("brokenDevices", node.brokenDevices());
        }
        return entry;
    }

    private static Mapping device(DeviceSpec device) {
        return new Mapping()
                .put("id", device.id())
                .put("count", device.count())
                .put("capacity", device.capacity())
                .put("labels", device.labels())
                .unless("broken", device.broken(), false);
    }

    private static Mapping move(Move move) {
        return new Mapping()
                .put("workload", move.workload())
                .put("instance", move.instance())
                .put("to", move.to())
                .put("role", move.role());
    }

    public static Mapping reservation(Reservation it) {
        return new Mapping()
                .put("name", it.name())
                .always("nodes", it.where() != null ? it.where() : it.nodes())
                .put("from", it.from())
                .put("until", it.until())
                .put("every", it.every())
                .put("for", it.group());
    }

    public static Mapping attribute(Attribute it) {
        return new Mapping()
                .put("node", it.node())
                .put("workload", it.workload())
                .put("name", it.name())
                .put("value", it.value())
                .unless("forever", it.forever(), false);
    }

    public static Mapping fenceTry(FenceTry it) {
        FenceTry.Device device = it.device();
        return new Mapping()
                .put("node", it.node())
                .put("stage", it.stage())
                .put("fencer", it.fencer())
                .put(
                        "device",
                        device == null
                                ? null
                                : new Mapping()
                                        .put("agent", device.agent())
                                        .unless("action", device.action(), FenceTry.Action.REBOOT)
                                        .unless("number", device.number(), 1)
                                        .unless("of", device.of(), device.number()))
                .put("timeout", it.timeout())
                .put("cause", it.cause());
    }

    private static Mapping ack(Ack ack) {
        return new Mapping()
                .put("workload", ack.instance().workload())
                .put("instance", ack.instance().number())
                .put("outcome", ack.outcome())
                .put("node", ack.node())
                .put("cause", ack.diagnosis().cause())
                .put("output", ack.diagnosis().output())
                .unless("hard", ack.hard(), false)
                .put(
                        "attributes",
                        ack.attributes().stream().map(RequestTree::attribute).toList());
    }
}
