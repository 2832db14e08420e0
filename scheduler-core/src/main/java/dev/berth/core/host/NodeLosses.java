package dev.berth.core.host;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Recovery;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.time.Duration;
import java.util.Objects;

/** Gives up the copies on a lost node, each when its {@code ifNodeLost} and the brake allow. */
public final class NodeLosses extends TimedDuty<Instance> {
    private static final long NOW = 0;

    public NodeLosses(Pool pool) {
        super(pool, Instance.STABLE_ORDER);
    }

    /** When the instance's copy or stopping copy counts as gone although its host has not said so. */
    public static long dueMs(Pool pool, Instance instance) {
        InstanceState.Copy copy = instance.copy();
        if (instance.isGone() || !instance.occupiesHost() || instance.hasFrozenCopy()) {
            return Timers.NEVER;
        }
        Node host = instance.host();
        NodeState.Health health = host.health();
        long generation = copy != null
                ? copy.generation()
                : requireNonNull(instance.stoppingCopy()).generation();
        // An agent that is back has begun again whatever it was last told to start, and answers for itself.
        if (health.fenced() || (health.fencedSeq() > generation && host.epoch() == 0)) {
            return NOW;
        }
        if (instance.isStuck()) {
            return Timers.NEVER;
        }
        Recovery.IfNodeLost promise = promise(instance);
        if (!health.isLost()) {
            boolean stoppedItself = promise == Recovery.IfNodeLost.FENCE && health.lostSeq() > generation;
            return stoppedItself || (copy == null && !host.confirms()) ? NOW : Timers.NEVER;
        }
        Brake brake = pool.brake();
        if (promise == Recovery.IfNodeLost.WAIT || (brake != null && brake.on())) {
            return Timers.NEVER;
        }
        long leaseMs =
                Objects.requireNonNullElse(host.spec().lease(), Duration.ZERO).toMillis();
        long dueMs = health.sinceMs() + (promise == Recovery.IfNodeLost.FENCE ? leaseMs / 2 : 0);
        return brake == null ? dueMs : Math.max(dueMs, brake.sinceMs() + leaseMs);
    }

    /** An agent stops only what it knows to be {@code fence} work, so for anything else that means waiting. No primary is simply replaced. */
    public static Recovery.IfNodeLost promise(Instance instance) {
        Recovery.IfNodeLost asked = instance.workload().ifNodeLost();
        if (asked == Recovery.IfNodeLost.REPLACE && instance.mayBePrimary()) {
            return Recovery.IfNodeLost.WAIT;
        }
        InstanceState.Copy copy = instance.copy();
        long fenceEpoch = copy != null
                ? copy.sureFenceEpoch()
                : requireNonNull(instance.stoppingCopy()).fenceEpoch();
        return asked == Recovery.IfNodeLost.FENCE
                        && fenceEpoch == 0
                        && instance.host().epoch() != 0
                ? Recovery.IfNodeLost.WAIT
                : asked;
    }

    @Override
    public Concern concern() {
        return Concern.HOSTS;
    }

    @Override
    public void notice(Changes changes) {
        changes.instances().forEach(this::refile);
        boolean braked = !changes.others().isEmpty() && Iterables.any(changes.others(), Brake.class::isInstance);
        for (Node node : braked ? pool.nodes().inNameOrder() : changes.nodes()) {
            node.everyone().forEach(this::refile);
        }
    }

    @Override
    protected long dueMs(Instance instance) {
        return dueMs(pool, instance);
    }

    @Override
    protected void act(Instance instance) {
        Node host = instance.host();
        if (instance.copy() != null) {
            pool.record(new HostFact.Ended(instance.id(), host.name(), Reason.LOST));
            return;
        }
        if (instance.isMigrating() && host.awaitsStops()) {
            pool.record(new InstanceFact.RestartDue(instance.id(), Reason.LOST, null));
        }
        pool.record(new HostFact.StopConfirmed(instance.id(), host.name(), false));
    }
}
