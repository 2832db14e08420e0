package dev.berth.core.reference;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Role;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A pool as plain maps, folded from its facts. It shares no code with the engine's state. */
final class Model {
    Policy policy = Policy.DEFAULT;
    final Map<String, NodeSpec> nodes = new TreeMap<>();
    final Map<String, WorkloadSpec> workloads = new LinkedHashMap<>();
    final Map<String, WorkloadStatus> statuses = new HashMap<>();
    final Map<InstanceId, Seat> seats = new LinkedHashMap<>();
    /** Every run that was ever defined, by its digest. */
    private final Map<Long, Run> runs = new HashMap<>();

    /** For each workload, the jobs that it saw finish, with their numbers of instances. */
    final Map<String, Map<String, Integer>> sawFinish = new HashMap<>();

    /** By group. */
    final Map<String, Hold> holds = new TreeMap<>();

    final Map<String, Reservation> reservations = new TreeMap<>();

    /** That of the entry that is being judged. */
    long nowMs;
    /** Whether the facts are those of an operator's switchover, which is made as the step is admitted. */
    boolean switchingOver;

    final Health health = new Health();
    final Failures failures = new Failures(this);
    final Map<Integer, CommonDemand> commonDemands = new TreeMap<>();

    private final Map<String, NodeSpec> set = new HashMap<>();
    private final Map<String, CapacityReport> reports = new HashMap<>();
    private final Map<String, Set<Run>> earlierRuns = new HashMap<>();
    private final Set<String> leaving = new HashSet<>();
    private final Map<String, WorkloadFact.JobFinished> finished = new HashMap<>();

    NodeSpec node(String name) {
        return requireNonNull(nodes.get(name), name);
    }

    WorkloadSpec spec(Seat seat) {
        return spec(seat.workload());
    }

    WorkloadSpec spec(String workload) {
        return requireNonNull(workloads.get(workload), workload);
    }

    Seat seat(InstanceId id) {
        return seats.computeIfAbsent(id, Seat::new);
    }

    List<Seat> placed() {
        return seats.values().stream().filter(seat -> seat.node != null).toList();
    }

    List<Seat> seatsOf(String workload) {
        return seats.values().stream()
                .filter(seat -> seat.workload().equals(workload))
                .toList();
    }

    @Nullable
    Run runOf(Decision.Start start) {
        return runs.get(start.revision());
    }

    boolean keepsEarlierRun(Seat seat) {
        return !seat.onTrial
                && (seat.runsOn != null || seat.carries)
                && seat.ran != null
                && earlierRuns.getOrDefault(seat.workload(), Set.of()).contains(seat.ran);
    }

    @Nullable
    Seat successorOf(Seat old) {
        return seats.values().stream()
                .filter(seat -> seat.replaces == old)
                .findFirst()
                .orElse(null);
    }

    /** A node without an agent runs nothing, and no agent of these histories can set variables. */
    boolean lacksAbility(String node, WorkloadSpec spec) {
        CapacityReport report = reports.get(node);
        return report != null
                && report.epoch() != 0
                && ((spec.run() instanceof Run.Command command && !command.env().isEmpty())
                        || (spec.promote() != null
                                && !report.abilities().names().contains("roles")));
    }

    static boolean isGangJob(WorkloadSpec spec) {
        return spec.gang() && spec.kind() == WorkloadKind.JOB;
    }

    boolean awaitsRerunOfJob(Seat seat) {
        return requireNonNull(sawFinish.get(seat.workload())).keySet().stream()
                .anyMatch(job -> workloads.containsKey(job)
                        && spec(job).kind() == WorkloadKind.JOB
                        && statuses.get(job) == WorkloadStatus.ACTIVE);
    }

    boolean hasBrokenGang(Seat seat) {
        return isGangJob(spec(seat))
                && seatsOf(seat.workload()).stream()
                        .anyMatch(other -> other.abandoned
                                || (other.runsOn != null && (other.restarts || !other.runsOn.equals(other.node))));
    }

    List<Seat> placedOf(String workload) {
        return placed().stream()
                .filter(seat -> seat.workload().equals(workload))
                .toList();
    }

    List<Seat> placedOn(String node) {
        return placed().stream().filter(seat -> node.equals(seat.node)).toList();
    }

    List<Seat> waitingOf(String workload) {
        return seats.values().stream()
                .filter(seat ->
                        seat.waiting && seat.node == null && seat.workload().equals(workload))
                .sorted(Comparator.comparingInt(seat -> seat.id.number()))
                .toList();
    }

    long limit(String name, String dimension) {
        NodeSpec node = node(name);
        return Math.max(0, node.capacity().of(dimension) - node.reserved().of(dimension))
                * ratio(node, dimension)
                / 1000;
    }

    /** Its limit, which what is on broken devices does not count against. */
    long ceiling(String name, String dimension) {
        return limit(name, dimension) + Math.min(used(name, dimension), onBroken(name, dimension, copyCountsOn(name)));
    }

    /** The same where every copy counts. */
    long ceilingOfCopies(String name, String dimension) {
        return ceiling(name, dimension)
                + Math.min(
                        taken(name, dimension, seat -> true) - used(name, dimension),
                        onBroken(name, dimension, seat -> true) - onBroken(name, dimension, copyCountsOn(name)));
    }

    private long onBroken(String name, String dimension, Predicate<Seat> copyCounts) {
        return node(name).devices().stream()
                .filter(DeviceSpec::broken)
                .mapToLong(
                        device -> new PlainDevices(this).taken(name, copyCounts).used(device.id(), dimension))
                .sum();
    }

    long ratio(NodeSpec node, String dimension) {
        return node.overcommit()
                .thousandths()
                .getOrDefault(dimension, policy.overcommit().thousandths().getOrDefault(dimension, 1000L));
    }

    long used(String node, String dimension) {
        return taken(node, dimension, copyCountsOn(node));
    }

    /** Whether the room of a seat's copy on the node is promised to nobody else. */
    Predicate<Seat> copyCountsOn(String node) {
        return seat -> seat.stuck || (node.equals(seat.node) && !seat.restarts && !node.equals(seat.stoppingOn));
    }

    /** What the seats on the node take, or their copies there if those count and take more. */
    long taken(String node, String dimension, Predicate<Seat> copyCounts) {
        long taken = 0;
        for (Seat seat : seats.values()) {
            long booked = node.equals(seat.node) ? spec(seat).demand().of(dimension) : 0;
            boolean arrives = node.equals(seat.node)
                    && seat.migrates
                    && !Objects.equals(seat.ran, spec(seat).run());
            boolean keeps = node.equals(seat.node) && keepsEarlierRun(seat) && !seat.supposed;
            long held = keeps || ((arrives || node.equals(seat.host())) && copyCounts.test(seat))
                    ? seat.held.of(dimension)
                    : 0;
            // A stuck copy's room is not even promised to its own instance.
            taken += seat.stuck && seat.supposed ? booked + held : Math.max(booked, held);
        }
        return taken;
    }

    /** What the copies that may be running on the node take. */
    long held(String node, String dimension) {
        return seats.values().stream()
                .filter(seat -> node.equals(seat.host()))
                .mapToLong(seat -> seat.held.of(dimension))
                .sum();
    }

    /** A copy that runs the workload's present {@code run} changes size in place. */
    private void resize(Seat seat) {
        if (Objects.equals(seat.ran, spec(seat).run())
                && (!Objects.equals(seat.node, seat.runsOn) || seat.devices.equals(seat.heldDevices))) {
            seat.held = spec(seat).demand();
        }
    }

    /** By the clock alone, whatever the engine has recorded of windows. */
    boolean drains(String node, WorkloadSpec spec) {
        return node(node).mode() == NodeMode.DRAIN || PlainWindows.shut(this, node, spec, nowMs, 0);
    }

    boolean isDeferred(WorkloadSpec spec) {
        return spec.notBefore() != null && spec.notBefore().toEpochMilli() > nowMs;
    }

    boolean takesNew(String node) {
        return node(node).mode() == NodeMode.ACTIVE && health.isFine(node);
    }

    boolean confirms(String node) {
        return Objects.equals(node(node).confirms(), true);
    }

    List<String> demanded(Seat seat) {
        return spec(seat).demand().dimensions().stream()
                .filter(dimension -> spec(seat).demand().of(dimension) > 0)
                .toList();
    }

    double stickiness(WorkloadSpec spec) {
        return requireNonNullElse(
                spec.stickiness(), spec.kind() == WorkloadKind.JOB ? Double.POSITIVE_INFINITY : policy.stickiness());
    }

    boolean isFrozen(Seat seat) {
        return spec(seat).frozen()
                || (seat.node != null
                        && (seat.node.equals(seat.runsOn)
                                || seat.migrates
                                || (seat.stop != null && seat.node.equals(seat.stop.node())))
                        && node(seat.node).mode() == NodeMode.FROZEN);
    }

    /** Out of every rule's reach: frozen, on a node that is lost, or in the middle of a migration. */
    boolean isFixed(Seat seat) {
        return isFrozen(seat) || (seat.node != null && health.isLost(seat.node)) || seat.migrates;
    }

    void fold(Entry entry) {
        Event event = entry.event();
        health.fold(event);
        switchingOver = event instanceof InstanceFact.RoleChosen chosen
                ? chosen.reason() == Reason.MANUAL
                : switchingOver && (event instanceof InstanceFact.Placed || event instanceof InstanceFact.Unplaced);
        failures.fold(entry);
        if (event instanceof NodeFact fact) {
            foldNode(fact);
        } else if (event instanceof WorkloadFact fact) {
            foldWorkload(fact, entry.timeMs());
        } else if (event instanceof InstanceFact fact) {
            if (fact instanceof InstanceFact.Placed || fact instanceof InstanceFact.Adopted) {
                seat(fact.instance()).placedSeq = entry.seq();
            }
            foldInstance(fact, seat(fact.instance()));
        } else if (event instanceof Decision.Start start) {
            foldStart(entry, start, seat(start.instance()));
        } else if (event instanceof Decision.Stop stop) {
            foldStop(stop, seat(stop.instance()));
        } else if (event instanceof Decision.RoleChange change) {
            seat(change.instance()).toldPromoted = change.role() == Role.PROMOTED;
            seat(change.instance()).roleUnconfirmed = confirms(change.node());
        } else if (event instanceof HostFact fact) {
            foldHost(fact, seat(fact.instance()));
        } else if (event instanceof PoolFact.PolicySet fact) {
            policy = fact.policy();
        } else if (event instanceof PoolFact.HoldSet fact) {
            holds.put(fact.group(), Hold.of(fact));
        } else if (event instanceof PoolFact.ReservationSet fact) {
            reservations.put(fact.reservation().name(), fact.reservation());
        } else if (event instanceof PoolFact.ReservationRemoved fact) {
            reservations.remove(fact.reservation());
        } else if (event instanceof PoolFact.DemandCounted fact) {
            commonDemands.put(fact.place(), new CommonDemand(fact.place(), fact.demand(), fact.instances()));
        } else if (event instanceof PoolFact.HoldEnded fact) {
            holds.remove(fact.group());
        } else if (event instanceof Event.Closed) {
            for (Seat seat : seats.values()) {
                seat.heldBefore = seat.held;
                seat.left = null;
                seat.stop = seat.node == null ? null : seat.stop;
                seat.capsWaived &= spec(seat).kind() == WorkloadKind.SERVICE;
            }
        }
    }

    private void foldStart(Entry entry, Decision.Start start, Seat seat) {
        seat.generation = entry.seq();
        seat.notBeforeMs = 0;
        seat.copySinceMs = seat.runsOn != null
                ? (seat.announced ? seat.copySinceMs : nowMs)
                : start.live() && !confirms(start.node()) ? seat.carriedSinceMs : nowMs;
        seat.awaitsStart = seat.runsOn == null ? confirms(start.node()) : seat.awaitsStart;
        seat.carriesTime = seat.runsOn == null ? start.live() : seat.carriesTime;
        seat.announced = true;
        if (seat.runsOn == null) {
            seat.startedSeq = entry.seq();
            seat.upSinceMs = start.live() ? seat.upSinceMs : entry.timeMs();
        }
        if (seat.runsOn == null ? !start.live() : seat.fenced && start.fenceEpoch() != 0) {
            seat.ran = runOf(start);
        }
        seat.fenced = start.fenceEpoch() != 0 && (seat.runsOn == null ? !start.live() : seat.fenced);
        seat.toldToFence = start.fenceEpoch() != 0;
        seat.heldDevices = start.devices();
        resize(seat);

        seat.confirmed = seat.runsOn != null ? seat.confirmed && start.fenceEpoch() == 0 : !confirms(start.node());
        seat.capsWaived &= seat.runsOn != null;

        seat.arriving = start.live() || (seat.arriving && seat.runsOn != null);
        seat.runsOn = start.node();
        seat.lastNode = start.node();
        seat.migrates = false;
        seat.stop = null;
    }

    private void foldStop(Decision.Stop stop, Seat seat) {
        seat.stop = seat.node == null ? null : stop;
        seat.stoppingOn = stop.awaited() ? stop.node() : null;
        seat.migrates = stop.live();
        seat.carriedSinceMs = seat.copySinceMs;
        if (!stop.awaited() || seat.ended) {
            seat.forgetRole();
        }
        seat.carries = true;
        seat.abandoned &= !seat.finished || seat.cancelled;
        seat.restarts = false;
        seat.owesRestart = false;
        seat.waiting &= !seat.finished;
        seat.capsWaived &= seat.waiting && spec(seat).kind() == WorkloadKind.SERVICE;
        seat.runsOn = null;
        seat.ended = false;
        seat.finished = false;
        seat.lost = false;
    }

    private void foldHost(HostFact fact, Seat seat) {
        if (fact instanceof HostFact.StartConfirmed) {
            seat.copySinceMs = !seat.awaitsStart ? seat.copySinceMs : seat.carriesTime ? seat.carriedSinceMs : nowMs;
            seat.awaitsStart = false;
            seat.confirmed = true;
            seat.unchecked = false;
            seat.fenced = seat.toldToFence;
        } else if (fact instanceof HostFact.StopConfirmed done) {
            seat.stoppingOn = null;
            seat.forgetRole();
            seat.stuck = false;
            if (done.finished()) {
                seat.stop = null;
                seat.abandoned = false;
                seat.node = null;
                seat.waiting = false;
            }
        } else if (fact instanceof HostFact.Ended ended) {
            seat.ended = true;
            seat.finished = ended.reason() == Reason.FINISHED;
            seat.lost = ended.reason() == Reason.LOST;
            seat.stuck = false;
        } else if (fact instanceof HostFact.RoleConfirmed confirmed) {
            seat.toldPromoted = confirmed.role() == Role.PROMOTED;
            // A host that answers for a role runs the copy. A role that was only declared proves nothing.
            seat.confirmed |= seat.roleUnconfirmed && seat.runsOn != null;
            seat.roleUnconfirmed = false;
            seat.unchecked = false;
        } else if (fact instanceof HostFact.Stuck) {
            seat.stuck = true;
        } else if (fact instanceof HostFact.Released) {
            seat.restarts |= seat.owesRestart;
            seat.owesRestart = false;
        } else if (fact instanceof HostFact.StayedUp) {
            seat.onTrial &= !Objects.equals(seat.ran, spec(seat).run());
        } else if (fact instanceof HostFact.GivenUp) {
            seat.abandoned = true;
            seat.waiting = false;
        }
    }

    private void foldInstance(InstanceFact fact, Seat seat) {
        seat.wasInGangJob |= isGangJob(spec(seat));
        seat.hadNeeds |= !spec(seat).after().isEmpty();
        if (fact instanceof InstanceFact.Resized) {
            seat.heldBefore = seat.held;
        } else if (fact instanceof InstanceFact.Updated) {
            seat.onTrial = true;
        } else if (fact instanceof InstanceFact.Assigned assigned) {
            boolean follows =
                    seat.runsOn != null && seat.runsOn.equals(seat.node) && seat.devices.equals(seat.heldDevices);
            seat.devices = assigned.devices();
            seat.heldDevices = assigned.inPlace() ? assigned.devices() : seat.heldDevices;
            seat.held = follows && !assigned.inPlace() ? seat.heldBefore : seat.held;
            if (Objects.equals(seat.node, seat.runsOn)) {
                resize(seat);
            }
        } else if (fact instanceof InstanceFact.Asked asked) {
            seat.carries = false;
            seat.seatSinceMs = nowMs;
            seat.onTrial = asked.replaces() != null;
            seat.replaces = asked.replaces() == null ? null : seat(new InstanceId(seat.workload(), asked.replaces()));
            seat.waiting = true;
            seat.home = asked.node();
            seat.capsWaived = false;
        } else if (fact instanceof InstanceFact.Adopted adopted) {
            seat.node = adopted.node();
            seat.heldDevices = adopted.node().equals(seat.lastNode) ? seat.heldDevices : List.of();
            seat.devices = seat.heldDevices;
            seat.seatSinceMs = nowMs;
            seat.copySinceMs = nowMs;
            seat.announced = false;
            seat.awaitsStart = false;
            seat.ran = seat.lastNode == null ? spec(seat).run() : seat.ran;
            seat.fenced = false;
            resize(seat);
            seat.heldBefore = seat.held;
            seat.waiting = false;
            seat.unchecked = seat.lastNode == null && spec(seat).promote() != null && confirms(adopted.node());
            seat.confirmed = (seat.lastNode == null && !seat.unchecked) || !confirms(adopted.node());

            seat.capsWaived = false;
            seat.runsOn = adopted.node();
            seat.lastNode = adopted.node();
            seat.home = adopted.node();
        } else if (fact instanceof InstanceFact.Placed placed) {
            seat.waiting = false;
            seat.capsWaived &= !placed.node().equals(seat.runsOn);
            seat.node = placed.node();
            seat.devices = placed.devices();
            seat.seatSinceMs = nowMs;
            seat.home = placed.node();
            if (placed.node().equals(seat.runsOn)) {
                resize(seat);
            }
        } else if (fact instanceof InstanceFact.Unplaced unplaced) {
            seat.cancelled = unplaced.reason() == Reason.CANCELLED;
            seat.abandoned = seat.cancelled || unplaced.reason() == Reason.TIMED_OUT;
            seat.chosen = false;
            seat.stray |= unplaced.reason() == Reason.STRAY;
            seat.waiting = !seat.stray
                    && unplaced.reason() != Reason.REQUESTED
                    && unplaced.reason() != Reason.FINISHED
                    && !seat.abandoned;
            seat.replaces = seat.waiting ? seat.replaces : null;
            seat.node = null;
            seat.left = unplaced.reason();
            seat.seatSinceMs = nowMs;
            seat.leftNode = unplaced.node();
            seat.stop = seat.waiting ? seat.stop : null;
            seat.migrates = false;
            seat.capsWaived |= unplaced.reason() == Reason.LOST
                    || (unplaced.reason() == Reason.DRAINED
                            && drains(unplaced.node(), spec(seat))
                            && (seat.runsOn != null || spec(seat).kind() == WorkloadKind.SERVICE));
        } else if (fact instanceof InstanceFact.RestartDue) {
            seat.migrates &= seat.runsOn != null;
            seat.owesRestart = seat.runsOn != null && !seat.ended && health.isLost(seat.runsOn);
            seat.restarts = seat.runsOn != null && !seat.owesRestart;
        } else if (fact instanceof InstanceFact.RoleChosen chosen) {
            seat.chosen = chosen.role() == Role.PROMOTED;
        } else if (fact instanceof InstanceFact.SurgeEnded) {
            seat.replaces = null;
        } else if (fact instanceof InstanceFact.Cancelled) {
            seat.waiting = false;
            seat.cancelled = true;
            seat.abandoned = true;
        } else if (fact instanceof InstanceFact.Withdrawn) {
            seat.waiting = false;
            seat.replaces = null;
        } else if (fact instanceof InstanceFact.Forgotten) {
            seats.remove(seat.id);
        }
    }

    private void foldWorkload(WorkloadFact fact, long timeMs) {
        String name = fact.workload();
        if (fact instanceof WorkloadFact.WorkloadSet change) {
            runs.put(Allocation.of(change.spec()).revision(), change.spec().run());
            Set<Run> kept = new HashSet<>();
            for (Seat seat : seatsOf(name)) {
                boolean known = keepsEarlierRun(seat)
                        || (!seat.onTrial
                                && (seat.runsOn != null || seat.carries)
                                && Objects.equals(seat.ran, spec(name).run()));
                if (known
                        && seat.ran != null
                        && !seat.ran.equals(change.spec().run())
                        && (seat.waiting || seat.node != null)
                        && seat.lastNode != null
                        && nodes.containsKey(seat.lastNode)
                        && confirms(seat.lastNode)
                        && !isGangJob(change.spec())) {
                    kept.add(seat.ran);
                }
            }
            earlierRuns.put(name, kept);
            workloads.put(name, withImpliedAfter(change.spec()));
            statuses.put(name, change.status());
            finished.remove(name);
            waitingOf(name)
                    .forEach(seat -> seat.capsWaived &=
                            seat.runsOn != null || change.spec().kind() == WorkloadKind.SERVICE);
            placedOf(name).stream()
                    .filter(seat -> Objects.equals(seat.node, seat.runsOn))
                    .forEach(this::resize);
            sawFinish.computeIfAbsent(name, key -> new HashMap<>()).keySet().retainAll(after(change.spec()));
            finished.values().stream()
                    .filter(job -> job.rememberedUntilMs() > timeMs)
                    .forEach(job -> see(change.spec(), job));
        } else if (fact instanceof WorkloadFact.StatusSet change) {
            statuses.put(name, change.status());
        } else if (fact instanceof WorkloadFact.JobFinished job) {
            statuses.put(name, WorkloadStatus.LEAVING);
            finished.put(name, job);
            workloads.values().forEach(spec -> see(spec, job));
        } else if (fact instanceof WorkloadFact.FinishAwaited awaited) {
            requireNonNull(sawFinish.get(name)).remove(awaited.job());
        } else if (fact instanceof WorkloadFact.JobForgotten) {
            finished.remove(name);
        } else if (fact instanceof WorkloadFact.WorkloadRemoved) {
            workloads.remove(name);
            sawFinish.remove(name);
        }
    }

    /** A follower of a role also runs after it. */
    private static WorkloadSpec withImpliedAfter(WorkloadSpec spec) {
        List<Dependency> after = new ArrayList<>(spec.after());
        HardRules.hardWith(spec).stream()
                .filter(rule -> rule.role() != null && rule.workload() != null)
                .forEach(rule -> after.add(new Dependency(List.of(rule.workload()), 1, false, rule.role())));
        return spec.toBuilder().after(after).build();
    }

    private void see(WorkloadSpec watcher, WorkloadFact.JobFinished job) {
        if (after(watcher).contains(job.workload())) {
            requireNonNull(sawFinish.get(watcher.name())).merge(job.workload(), job.instances(), Math::max);
        }
    }

    static List<String> after(WorkloadSpec spec) {
        return spec.after().stream()
                .flatMap(entry -> entry.workloads().stream())
                .toList();
    }

    private void foldNode(NodeFact fact) {
        String name = fact.node();
        if (fact instanceof NodeFact.NodeSet change) {
            set.put(name, change.spec());
            leaving.remove(name);
        } else if (fact instanceof NodeFact.NodeReported change) {
            reports.put(name, change.report());
        } else if (fact instanceof NodeFact.NodeLeaving) {
            leaving.add(name);
        } else if (fact instanceof NodeFact.NodeRemoved) {
            set.remove(name);
            nodes.remove(name);
            leaving.remove(name);
            return;
        }
        NodeSpec spec = set.getOrDefault(name, NodeSpec.blank(name));
        CapacityReport report = reports.getOrDefault(name, new CapacityReport(name, Amounts.NONE, Map.of(), Map.of()));
        List<DeviceSpec> devices = new ArrayList<>();
        Map<String, Long> sums = new TreeMap<>();
        for (DeviceSpec entry : spec.devices()) {
            for (int number = 0; number < requireNonNullElse(entry.count(), 1); number++) {
                String id = entry.id() + (entry.count() == null ? "" : number);
                boolean broken = entry.broken() || spec.brokenDevices().contains(id);
                devices.add(new DeviceSpec(id, null, entry.capacity(), entry.labels(), broken));
                entry.capacity()
                        .thousandths()
                        .forEach((dimension, amount) -> sums.merge(dimension, broken ? 0 : amount, Long::sum));
            }
        }
        nodes.put(
                name,
                new NodeSpec(
                        name,
                        new Amounts(overlaid(
                                overlaid(
                                        report.capacity().thousandths(),
                                        spec.capacity().thousandths()),
                                sums)),
                        spec.reserved(),
                        spec.overcommit(),
                        overlaid(report.labels(), spec.labels()),
                        overlaid(report.metrics(), spec.metrics()),
                        spec.accepts(),
                        leaving.contains(name) && spec.mode() != NodeMode.FROZEN ? NodeMode.DRAIN : spec.mode(),
                        report.confirms(),
                        report.lease(),
                        devices,
                        List.of()));
    }

    private static <V> Map<String, V> overlaid(Map<String, V> under, Map<String, V> over) {
        Map<String, V> both = new TreeMap<>(under);
        both.putAll(over);
        return both;
    }
}
