package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.berth.core.duty.Timers;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.quota.Portion;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is allowed but may well be a slip, and so is worth a warning. */
final class RequestWarnings {
    private static final long ONE = 1000;

    private RequestWarnings() {}

    static List<String> of(Pool pool, WorkloadSpec spec) {
        Workload workload = pool.workload(spec.name());
        List<String> doubts = new ArrayList<>(0);
        if (workload == null) {
            return doubts;
        }
        BiConsumer<String, Stream<String>> nodes = (key, names) ->
                unknown(spec, key, "node", names.filter(name -> pool.nodes().named(name) == null), doubts);
        if (spec.only() != null) {
            nodes.accept("only", spec.only().stream());
        }
        if (!spec.never().isEmpty() || !spec.prefer().isEmpty()) {
            nodes.accept("never", spec.never().stream());
            nodes.accept("prefer", spec.prefer().stream().map(Preference::node).filter(Objects::nonNull));
        }
        if (spec.instances() instanceof InstanceCount.PerNode perNode) {
            nodes.accept("perNode", perNode.counts().keySet().stream());
        }
        if (!workload.links().isEmpty()) {
            ofLinks(workload, spec, doubts);
        }
        String within = spec.within();
        if (within != null
                && !within.equals(WorkloadSpec.SPREAD_OVER_NODES)
                && !Iterables.any(pool.nodes().inNameOrder(), node -> WithinRule.valueOf(node, within) != null)) {
            doubts.add("workload " + spec.name() + ": within names " + within + ", but no node has that label yet");
        }
        DeviceWarnings.of(pool, workload).ifPresent(doubts::add);
        pastShelter(pool, workload).ifPresent(doubts::add);
        spec.demand().thousandths().forEach((dimension, amount) -> {
            if (amount > ONE && amount % ONE != 0 && countsDevices(pool, dimension)) {
                doubts.add("workload " + spec.name() + ": " + Figures.amount(amount) + " " + dimension + " takes "
                        + (amount / ONE + 1) + " whole devices, but quotas and limits count only "
                        + Figures.amount(amount));
            }
        });
        if (spec.promote() != null
                && spec.instances() instanceof InstanceCount.Fixed fixed
                && fixed.count() > 0
                && fixed.count() < spec.promote().count()) {
            doubts.add("workload " + spec.name() + ": promote's count is above its "
                    + Figures.count(fixed.count(), "instance"));
        }
        if (workload.endsByItself() && !pool.reservations().isEmpty()) {
            Streams.stream(workload.placed())
                    .flatMap(instance -> instance.node().reservations().stream()
                            .filter(it -> !it.spec().isFor(spec) && instance.endMs() > it.fromMs()))
                    .findFirst()
                    .ifPresent(it -> doubts.add("workload " + spec.name() + ": the reservation " + it.name()
                            + " stops it if it still runs at " + Figures.time(it.fromMs())));
        }
        if (workload.isJob()
                && workload.placedCount() == 0
                && !pool.reservations().isEmpty()
                && fitsBetweenNoWindows(pool, workload)) {
            doubts.add("workload " + spec.name()
                    + ": it can never start, as every node has a reservation that repeats, and "
                    + (spec.limit() == null
                            ? "it has no timeLimit"
                            : "its limit is longer than the time between two windows"));
        }
        if (workload.state().deferred() && workload.placedCount() > 0) {
            doubts.add("workload " + spec.name()
                    + ": it goes on running, but what loses its place gets none until its notBefore");
        }
        if (isUndeclared(pool, spec)) {
            doubts.add("workload " + spec.name() + ": group " + spec.group() + " is not declared, so it is charged to "
                    + workload.charge().group().name());
        }
        return doubts;
    }

    private static void ofLinks(Workload workload, WorkloadSpec spec, List<String> doubts) {
        for (Link.Kind kind : Link.Kind.values()) {
            unknown(
                    spec,
                    Words.of(kind),
                    "workload",
                    workload.links().stream()
                            .filter(link ->
                                    link.kind() == kind && isDangling(link) && !(link.isOfRole() && isImplied(link)))
                            .map(link -> requireNonNull(link.rule().workload())),
                    doubts);
        }

        workload.links().stream()
                .filter(link -> link.isOfRole() && link.isByName())
                .flatMap(link -> link.selector().members().stream())
                .filter(target -> !target.hasRoles())
                .distinct()
                .forEach(target -> doubts.add(
                        "workload " + spec.name() + ": a rule names a role of " + target + ", which has no promote"));
        for (Link link : workload.links()) {
            if (link.isHard(Link.Kind.WITH)
                    && link.selector().members().size() == 1
                    && link.selector().members().contains(workload)) {
                doubts.add("workload " + spec.name()
                        + ": with matches no workload but itself, and so binds nothing. To keep its instances together, use within: "
                        + Objects.requireNonNullElse(link.rule().by(), WorkloadSpec.SPREAD_OVER_NODES));
            }
        }
    }

    static List<String> of(Pool pool, PolicyChange change, Policy before) {
        List<String> doubts = new ArrayList<>();
        if (change.keys().contains(PolicyChange.Key.STRATEGY)
                && !change.keys().contains(PolicyChange.Key.WEIGHERS)
                && pool.policy().weighers() != null) {
            doubts.add("policy: strategy has no effect while weighers are set; weighers: null removes them");
        }
        if (!before.groups().equals(pool.policy().groups())
                && !pool.policy().groups().isEmpty()) {
            doubts.addAll(GroupChecks.doubts(pool));
            List<String> orphans = pool.workloads().stream()
                    .filter(workload -> isUndeclared(pool, workload.spec()))
                    .map(workload -> workload.name() + " (" + workload.spec().group() + ")")
                    .toList();
            if (!orphans.isEmpty()) {
                doubts.add("policy: the groups of " + Figures.some(orphans)
                        + " are not declared, so each is charged to its deepest declared ancestor");
            }
        }
        Policy policy = pool.policy();
        if ((!before.groups().equals(policy.groups()) || !before.reclaim())
                && policy.reclaim()
                && pool.ledger().tree().anyQuotaByDimension()
                && !policy.dividedDimensions().contains(Policy.CPU)) {
            doubts.add("policy: no quota names cpu, so cores are never borrowed, and work that takes all of a node's"
                    + " can keep a group from its quota there. Give each quota a cpu");
        }
        return doubts;
    }

    /** Whether, on some node, each device that has the dimension has 1 of it. */
    private static boolean countsDevices(Pool pool, String dimension) {
        return pool.nodes().devices().has(dimension)
                && Iterables.any(
                        pool.nodes().inNameOrder(),
                        node -> node.spec().devices().stream()
                                .map(device -> device.capacity().of(dimension))
                                .filter(amount -> amount > 0)
                                .distinct()
                                .toList()
                                .equals(List.of(ONE)));
    }

    /** The shelter goes to the oldest work, wherever that is, which may be just where another group needs room. */
    private static Optional<String> pastShelter(Pool pool, Workload workload) {
        Charge charge = workload.charge();
        if (charge.preemptible()
                || !pool.policy().reclaim()
                || !(workload.spec().instances() instanceof InstanceCount.Fixed fixed)) {
            return Optional.empty();
        }
        GroupTree tree = pool.ledger().tree();
        Branch own = charge.group().own();
        Portion more = charge.portion().times(Math.max(0, fixed.count() - workload.placedCount()));
        return IntStream.range(0, tree.divided())
                .filter(d -> more.has(d)
                        && !charge.group().isOpen(d)
                        && !Group.within(own.firmUse(d) + more.in(d), own.fullQuota(d)))
                .mapToObj(d -> "workload " + workload.name() + ": with it, group "
                        + charge.group().name()
                        + " asks for more " + tree.dimensions().get(d)
                        + " with preemptible: false than its own quota of "
                        + Figures.amount(own.fullQuota(d))
                        + ". The oldest such work keeps its place, and the rest may be reclaimed")
                .findFirst();
    }

    /** Whether the rule names a workload that is not there, and is not a job that was seen to finish. */
    static boolean isDangling(Link link) {
        return link.isByName()
                && link.selector().members().stream()
                        .allMatch(target -> target.state().status() == WorkloadStatus.LEAVING)
                && !(link.kind() == Link.Kind.AFTER
                        && link.owner()
                                .state()
                                .sawFinish()
                                .containsKey(link.rule().workload()));
    }

    private static boolean fitsBetweenNoWindows(Pool pool, Workload job) {
        List<Node> nodes = pool.nodes().inNameOrder();
        return !nodes.isEmpty()
                && !job.isFrozen()
                && Iterables.all(nodes, node -> ReservationRule.firstOpenMs(node, job, pool.timeMs()) == Timers.NEVER);
    }

    private static boolean isImplied(Link link) {
        return link.kind() == Link.Kind.AFTER
                && link.owner().spec().after().stream()
                        .noneMatch(
                                entry -> entry.workloads().contains(link.rule().workload()));
    }

    private static boolean isUndeclared(Pool pool, WorkloadSpec spec) {
        return spec.group() != null && pool.ledger().tree().named(spec.group()) == null;
    }

    private static void unknown(WorkloadSpec spec, String key, String noun, Stream<String> names, List<String> doubts) {
        List<String> unknown = names.distinct().toList();
        if (!unknown.isEmpty()) {
            doubts.add("workload " + spec.name() + ": " + key + " names " + Figures.some(unknown)
                    + ", but there is no such " + noun + " yet");
        }
    }
}
