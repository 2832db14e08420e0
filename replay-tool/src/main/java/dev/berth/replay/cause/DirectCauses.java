package dev.berth.replay.cause;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadKind;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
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

    private final CauseTracker causes;
    private final Pass pass;
    private final Map<Resource, CauseLink> freed = new HashMap<>();
    private final Map<String, CauseLink> confirmedOn = new HashMap<>();
    private @Nullable CauseLink input;
    private @Nullable CauseLink confirmation;

    DirectCauses(CauseTracker causes, Pass pass) {
        this.causes = causes;
        this.pass = pass;
    }

    CauseLink input() {
        if (input == null) {
            input = CauseLink.input(Cause.of(pass));
        }
        return input;
    }

    /** A host that does as it was told is no root: the decision that it confirms is behind it. */
    void confirmed(Entry entry, InstanceTrace trace, String node) {
        TracedDecision told = trace.latest();
        if (told != null && isOnlyAcks(pass.opened().input())) {
            confirmation = CauseLink.fact(pass, entry, told.link());
            trace.confirmed = confirmation;
            confirmedOn.put(node, confirmation);
        }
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

    /** Why the workload wants more instances, or fewer. */
    CauseLink resized(WorkloadTrace workload) {
        return workload.followsNodes() ? origin() : through(workload.changed);
    }

    CauseLink placed(WorkloadTrace workload, InstanceTrace trace, String node) {
        if (trace.queuedIn == pass.seq() && trace.queued != null) {
            return trace.queued;
        }
        for (String name : workload.needs()) {
            WorkloadTrace needed = causes.workload(name);
            CauseLink ready = needed == null
                    ? null
                    : inThisPass(needed.spec.kind() == WorkloadKind.JOB ? needed.left : needed.arrived);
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
        return switch (reason) {
            case REQUESTED ->
                entry.event() instanceof InstanceFact.RestartDue ? through(workload.redefined) : resized(workload);
            case GANG -> through(inThisPass(workload.left));
            case FINISHED, TIMED_OUT -> trace.ended != null ? through(trace.ended) : timeUp(id);
            case FAILED -> through(trace.ended);
            case LOST -> through(trace.ended != null ? trace.ended : causes.lost.get(node));
            case DRAINED -> {
                CauseTracker.Emptying emptying = causes.emptying.get(node);
                yield through(emptying == null ? null : emptying.input());
            }
            case MANUAL -> through(trace.ordered);
            case REBALANCED -> through(causes.rebalance);
            case DEPENDENCY, TOGETHER -> other == null ? origin() : followed(other);
            case INELIGIBLE -> through(other == null ? null : inThisPass(other.arrived));
            case REPACKED, PREEMPTED, RECLAIMED -> {
                InstanceFact.Placed next = nextPlaced(entry, it -> it.workload().equals(name));
                InstanceTrace newcomer = other == null || next == null
                        ? null
                        : other.instances.get(next.instance().number());
                yield through(newcomer != null && newcomer.queuedIn == pass.seq() ? newcomer.queued : null);
            }
            case OVERLOADED, PREFERRED -> {
                InstanceFact.Placed next = nextPlaced(entry, id::equals);
                yield through(next == null ? null : freed.get(new Resource(Resource.Kind.NODE, next.node())));
            }
            case ADOPTED -> origin();
        };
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
        return confirmedOn.getOrDefault(node, origin());
    }

    /** A timer that is due fires in whichever pass comes first, whose input is then not to blame. */
    private CauseLink timeUp(InstanceId id) {
        return CauseLink.input(new Cause(
                pass.seq(),
                Instant.ofEpochMilli(pass.timeMs()),
                Cause.Kind.TIMER,
                null,
                null,
                null,
                "a timer fired, as " + id + " had run for its duration"));
    }

    private InstanceFact.@Nullable Placed nextPlaced(Entry after, Predicate<InstanceId> wanted) {
        List<Entry> entries = pass.entries();
        for (Entry entry : entries.subList((int) (after.seq() - pass.seq()), entries.size())) {
            if (entry.event() instanceof InstanceFact.Placed placed && wanted.test(placed.instance())) {
                return placed;
            }
        }
        return null;
    }

    private CauseLink origin() {
        return confirmation != null ? confirmation : input();
    }

    private CauseLink through(@Nullable CauseLink reason, CauseLink trigger) {
        if (reason == null) {
            return trigger;
        }
        return reason.passSeq() == pass.seq() ? reason : trigger.after(reason);
    }

    private @Nullable CauseLink inThisPass(@Nullable CauseLink link) {
        return link != null && link.passSeq() == pass.seq() ? link : null;
    }

    /** Any cap that two groups share is under the same top-level group. */
    private static List<Resource> resources(WorkloadTrace workload, String node) {
        List<Resource> resources = new ArrayList<>(List.of(new Resource(Resource.Kind.NODE, node)));
        workload.spec.counters().dimensions().forEach(name -> resources.add(new Resource(Resource.Kind.COUNTER, name)));
        String group = workload.spec.group();
        if (group != null) {
            String top = group.substring(0, (group + ".").indexOf('.'));
            resources.add(new Resource(Resource.Kind.GROUP, top.toLowerCase(Locale.ROOT)));
        }
        return resources;
    }

    private static boolean isOnlyAcks(Input input) {
        return input instanceof Ack
                || (input instanceof Request request
                        && request.equals(Request.withId(request.id())
                                .by(request.by())
                                .note(request.note())
                                .acks(request.acks())
                                .build()));
    }
}
