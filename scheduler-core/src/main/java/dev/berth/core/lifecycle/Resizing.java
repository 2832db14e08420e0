package dev.berth.core.lifecycle;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;

/** Gives placed instances their workload's demand when that changes. A copy of an earlier {@code run} keeps its own. */
public final class Resizing extends Duty {
    private final Pool pool;
    private final Agenda<Instance> agenda = new Agenda<>(Instance.STABLE_ORDER);

    public Resizing(Pool pool) {
        this.pool = pool;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(changes.instances(), Instance::needsResizing);
    }

    @Override
    public boolean step() {
        return agenda.step(instance -> {
            resize(pool, instance);
            return false;
        });
    }

    public static void resize(Pool pool, Instance instance) {
        if (instance.needsResizing()) {
            pool.record(new InstanceFact.Resized(instance.id()));
        }
    }
}
