package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Reservation;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what each fact of one pass follows from: an earlier fact where the rules tie the two, else the pass's input. */
final class DirectCauses {
    /** Something that one instance gives up and another can take. */
    private record Resource(Kind kind, String name) {
        enum Kind {
            NODE,
            GROUP,
            COUNTER
        }
    }

    /** What kept a workload off a node or, without one, everything that had a choice. */
    private record Bar(@Nullable String workload, String node) {}

    private final CauseTracker causes;
    private final Pass pass;
    private final Map<Resource, CauseLink> freed = new HashMap<>();
    private final Map<String, CauseLink> confirmedOn = new HashMap<>();
    private final Map<Bar, CauseLink> lapsed = new HashMap<>();
    private final Map<String, CauseLink> cameDue = new HashMap<>();
    private final Map<Reservation, CauseLink> closed = new LinkedHashMap<>();
    private final Set<InstanceId> acked = new HashSet<>();
    private final @Nullable CauseLink fencing;
    private @Nullable CauseLink input;
    private @Nullable CauseLink confirmation;
    private @Nullable Map<Bar, String> drainedBy;
    private boolean wroteAttributes;

    DirectCauses(CauseTracker causes, Pass pass) {
        this.causes = causes;
        this.pass = pass;
        this.fencing = causes.fencing.behind(pass);
        if (pass.isOnlyAcks()) {
            pass.acks().forEach(ack -> acked.add(ack.instance()));
        }
    }

    CauseLink input() {
        if (input == null) {
            input = CauseLink.input(Cause.of(pass));
            input = fencing == null ? input : input.after(fencing);
        }
        return input;
    }

    /** A host that does as it was told is no root: the decision that it confirms is behind it. */
    void confirmed(Entry entry, InstanceTrace trace, @Nullable TracedDecision told, String node) {
        if (told != null && acked.contains(((HostFact) entry.event()).instance())) {
            confirmation = CauseLink.fact(pass, entry, told.link());
            trace.confirmed = confirmation;
            confirmedOn.put(node, confirmation);
        }
    }

    void wroteAttribute() {
        wroteAttributes = true;
    }

    /** Why an instance is chosen as a primary. */
    CauseLink chosen(WorkloadTrace workload, InstanceTrace trace, Reason reason) {
        TracedDecision.Departure before = trace.role.predecessor;
        if (before != null) {
            return through(before.link(), rescored(workload, trace));
        }
        return reason == Reason.ADOPTED || reason == Reason.MANUAL
                ? input()
                : through(workload.changed, rescored(workload, trace));
    }

    /** Why one that is not to stop is chosen no longer. */
    CauseLink deposed(WorkloadTrace workload, InstanceTrace trace, Reason reason) {
        return switch (reason) {
            case REQUESTED -> through(workload.changed);
            case MANUAL -> input();
            case FAILED -> through(trace.ended);
            case DRAINED -> emptied(workload, requireNonNull(trace.seat));
            case DEPENDENCY ->
                workload.traits.promotionNeeds().stream()
                        .map(causes::workload)
                        .filter(needed -> needed != null
                                && (needed.leftIn == pass.seq() || inThisPass(needed.roleChanged) != null))
                        .findFirst()
                        .map(needed -> requireNonNullElseGet(inThisPass(needed.roleChanged), () -> followed(needed)))
                        .orElseGet(this::origin);
            default -> rescored(workload, trace);
        };
    }

    /** What changed how the candidates stand. A score that comes with a confirmation is news of its own. */
    private CauseLink rescored(WorkloadTrace workload, InstanceTrace trace) {
        if (wroteAttributes) {
            return input();
        }
        return Stream.of(
                        inThisPass(workload.stayedUp),
                        lapsed.get(new Bar(workload.traits.name(), requireNonNull(trace.seat))))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(this::origin);
    }

    /** The change of role in this pass that a rule of the workload may have heeded. */
    private @Nullable CauseLink roleChange(WorkloadTrace workload, @Nullable WorkloadTrace target) {
        return target != null && workload.traits.heedsRoles() ? inThisPass(target.roleChanged) : null;
    }

    private CauseLink emptied(WorkloadTrace workload, String node) {
        CauseTracker.Emptying emptying = causes.emptying.get(node);
        CauseLink window = emptying != null && emptying.mode() == NodeMode.DRAIN
                ? null
                : causes.reservations.draining(
                        workload.traits,
                        node,
                        pass,
                        emptying == null,
                        () -> drainedBy().get(new Bar(workload.traits.name(), node)));
        return through(window != null || emptying == null ? window : emptying.input());
    }

    /** The requests that this pass's stops for a drain go back to. */
    private Map<Bar, String> drainedBy() {
        if (drainedBy == null) {
            drainedBy = new HashMap<>();
            for (Entry entry : pass.entries()) {
                if (entry.event() instanceof Decision.Stop stop
                        && stop.reason() == Reason.DRAINED
                        && stop.request() != null) {
                    drainedBy.put(new Bar(stop.workload(), stop.node()), stop.request());
                }
            }
        }
        return drainedBy;
    }

    void cameDue(Entry entry, String workload) {
        cameDue.put(workload, timer(entry));
    }

    void windowClosed(Entry entry, Reservation reservation) {
        closed.put(reservation, timer(entry));
    }

    CauseLink timer(Entry fired) {
        return CauseLink.input(Cause.timer(pass, fired.event()));
    }

    /** A copy that needs no time to count as up does so in the pass that starts or confirms it, and no timer is to blame. */
    void stayedUp(Entry entry, WorkloadTrace workload, InstanceTrace trace) {
        TracedDecision started = trace.latest();
        if (inThisPass(trace.confirmed) == null && (started == null || inThisPass(started.link()) == null)) {
            workload.stayedUp = timer(entry);
        }
    }

    void lapsed(Entry entry, @Nullable String workload, String node) {
        lapsed.put(new Bar(workload, node), timer(entry));
    }

    void freed(WorkloadTrace workload, String node, CauseLink departure) {
        resources(workload, node).forEach(resource -> freed.put(resource, departure));
    }

    /** A reason from an earlier pass, by way of what set this one off. */
    CauseLink through(@Nullable CauseLink reason) {
        return through(reason, origin());
    }

    /** Of several confirmations, it takes the instance's own, else one from its node. */
    CauseLink through(@Nullable CauseLink reason, InstanceTrace trace, String node) {
        CauseLink own = inThisPass(trace.confirmed);
        return through(reason, own != null ? own : confirmedOn.getOrDefault(node, origin()));
    }

    /** A start that a backoff held up, its own or in a gang any member's, comes by way of that timer. */
    CauseLink started(WorkloadTrace workload, InstanceTrace trace, String node) {
        CauseLink timer = inThisPass(workload.isGangJob() ? workload.backoffEnded : trace.backoffEnded);
        return timer != null && inThisPass(trace.confirmed) == null
                ? through(trace.behindStart(), timer)
                : through(trace.behindStart(), trace, node);
    }

    /** A gang's member that had finished is asked for again when the gang is retried. */
    CauseLink asked(WorkloadTrace workload, InstanceTrace trace) {
        boolean retried = workload.isGangJob()
                && trace.hasFinished()
                && workload.broken != null
                && inThisPass(workload.changed) == null;
        return retried ? through(workload.broken) : resized(workload);
    }

    /** Why a successor is asked for. */
    CauseLink surged(WorkloadTrace workload, InstanceTrace old) {
        CauseTracker.Emptying emptying = causes.emptying.get(old.seat);
        CauseLink window = old.seat == null
                ? null
                : causes.reservations.draining(workload.traits, old.seat, pass, false, () -> null);
        return emptying != null && emptying.mode() == NodeMode.DRAIN
                ? through(emptying.input())
                : window != null ? through(window) : rolled(workload);
    }

    /** Why a running instance gets other devices: its own change, else whatever freed them or changed the node. */
    CauseLink assigned(WorkloadTrace workload, InstanceTrace trace) {
        CauseLink own = inThisPass(workload.changed);
        return own != null ? own : whoFreed(workload, requireNonNull(trace.copy()));
    }

    /** Of a new {@code run} and other devices, the later is why it has its turn. */
    private CauseLink restarted(WorkloadTrace workload, InstanceTrace trace) {
        return trace.assigned != null && trace.assigned.seq() > workload.redefined.seq()
                ? through(trace.assigned, requireNonNullElse(inThisPass(workload.stayedUp), origin()))
                : rolled(workload);
    }

    private CauseLink rolled(WorkloadTrace workload) {
        return through(workload.redefined, requireNonNullElse(inThisPass(workload.stayedUp), origin()));
    }

    /** Why the workload wants more instances, or fewer. */
    private CauseLink resized(WorkloadTrace workload) {
        return workload.followsNodes() ? origin() : through(workload.changed);
    }

    CauseLink placed(WorkloadTrace workload, InstanceTrace trace, String node) {
        if (trace.queuedIn == pass.seq() && trace.queued != null) {
            return trace.queued;
        }
        CauseLink due = cameDue.get(workload.traits.name());
        if (due != null) {
            return due;
        }
        for (String name : workload.traits.needs()) {
            WorkloadTrace needed = causes.workload(name);
            CauseLink ready = needed == null ? null : inThisPass(needed.traits.job() ? needed.left : needed.arrived);
            ready = roleChange(workload, needed) != null ? roleChange(workload, needed) : ready;
            if (ready != null) {
                return ready;
            }
        }
        return whoFreed(workload, node);
    }

    CauseLink left(Entry entry, WorkloadTrace workload, String node, Reason reason, @Nullable String name) {
        InstanceId id = ((InstanceFact) entry.event()).instance();
        InstanceTrace trace = workload.instance(id);
        WorkloadTrace other = name == null ? null : causes.workload(name);
        CauseLink ofRole = roleChange(workload, other);
        return switch (reason) {
            case REQUESTED ->
                entry.event() instanceof InstanceFact.RestartDue || workload.surges.containsValue(id.number())
                        ? restarted(workload, trace)
                        : workload.surges.containsKey(id.number()) ? origin() : resized(workload);
            case CANCELLED -> input();
            case GANG -> through(workload.broken);
            case FINISHED -> trace.ended != null ? through(trace.ended) : timer(entry);
            case TIMED_OUT ->
                workload.isGangJob() && workload.timedOut != null ? through(workload.timedOut) : timer(entry);
            case FAILED -> through(trace.ended, requireNonNullElse(inThisPass(trace.backoffEnded), origin()));
            case LOST -> through(trace.ended != null ? trace.ended : causes.lost.get(node));
            case DRAINED -> emptied(workload, node);
            case MANUAL -> through(trace.ordered);
            case REBALANCED -> through(causes.rebalance);
            case DEPENDENCY, TOGETHER -> ofRole != null ? ofRole : other == null ? origin() : followed(other);
            case INELIGIBLE -> ofRole != null ? ofRole : through(other == null ? null : inThisPass(other.arrived));
            case REPACKED, PREEMPTED, RECLAIMED -> {
                InstanceFact.Placed next =
                        pass.nextPlaced(entry.seq(), it -> it.workload().equals(name));
                InstanceTrace newcomer = other == null || next == null
                        ? null
                        : other.instances.get(next.instance().number());
                yield through(newcomer == null || name == null ? null : enabled(newcomer, new Bar(name, node)));
            }
            case OVERLOADED, PREFERRED -> {
                InstanceFact.Placed next = pass.nextPlaced(entry.seq(), id::equals);
                yield through(next == null ? null : opened(id.workload(), next.node()));
            }
            case ADOPTED, STRAY -> origin();
        };
    }

    /** What made the node worth moving to, if this pass did. */
    private @Nullable CauseLink opened(String workload, String node) {
        return Stream.of(
                        freed.get(new Resource(Resource.Kind.NODE, node)),
                        lapsed.get(new Bar(workload, node)),
                        lapsed.get(new Bar(null, node)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** What let the newcomer claim room, if this pass did. */
    private @Nullable CauseLink enabled(InstanceTrace newcomer, Bar ban) {
        if (newcomer.queuedIn == pass.seq()) {
            return newcomer.queued;
        }
        return lapsed.getOrDefault(ban, inThisPass(newcomer.restraintEnded));
    }

    private CauseLink followed(WorkloadTrace target) {
        if (target.leftIn == pass.seq()) {
            return through(target.left);
        }
        CauseLink arrived = inThisPass(target.arrived);
        return through(arrived != null ? arrived : inThisPass(target.queued));
    }

    private CauseLink whoFreed(WorkloadTrace workload, String node) {

        for (Resource resource : resources(workload, node)) {
            CauseLink departure = freed.get(resource);
            if (departure != null) {
                return departure;
            }
        }
        for (Map.Entry<Reservation, CauseLink> window : closed.entrySet()) {
            if (ReservationChains.mayCover(window.getKey(), node)) {
                return window.getValue();
            }
        }
        return lapsed.getOrDefault(new Bar(workload.traits.name(), node), confirmedOn.getOrDefault(node, origin()));
    }

    private CauseLink origin() {
        return confirmation != null ? confirmation : input();
    }

    private CauseLink through(@Nullable CauseLink reason, CauseLink trigger) {
        if (reason == null) {
            return trigger;
        }
        if (reason.passSeq() == pass.seq()) {
            return reason;
        }
        return fencing != null && trigger == input ? FenceChains.spliced(trigger, reason) : trigger.after(reason);
    }

    private @Nullable CauseLink inThisPass(@Nullable CauseLink link) {
        return link != null && link.passSeq() == pass.seq() ? link : null;
    }

    /** Any cap that two groups share is under the same top-level group. */
    private static List<Resource> resources(WorkloadTrace workload, String node) {
        List<Resource> resources = new ArrayList<>(List.of(new Resource(Resource.Kind.NODE, node)));
        workload.traits.counters().forEach(name -> resources.add(new Resource(Resource.Kind.COUNTER, name)));
        if (workload.traits.topGroup() != null) {
            resources.add(new Resource(Resource.Kind.GROUP, workload.traits.topGroup()));
        }
        return resources;
    }
}
