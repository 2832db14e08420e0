package dev.berth.replay.cause;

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
import dev.berth.replay.cause.Published.Departure;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Goes through one pass, and files each fact with the cause that {@link Antecedents} finds for it. */
final class Tracing {
    private final Causes causes;
    private final Pass pass;
    private final Consumer<Published> observer;
    private final Antecedents why;
    private final List<String> gone = new ArrayList<>();

    Tracing(Causes causes, Pass pass, Consumer<Published> observer) {
        this.causes = causes;
        this.pass = pass;
        this.observer = observer;
        this.why = new Antecedents(causes, pass);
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
                workload(fact);
            } else if (event instanceof NodeFact fact) {
                node(fact);
            } else if (event instanceof PoolFact.RebalanceSet
                    && pass.opened().input() instanceof Request request
                    && request.rebalanceMaxMoves() != null) {
                causes.rebalance = why.input();
            }
        }
        // Only now, as later facts of the pass may lead back to them.
        gone.forEach(name -> causes.workloads.computeIfPresent(name, (key, it) -> it.gone ? null : it));
    }

    private WorkloadTrail known(Entry entry, String name) {
        WorkloadTrail workload = causes.workload(name);
        if (workload == null) {
            throw new JournalException("entry #" + entry.seq() + " of pool " + pass.pool() + " is about " + name
                    + ", which the pool does not have. Run berth verify to find where the journal first goes wrong.");
        }
        return workload;
    }

    private void instance(Entry entry, InstanceFact fact, WorkloadTrail workload) {
        Trail trail = workload.instance(fact.instance());
        if (fact instanceof InstanceFact.Asked) {
            workload.queued = why.resized(workload);
            trail.ask(workload.queued, pass.seq());
        } else if (fact instanceof InstanceFact.Adopted adopted) {
            workload.arrived = why.input();
            trail.adopt(adopted.node(), why.input(), pass.seq());
        } else if (fact instanceof InstanceFact.Placed placed) {
            workload.arrived = Link.fact(pass, entry, why.placed(workload, trail, placed.node()));
            trail.place(workload.arrived, placed.node());
        } else if (fact instanceof InstanceFact.Unplaced unplaced) {
            Departure left = departure(entry, workload, unplaced.node(), unplaced.reason(), unplaced.cause());
            trail.leave(left);
            workload.queued = left.link();
            why.freed(workload, unplaced.node(), left.link());
        } else if (fact instanceof InstanceFact.RestartDue due && trail.copy() != null) {
            trail.restart(departure(entry, workload, trail.copy(), due.reason(), due.cause()));
        } else if (fact instanceof InstanceFact.MoveAsked) {
            trail.ordered = why.input();
        } else if (fact instanceof InstanceFact.Forgotten
                && !causes.keeps(fact.instance().workload())) {
            workload.instances.remove(fact.instance().number());
        }
    }

    private Departure departure(
            Entry entry, WorkloadTrail workload, String node, Reason reason, @Nullable String other) {
        InstanceId id = ((InstanceFact) entry.event()).instance();
        Link link = Link.fact(pass, entry, why.left(entry, workload, node, reason, other));
        WorkloadTrail newcomer = other != null && reason.makesWay() ? causes.workload(other) : null;
        workload.left = link;
        workload.leftIn = pass.seq();
        return new Departure(link, id, node, reason, other, newcomer == null ? null : newcomer.changed());
    }

    private Published decision(Entry entry, Decision decision, WorkloadTrail workload) {
        if (decision instanceof Decision.Start start) {
            Trail trail = workload.instance(start.instance());
            return trail.start(Link.fact(pass, entry, why.through(trail.behindStart(), trail, start.node())), start);
        }
        if (decision instanceof Decision.Stop stop) {
            Trail trail = workload.instance(stop.instance());
            Departure left = trail.behind(stop);
            Link parent = why.through(left == null ? null : left.link(), trail, stop.node());
            return trail.stop(Link.fact(pass, entry, parent), stop);
        }
        workload.wait = new Published(Link.fact(pass, entry, why.through(workload.queued)), null, null, null);
        return workload.wait;
    }

    private void host(Entry entry, HostFact fact, WorkloadTrail workload) {
        Trail trail = workload.instance(fact.instance());
        Departure leaving = trail.leaving();
        if (fact instanceof HostFact.StartConfirmed confirmed) {
            why.confirmed(entry, trail, confirmed.node());
        } else if (fact instanceof HostFact.StopConfirmed confirmed) {
            why.confirmed(entry, trail, confirmed.node());
        } else if (fact instanceof HostFact.Ended ended) {
            trail.ended = ended.reason() == Reason.LOST ? why.through(causes.lost.get(ended.node())) : why.input();
        } else if (fact instanceof HostFact.Released && leaving != null) {
            workload.left = leaving.link();
            workload.leftIn = pass.seq();
        }
    }

    private void workload(WorkloadFact fact) {
        if (fact instanceof WorkloadFact.WorkloadSet set) {
            WorkloadTrail workload = causes.workloads.computeIfAbsent(
                    set.workload(), name -> new WorkloadTrail(set.spec(), why.input()));
            workload.set(set.spec(), why.input());
            workload.status = set.status();
            workload.changed = why.input();
            return;
        }
        WorkloadTrail workload = causes.workload(fact.workload());
        if (workload == null) {
            return;
        }
        if (fact instanceof WorkloadFact.StatusSet set) {
            workload.status = set.status();
            workload.changed = why.input();
        } else if (fact instanceof WorkloadFact.FailuresCleared cleared && cleared.node() == null) {
            workload.changed = why.input();
        } else if (fact instanceof WorkloadFact.WaitEnded) {
            workload.wait = null;
        } else if (fact instanceof WorkloadFact.WorkloadRemoved || fact instanceof WorkloadFact.JobFinished) {
            workload.wait = null;
            workload.gone = true;
            if (!causes.keeps(fact.workload())) {
                gone.add(fact.workload());
            }
        }
    }

    private void node(NodeFact fact) {
        if (fact instanceof NodeFact.NodeSet set) {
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
        Causes.Emptying before = causes.emptying.get(node);
        if (mode != NodeMode.DRAIN && mode != NodeMode.EVACUATE) {
            causes.emptying.remove(node);
        } else if (before == null || before.mode() != mode) {
            causes.emptying.put(node, new Causes.Emptying(mode, why.input()));
        }
    }
}
