package dev.berth.core.host;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.HostFact;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;

/** When a lost node returns, adopts what was given up there and still waits, and lets the restarts that it missed begin. */
public final class NodeReturns extends Duty {
    private final Pool pool;
    private final SetMultimap<String, Instance> byNode = LinkedHashMultimap.create();
    private final Agenda<Instance> agenda = new Agenda<>(Instance.STABLE_ORDER);

    public NodeReturns(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.HOSTS;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(changes.instances(), instance -> mayStillRun(instance) || instance.owesRestart());
        if (!byNode.isEmpty()) {
            changes.nodes().forEach(node -> agenda.addIf(byNode.removeAll(node.name()), NodeReturns::mayStillRun));
        }
    }

    /** The rest of a gang job has stopped, so what is left of it there is of no use. */
    private static boolean mayStillRun(Instance instance) {
        return instance.state().past().mayStillRun()
                && instance.isWaiting()
                && !instance.workload().isGangJob();
    }

    @Override
    public boolean step() {
        return agenda.step(instance -> {
            if (instance.owesRestart()
                    && instance.keepsCopy()
                    && !instance.host().health().isLost()) {
                pool.record(new HostFact.Released(instance.id()));
            }
            if (!mayStillRun(instance) || instance.workload().isFrozen()) {
                return false;
            }
            String name = requireNonNull(instance.lastNode());
            Node node = pool.nodes().named(name);
            // Removing a node forgets that it was fenced, so one that was is watched too.
            if (node == null
                    || node.health().isLost()
                    || node.health().fencedSeq() > instance.state().seat().sinceSeq()) {
                byNode.put(name, instance);
            } else {
                Reseating.adopt(pool, instance.id(), node);
            }
            return false;
        });
    }
}
