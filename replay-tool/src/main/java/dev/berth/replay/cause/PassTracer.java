package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Request;
import dev.berth.replay.cause.TracedDecision.Departure;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Goes through one pass, and files each fact with the cause that {@link DirectCauses} finds for it. */
final class PassTracer {
    private final CauseTracker causes;
    private final Pass pass;
    private final Consumer<TracedDecision> observer;
    private final DirectCauses why;
    private final RoleTracer roles;
    private final List<String> gone = new ArrayList<>();

    PassTracer(CauseTracker causes, Pass pass, Consumer<TracedDecision> observer) {
        this.causes = causes;
        this.pass = pass;
        this.observer = observer;
        this.why = new DirectCauses(causes, pass);
        this.roles = new RoleTracer(pass, why);
    }

    void run() {
        for (Entry entry : pass.entries()) {
            Event event = entry.event();
            if (event instanceof InstanceFact fact) {
                instance(entry, fact, known(entry, fact.instance().workload()));
            } else if (event instanceof Decision decision) {
                observer.accept(decision(entry, decision, known(entry, decision.workload())));
            } else if (event instanceof HostFact fact) {
                host(entry, fact, known(entry, fact.instance().workload()));
            } else if (event instanceof WorkloadFact fact) {
                workload(entry, fact);
            } else if (event instanceof NodeFact fact) {
                node(entry, fact);
                causes.fencing.see(pass, entry, fact, why);
            } else if (event instanceof PoolFact.RebalanceSet
                    && pass.opened().input() instanceof Request request
                    && request.rebalanceMaxMoves() != null) {
                causes.rebalance = why.input();
            } else if (event instanceof PoolFact fact) {
                causes.reservations.see(pass, entry, fact, why);
            }
        }
        // Only now, as later facts of the pass may lead back to them.
        gone.forEach(causes::dropIfGone);
    }

    private WorkloadTrace known(Entry entry, String name) {
        WorkloadTrace workload = causes.workload(name);
        if (workload == null) {
            throw new JournalException("entry #" + entry.seq() + " of pool " + pass.pool() + " is about " + name
                    + ", which the pool does not have. Run berth verify to find where the journal first goes wrong.");
        }
        return workload;
    }

    private void instance(Entry entry, InstanceFact fact, WorkloadTrace workload) {
        InstanceTrace trace = workload.instance(fact.instance());
        if (fact instanceof InstanceFact.Asked asked && asked.replaces() != null) {
            workload.surges.put(fact.instance().number(), asked.replaces());
            workload.queued = why.surged(workload, requireNonNull(workload.instances.get(asked.replaces())));
            trace.ask(workload.queued, pass.seq());
        } else if (fact instanceof InstanceFact.SurgeEnded || fact instanceof InstanceFact.Withdrawn) {
            workload.surges.remove(fact.instance().number());
        } else if (fact instanceof InstanceFact.Asked) {
            workload.queued = why.asked(workload, trace);
            trace.ask(workload.queued, pass.seq());
        } else if (fact instanceof InstanceFact.Adopted adopted) {
            workload.arrived = why.input();
            trace.adopt(adopted.node(), why.input(), pass.seq());
        } else if (fact instanceof InstanceFact.Placed placed) {
            workload.arrived = CauseLink.fact(pass, entry, why.placed(workload, trace, placed.node()));
            trace.place(workload.arrived, placed.node(), shifts(entry, placed, trace));
        } else if (fact instanceof InstanceFact.Assigned assigned) {
            if (assigned.inPlace()) {
                trace.devices = assigned.devices();
            }
            // Of an adopted copy, the start that follows tells.
            if (assigned.inPlace() && trace.started != null && trace.copy() != null) {
                causes.booked.put(entry.seq(), trace.copy());
            }
            trace.assigned = trace.copy() == null || assigned.devices().equals(trace.devices)
                    ? null
                    : CauseLink.fact(pass, entry, why.assigned(workload, trace));
        } else if (fact instanceof InstanceFact.Unplaced unplaced) {
            Departure left = departure(entry, workload, unplaced.node(), unplaced.reason(), unplaced.cause());
            trace.leave(left);
            roles.lose(workload, trace, left);
            if (unplaced.reason().isForGood()) {
                workload.surges.remove(fact.instance().number());
            }
            workload.queued = left.link();
            why.freed(workload, unplaced.node(), left.link());
        } else if (fact instanceof InstanceFact.RestartDue due && trace.copy() != null) {
            trace.restart(departure(entry, workload, trace.copy(), due.reason(), due.cause()));
        } else if (fact instanceof InstanceFact.RoleChosen chosen) {
            roles.chosen(entry, chosen, workload);
        } else if (fact instanceof InstanceFact.MoveAsked) {
            trace.ordered = why.input();
        }
    }

    /** Whether it restarts on other devices for the reason that took it off, so that the evidence is that of its leaving. */
    private boolean shifts(Entry entry, InstanceFact.Placed placed, InstanceTrace trace) {
        return trace.departure != null
                && trace.departure.reason() != Reason.REQUESTED
                && !placed.devices().equals(trace.devices)
                && pass.entries().get((int) (entry.seq() - pass.seq()) + 1).event()
                        instanceof InstanceFact.RestartDue due
                && due.instance().equals(placed.instance())
                && due.reason() == trace.departure.reason();
    }

    private Departure departure(
            Entry entry, WorkloadTrace workload, String node, Reason reason, @Nullable String other) {
        InstanceId id = ((InstanceFact) entry.event()).instance();
        CauseLink link = CauseLink.fact(pass, entry, why.left(entry, workload, node, reason, other));
        WorkloadTrace newcomer = other != null && reason.makesWay() ? causes.workload(other) : null;
        workload.left = link;
        workload.leftIn = pass.seq();
        InstanceTrace trace = workload.instance(id);
        // One that is no longer wanted, or had no copy to lose, leaves its gang whole.
        boolean retired = entry.event() instanceof InstanceFact.Unplaced
                && (reason == Reason.REQUESTED || reason == Reason.FINISHED);
        if (reason != Reason.GANG && !retired && trace.copy() != null) {
            workload.broken = link;
        }
        if (reason == Reason.TIMED_OUT && workload.timedOut == null) {
            workload.timedOut = link;
        }
        return new Departure(
                link,
                id,
                node,
                reason,
                other,
                newcomer == null ? null : newcomer.changed(),
                reason == Reason.FAILED && trace.fatal,
                trace.copy() == null ? List.of() : trace.devices);
    }

    private TracedDecision decision(Entry entry, Decision decision, WorkloadTrace workload) {
        if (decision instanceof Decision.Start start) {
            InstanceTrace trace = workload.instance(start.instance());
            return trace.start(
                    CauseLink.fact(pass, entry, why.started(workload, trace, start.node())),
                    start,
                    start.revision() != workload.traits.revision());
        }
        if (decision instanceof Decision.Stop stop) {
            InstanceTrace trace = workload.instance(stop.instance());
            Departure left = trace.behind(stop);
            CauseLink parent = why.through(left == null ? null : left.link(), trace, stop.node());
            return trace.stop(CauseLink.fact(pass, entry, parent), stop);
        }
        if (decision instanceof Decision.RoleChange change) {
            return roles.changed(entry, change, workload.instance(change.instance()));
        }
        workload.wait = new TracedDecision(CauseLink.fact(pass, entry, why.through(workload.queued)), null, null, null);
        return workload.wait;
    }

    private void host(Entry entry, HostFact fact, WorkloadTrace workload) {
        InstanceTrace trace = workload.instance(fact.instance());
        Departure leaving = trace.leaving();
        if (fact instanceof HostFact.Stuck stuck) {
            causes.fencing.heldUp(stuck.node(), why.input());
        }
        if (fact instanceof HostFact.StartConfirmed confirmed) {
            why.confirmed(entry, trace, trace.latest(), confirmed.node());
        } else if (fact instanceof HostFact.StopConfirmed confirmed) {
            why.confirmed(entry, trace, trace.latest(), confirmed.node());
            if (confirmed.finished()) {
                trace.finish();
            }
        } else if (fact instanceof HostFact.RoleConfirmed confirmed) {
            roles.confirmed(entry, confirmed, trace);
        } else if (fact instanceof HostFact.Ended ended) {
            trace.ended = ended.reason() == Reason.LOST ? why.through(causes.lost.get(ended.node())) : why.input();
            trace.fatal = ended.fatal();
            if (ended.reason() == Reason.FAILED) {
                workload.countFailure(ended);
            } else if (ended.reason() == Reason.FINISHED) {
                trace.finish();
            }
        } else if (fact instanceof HostFact.Stuck && trace.copy() != null) {
            trace.ended = why.input();
        } else if (fact instanceof HostFact.BackoffEnded) {
            trace.backoffEnded = why.timer(entry);
            workload.backoffEnded = trace.backoffEnded;
        } else if (fact instanceof HostFact.RestraintEnded) {
            trace.restraintEnded = why.timer(entry);
        } else if (fact instanceof HostFact.StayedUp) {
            why.stayedUp(entry, workload, trace);
        } else if (fact instanceof HostFact.Released && leaving != null) {
            workload.broken = leaving.link();
            workload.left = leaving.link();
            workload.leftIn = pass.seq();
        }
    }

    private void workload(Entry entry, WorkloadFact fact) {
        if (fact instanceof WorkloadFact.WorkloadSet set) {
            WorkloadTrace workload = causes.set(Traits.of(set.spec()), why.input());
            workload.status = set.status();
            workload.changed = why.input();
            return;
        }
        WorkloadTrace workload = causes.workload(fact.workload());
        if (workload == null) {
            return;
        }
        if (fact instanceof WorkloadFact.StatusSet set) {
            workload.status = set.status();
            workload.changed = why.input();
        } else if (fact instanceof WorkloadFact.FailuresCleared cleared && cleared.node() != null) {
            if (workload.lapse(cleared.node())) {
                why.lapsed(entry, fact.workload(), cleared.node());
            }
        } else if (fact instanceof WorkloadFact.FailuresCleared || fact instanceof WorkloadFact.JobReopened) {
            workload.clearFailures();
            workload.changed = why.input();
        } else if (fact instanceof WorkloadFact.DeferralEnded) {
            why.cameDue(entry, fact.workload());
        } else if (fact instanceof WorkloadFact.WaitEnded) {
            workload.wait = null;
        } else if (fact instanceof WorkloadFact.WorkloadRemoved || fact instanceof WorkloadFact.JobFinished) {
            workload.wait = null;
            workload.gone = true;
            gone.add(fact.workload());
        }
    }

    private void node(Entry entry, NodeFact fact) {
        if (fact instanceof NodeFact.FailuresLapsed) {
            why.lapsed(entry, null, fact.node());
        } else if (fact instanceof NodeFact.NodeAttributeSet) {
            why.wroteAttribute();
        } else if (fact instanceof NodeFact.NodeSet set) {
            setMode(set.node(), set.spec().mode());
        } else if (fact instanceof NodeFact.NodeLeaving) {
            setMode(fact.node(), NodeMode.DRAIN);
        } else if (fact instanceof NodeFact.NodeRemoved) {
            causes.emptying.remove(fact.node());
            causes.lost.remove(fact.node());
        } else if (fact instanceof NodeFact.NodeFenced
                || (fact instanceof NodeFact.LivenessSet set && set.liveness() == Liveness.LOST)) {
            causes.lost.put(fact.node(), why.input());
        }
    }

    private void setMode(String node, NodeMode mode) {
        CauseTracker.Emptying before = causes.emptying.get(node);
        if (mode != NodeMode.DRAIN && mode != NodeMode.EVACUATE) {
            causes.emptying.remove(node);
        } else if (before == null || before.mode() != mode) {
            causes.emptying.put(node, new CauseTracker.Emptying(mode, why.input()));
        }
    }
}
