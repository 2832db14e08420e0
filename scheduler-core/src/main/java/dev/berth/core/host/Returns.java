package dev.berth.core.host;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;

/** Adopts an instance that was given up for lost and still waits when its node returns. */
public final class Returns implements Duty {
    private final Pool pool;
    private final SetMultimap<String, Instance> byNode = LinkedHashMultimap.create();
    private final Agenda<Instance> agenda = new Agenda<>(Instance.STABLE_ORDER);

    public Returns(Pool pool) {
        this.pool = pool;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(changes.instances(), Returns::mayStillRun);
        if (!byNode.isEmpty()) {
            changes.nodes().forEach(node -> agenda.addIf(byNode.removeAll(node.name()), Returns::mayStillRun));
        }
    }

    private static boolean mayStillRun(Instance instance) {
        return instance.state().past().mayStillRun() && instance.isWaiting();
    }

    @Override
    public boolean step() {
        return agenda.step(instance -> {
            if (!mayStillRun(instance) || instance.workload().spec().frozen()) {
                return false;
            }
            String name = requireNonNull(instance.lastNode());
            Node node = pool.nodes().named(name);
            if (node == null || node.health().isLost()) {
                byNode.put(name, instance);
            } else if (node.health().fencedSeq() <= instance.state().seat().sinceSeq()) {
                pool.record(new InstanceFact.Adopted(instance.id(), node.name()));
            }
            return false;
        });
    }
}
