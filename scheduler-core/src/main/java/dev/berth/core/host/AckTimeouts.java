package dev.berth.core.host;

import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Role;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;

/** Warns once of a start, a stop or a change of role that its host has not acknowledged in time. Nothing is assumed on the host's behalf. */
public final class AckTimeouts extends TimedDuty<Instance> {
    public AckTimeouts(Pool pool) {
        super(pool, Instance.STABLE_ORDER);
    }

    @Override
    public Concern concern() {
        return Concern.HOSTS;
    }

    @Override
    public void notice(Changes changes) {
        changes.forEachAffected(this::refile);
    }

    @Override
    protected long dueMs(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        InstanceState.StoppingCopy stoppingCopy = instance.stoppingCopy();
        if (copy != null && copy.condition().awaitsAck()) {
            return !instance.host().confirms()
                    ? 0
                    : copy.overdue()
                            ? Timers.NEVER
                            : copy.sinceMs() + pool.policy().ackTimeout().toMillis();
        }
        RoleState role = instance.role();
        if (copy != null && copy.condition().serves() && role.step().awaitsAck()) {
            return !instance.host().confirms() && !instance.host().health().isLost()
                    ? 0
                    : role.overdue()
                            ? Timers.NEVER
                            : role.toldMs() + pool.policy().ackTimeout().toMillis();
        }
        return stoppingCopy == null || stoppingCopy.overdue() || stoppingCopy.stuck()
                ? Timers.NEVER
                : stoppingCopy.sinceMs() + pool.policy().ackTimeout().toMillis();
    }

    @Override
    protected void act(Instance instance) {
        Node host = instance.host();
        InstanceState.Copy copy = instance.copy();
        boolean ofRole = copy != null && !copy.condition().awaitsAck();
        Role role = instance.role().step().toldRole();
        if (copy != null && !host.confirms() && !(ofRole && host.health().isLost())) {
            // The node has ceased to confirm, so no ack will come.
            pool.record(
                    ofRole
                            ? new HostFact.RoleConfirmed(instance.id(), host.name(), role)
                            : new HostFact.StartConfirmed(instance.id(), host.name()));
        } else {
            pool.record(new HostFact.Overdue(instance.id(), host.name()));
            pool.record(new PoolFact.Warned("node " + host + " has not acknowledged the "
                    + (ofRole ? (role == Role.PROMOTED ? "promotion" : "demotion") : copy != null ? "start" : "stop")
                    + " of " + instance.id() + " within "
                    + Figures.duration(pool.policy().ackTimeout())));
        }
    }
}
