package dev.berth.core.history;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Lease;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hosts that have an agent, and the network that delays, loses, repeats and reorders their acks. */
final class Fleet {
    private final Map<String, Host> hosts = new TreeMap<>();
    /** What runs on the nodes without an agent, where a decision is done at once. */
    private final Map<InstanceId, String> elsewhere = new HashMap<>();

    private final Map<String, Set<Recovery.IfNodeLost>> promised = new HashMap<>();
    private final List<Ack> onTheirWay = new ArrayList<>();
    private final Map<String, WorkloadSpec> specs = new HashMap<>();
    private final Set<InstanceId> primariesElsewhere = new HashSet<>();

    /** By workload, each {@code count} that it has had, by when it was set. */
    private final Map<String, NavigableMap<Long, Integer>> counts = new HashMap<>();

    private Policy policy = Policy.DEFAULT;
    private @Nullable InstanceId justAdopted;
    private final Set<String> adopting = new HashSet<>();
    private final Set<String> off = new HashSet<>();

    boolean isEmpty() {
        return hosts.isEmpty();
    }

    /** The report as its node would send it, if it can. A report with a lease brings an agent to the node. */
    Optional<CapacityReport> relay(CapacityReport report) {
        Host host = report.lease() != null
                ? hosts.computeIfAbsent(report.node(), name -> new Host(report))
                : hosts.get(report.node());
        if (host == null || report.capacity().of("cpu") < 0) {
            return Optional.of(report);
        }
        host.measure(report);
        return host.isReachable() ? Optional.of(host.report()) : Optional.empty();
    }

    void cutOff(List<String> nodes, long nowMs) {
        hosts.forEach((name, host) -> host.setReachable(!nodes.contains(name), nowMs));
    }

    void keepLeases(long nowMs) {
        hosts.values().forEach(host -> host.keepLease(nowMs));
    }

    /** The operator makes sure before vouching. */
    boolean canVouchFor(String node) {
        return hosts.containsKey(node) && !hosts.get(node).isReachable();
    }

    List<CapacityReport> reports() {
        return hosts.values().stream()
                .filter(Host::isReachable)
                .map(Host::report)
                .toList();
    }

    /** What the keeper of leases has to say. */
    Map<String, Liveness> livenessChanges(List<Lease> leases, long nowMs) {
        Map<String, Liveness> changes = new TreeMap<>();
        for (Lease lease : leases) {
            Liveness liveness = requireNonNull(hosts.get(lease.node())).liveness(nowMs);
            if (liveness != lease.liveness()) {
                changes.put(lease.node(), liveness);
            }
        }
        return changes;
    }

    void follow(Entry entry) {
        if (entry.event() instanceof WorkloadFact.WorkloadSet set) {
            adopting.add(set.workload());
        } else if (!(entry.event() instanceof InstanceFact.Adopted
                || entry.event() instanceof InstanceFact.RoleChosen
                || entry.event() instanceof HostFact.RoleConfirmed)) {
            adopting.clear();
        }

        if (entry.event() instanceof WorkloadFact.WorkloadSet set) {
            specs.put(set.workload(), set.spec());
            counts.computeIfAbsent(set.workload(), name -> new TreeMap<>())
                    .put(
                            entry.seq(),
                            set.spec().promote() == null
                                    ? 0
                                    : set.spec().promote().count());
            notePromise(set.spec());
        } else if (entry.event() instanceof PoolFact.PolicySet set) {
            policy = set.policy();
            specs.values().forEach(this::notePromise);
        } else if (entry.event() instanceof NodeFact.NodeFenced fenced) {
            requireNonNull(hosts.get(fenced.node())).powerOff();
            off.add(fenced.node());
        } else if (entry.event() instanceof NodeFact.LivenessSet set && set.liveness() == Liveness.LIVE) {
            off.remove(set.node());
        } else if (entry.event() instanceof Decision.Start start) {
            tell(start.node(), start.instance(), entry);
        } else if (entry.event() instanceof Decision.Stop stop) {
            tell(stop.node(), stop.instance(), entry);
            primariesElsewhere.remove(stop.instance());
        } else if (entry.event() instanceof Decision.RoleChange change) {
            tellRole(change, entry);
        } else if (entry.event() instanceof HostFact.RoleConfirmed confirmed
                && confirmed.instance().equals(justAdopted)
                && !off.contains(confirmed.node())) {
            if (hosts.containsKey(confirmed.node())) {
                hosts.get(confirmed.node()).declarePrimary(confirmed.instance());
            } else {
                primariesElsewhere.add(confirmed.instance());
            }
        }
        if (entry.event() instanceof InstanceFact.Adopted adopted
                && entry.seq() % 3 == 0
                && isFirstAdoptionWithRoles(adopted)) {
            // Whoever wrote runningOn was out of date.
            hosts.get(adopted.node()).adoptPrimary(adopted.instance());
        }
        justAdopted = entry.event() instanceof InstanceFact.Adopted adopted ? adopted.instance() : null;
    }

    private boolean isFirstAdoptionWithRoles(InstanceFact.Adopted adopted) {
        return adopting.contains(adopted.instance().workload())
                && requireNonNull(specs.get(adopted.instance().workload())).promote() != null
                && hosts.containsKey(adopted.node())
                && !off.contains(adopted.node());
    }

    private void tellRole(Decision.RoleChange change, Entry entry) {
        if (hosts.containsKey(change.node())) {
            hosts.get(change.node()).tell(change.instance(), entry);
        } else if (change.role() == Role.UNPROMOTED) {
            primariesElsewhere.remove(change.instance());
        } else if (primariesElsewhere.add(change.instance())) {
            checkPrimaries(entry);
        }
    }

    /** Their number rises only at a promotion. A {@code count} that was lowered meanwhile cannot have reached the host. */
    private void checkPrimaries(Entry promotion) {
        String workload = ((Decision) promotion.event()).workload();
        NavigableMap<Long, Integer> set = requireNonNull(counts.get(workload));
        List<InstanceId> primaries = primaries()
                .filter(instance -> instance.workload().equals(workload))
                .toList();
        check(
                primaries.size()
                        <= Collections.max(
                                set.tailMap(set.floorKey(promotion.seq())).values()),
                "hosts never have more primaries than count",
                promotion,
                primaries);
    }

    Stream<InstanceId> primaries() {
        return Stream.concat(
                hosts.values().stream().flatMap(host -> host.primaries().stream()), primariesElsewhere.stream());
    }

    private void notePromise(WorkloadSpec spec) {
        promised.computeIfAbsent(spec.name(), name -> new HashSet<>()).add(spec.ifNodeLost(policy));
    }

    private void tell(String node, InstanceId instance, Entry decision) {
        if (hosts.containsKey(node)) {
            hosts.get(node).tell(instance, decision);
        } else {
            elsewhere.compute(instance, (id, before) -> decision.event() instanceof Decision.Start ? node : null);
            checkRunsOnce(instance);
        }
    }

    /** Lets the hosts act, and gives the acks that arrive now. */
    List<Ack> exchange(@Nullable Random faults, boolean failing) {
        hosts.values().stream().filter(Host::isReachable).forEach(host -> onTheirWay.addAll(host.act(faults, failing)));
        hosts.values().stream()
                .filter(Host::isReachable)
                .forEach(host -> onTheirWay.addAll(host.changeRoles(faults, this::checkPrimaries)));
        hosts.values().forEach(host -> host.running().forEach(this::checkRunsOnce));
        List<Ack> arriving = new ArrayList<>(onTheirWay);
        onTheirWay.clear();
        if (faults != null) {
            Collections.shuffle(arriving, faults);
            arriving.removeIf(ack -> {
                int roll = faults.nextInt(100);
                boolean late = roll < 25;
                boolean repeated = roll >= 90;
                if (late || repeated) {
                    onTheirWay.add(ack);
                }
                return roll < 30;
            });
        }
        return arriving;
    }

    private void checkRunsOnce(InstanceId instance) {
        boolean exclusive =
                !promised.getOrDefault(instance.workload(), Set.of()).contains(Recovery.IfNodeLost.REPLACE);
        check(
                !exclusive || nodesRunning(instance).size() <= 1,
                "a wait or fence workload never runs twice",
                instance,
                nodesRunning(instance));
    }

    private List<String> nodesRunning(InstanceId instance) {
        return Stream.concat(
                        hosts.keySet().stream()
                                .filter(node -> requireNonNull(hosts.get(node)).runs(instance)),
                        Stream.ofNullable(elsewhere.get(instance)))
                .toList();
    }

    Set<String> running() {
        return Stream.concat(
                        hosts.values().stream().flatMap(host -> host.running().stream()), elsewhere.keySet().stream())
                .flatMap(instance -> nodesRunning(instance).stream().map(node -> instance + " on " + node))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
