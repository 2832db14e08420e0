package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What keeps work waiting in a pool where no job with a limit is left to end. */
public final class Blockers {
    private static final int NAMED = 5;

    /** Examples are enough, and a long queue must not cost a look at every instance for each that waits. */
    private static final int NODES_LOOKED_AT = 10;

    private static final Comparator<Workload> JOBS_FIRST = Comparator.comparing(user -> !user.isJob());

    private final Pool pool;
    private final Supplier<List<Workload>> placed;

    /** A long queue has few kinds of charge. */
    private final Map<Charge, String> byCharge = new HashMap<>();

    private final Map<Node, List<Workload>> byNode = new HashMap<>();

    public Blockers(Pool pool) {
        this.pool = pool;
        placed = Suppliers.memoize(() ->
                pool.workloads().stream().filter(it -> it.placedCount() > 0).toList());
    }

    /** One sentence without a full stop, about the first of the workload's waiting instances that is asked about. */
    public String of(String name, Predicate<InstanceId> asked) {
        Workload workload = pool.workload(name);
        if (pool.policy().paused() || (workload != null && workload.isFrozen())) {
            return pool.policy().paused() ? "the pool is paused" : "it is frozen";
        }
        Instance instance = workload == null
                ? null
                : Iterables.tryFind(workload.waiting(), it -> asked.test(it.id()))
                        .orNull();
        if (instance == null) {
            return workload != null && workload.instances().anyMatch(it -> it.isPlaced() && asked.test(it.id()))
                    ? "it gets a place, but its start waits for a copy that is stuck, frozen or on a lost node"
                    : "it is no longer wanted by the time that it could start";
        }
        WaitReason reason = Candidacy.of(pool, instance).waitReason();
        return switch (requireNonNullElse(reason, WaitReason.FAULT)) {
            case DEPENDENCY -> needs(instance.workload());
            case NO_NODE -> "no node is open to it";
            case COUNTER, QUOTA ->
                byCharge.computeIfAbsent(
                        instance.workload().charge(), charge -> share(instance, reason == WaitReason.COUNTER));
            case RESERVED -> window(instance);
            case NO_ROOM, GANG -> room(instance);
            case HELD ->
                "the room is held for " + Status.holderAgainst(pool, instance) + ", which has no expected start";
            case NOT_BEFORE, FAULT -> "nothing that is known is in its way";
        };
    }

    private String needs(Workload workload) {
        return "it runs after others, and "
                + Figures.some(new FailureExplainer(pool)
                        .unmet(workload)
                        .flatMap(entry -> entry.workloads().stream())
                        .distinct()
                        .filter(name -> !workload.state().sawFinish().containsKey(name))
                        .map(name -> {
                            Workload target = pool.workload(name);
                            return target != null && target.isJob() && target.placedCount() > 0
                                    ? name + " is " + whyItStays(target)
                                    : target != null && target.waitingCount() > 0
                                            ? name + " has no expected start"
                                            : WaitExplainer.stateOf(pool, workload, name);
                        })
                        .toList());
    }

    private String share(Instance instance, boolean counter) {
        Charge own = instance.workload().charge();
        Group cap = counter ? null : Candidacy.cappedBy(pool, instance, 1);
        Portion passed = Portion.of(
                own.portion().size(),
                d -> cap != null
                                && cap.isCapPassedBy(
                                        own.portion(), d, pool.ledger().capsOf(own.group()))
                        ? own.portion().in(d)
                        : 0);
        String what = counter ? "the counter that it needs" : "its group's quota";
        return keptBy(
                what,
                placed.get().stream()
                        .filter(other -> cap == null
                                ? !Collections.disjoint(
                                        own.counters().dimensions(),
                                        other.charge().counters().dimensions())
                                : other.charge().portion().overlaps(passed)
                                        && isUnder(other.charge().group(), cap)),
                false,
                what + " is too small for it");
    }

    private static boolean isUnder(@Nullable Group group, Group top) {
        return group != null && (group == top || isUnder(group.parent(), top));
    }

    private String window(Instance instance) {
        Candidacy candidacy = Candidacy.of(pool, instance);
        Duration limit = instance.workload().spec().limit();
        for (Node node : candidacy.nodesToTry()) {
            if (instance.workload().demand().couldEverFit(node.slot())
                    && candidacy.rejectionBy(node) instanceof ReservationRule.Reserved reserved) {
                return !instance.workload().isJob()
                        ? reserved.reservation() + " reserves " + node
                        : new TimeFindings.NoGap(List.of(reserved.reservation()), limit).detail();
            }
        }
        return room(instance);
    }

    private String room(Instance instance) {
        Candidacy candidacy = Candidacy.of(pool, instance);
        Demand demand = instance.workload().demand();
        Workload workload = instance.workload();
        Set<String> largeEnough = !WithinExplainer.isOpenGang(pool, workload)
                ? null
                : WithinExplainer.domains(pool, instance).stream()
                        .filter(it -> it.most() >= workload.waitingCount())
                        .map(WithinExplainer.Domain::value)
                        .collect(Collectors.toSet());
        List<Node> open = candidacy.nodesToTry().stream()
                .filter(node -> demand.couldEverFit(node.slot()) && candidacy.isAllowedOn(node.slot()))
                .filter(node -> largeEnough == null || largeEnough.contains(WithinExplainer.valueOf(node, workload)))
                .limit(NODES_LOOKED_AT + 1)
                .toList();
        Stream<Workload> there = open.stream()
                .flatMap(node -> keepers(node, workload).limit(NAMED + 1))
                .distinct();
        return keptBy(
                "the room that it needs",
                there,
                open.size() > NODES_LOOKED_AT,
                (largeEnough != null && largeEnough.isEmpty()
                                ? "no one " + workload.spec().within() + " is large enough for its gang"
                                : workload.spec().gang()
                                        ? "the nodes that are open to it are too few or too small for its gang"
                                        : "no node that is open to it is large enough")
                        + byDevice(candidacy, workload));
    }

    /** What is to be added where a node's sums say otherwise. */
    private static String byDevice(Candidacy candidacy, Workload workload) {
        if (!workload.demand().drawsOnDevices()) {
            return "";
        }
        boolean broken = candidacy.nodesToTry().stream()
                .anyMatch(node -> DeviceExplainer.isDrawnOn(node, workload.demand())
                        && requireNonNull(node.devices()).layout().anyBroken()
                        && candidacy.isAllowedOn(node.slot()));
        return ", device by device" + (broken ? " and without those that are broken" : "");
    }

    private Stream<Workload> keepers(Node node, Workload waiting) {
        Demand demand = waiting.demand();
        return DeviceExplainer.isDrawnOn(node, demand)
                ? DeviceExplainer.keepers(node, demand, waiting.spec().gang())
                        .sorted(JOBS_FIRST.thenComparing(Workload.STABLE_ORDER))
                : on(node).stream()
                        .filter(other -> IntStream.range(0, demand.size())
                                .anyMatch(i -> other.demand().of(demand.column(i)) > 0));
    }

    private List<Workload> on(Node node) {
        return byNode.computeIfAbsent(
                node,
                key -> node.everyone()
                        .map(Instance::workload)
                        .distinct()
                        .sorted(JOBS_FIRST.thenComparing(Workload.STABLE_ORDER))
                        .toList());
    }

    private static String keptBy(String what, Stream<Workload> users, boolean more, String otherwise) {
        List<Workload> some = users.sorted(JOBS_FIRST).limit(NAMED + 1).toList();
        Map<String, String> byCause = some.stream()
                .limit(NAMED)
                .collect(Collectors.groupingBy(
                        Blockers::whyItStays,
                        LinkedHashMap::new,
                        Collectors.mapping(Workload::name, Collectors.joining(", "))));
        return some.isEmpty()
                ? otherwise
                : what + " is kept by "
                        + byCause.entrySet().stream()
                                .map(it -> it.getValue() + " (" + it.getKey() + ")")
                                .collect(Collectors.joining(", and "))
                        + (more || some.size() > NAMED ? ", among others" : "");
    }

    private static String whyItStays(Workload workload) {
        if (!workload.isJob()) {
            return "running until stopped";
        }
        return workload.spec().limit() == null ? "running without a timeLimit" : "frozen, stuck or on a lost node";
    }
}
