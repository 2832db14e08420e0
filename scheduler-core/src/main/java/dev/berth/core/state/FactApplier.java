package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.NodeState.Presence;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Tick;
import dev.berth.core.quota.UserKey;
import java.util.OptionalLong;

/** Turns a fact into the entities that replace the old ones. It makes no choice. */
final class FactApplier implements Event.Receiver {
    private final Pool pool;
    private final InstanceApplier instances;
    private final CopyApplier copies;
    private final FailureApplier failures;
    private final WorkloadApplier workloads;

    FactApplier(Pool pool) {
        this.pool = pool;
        this.instances = new InstanceApplier(pool);
        this.failures = new FailureApplier(pool);
        this.workloads = new WorkloadApplier(pool, failures);
        this.copies = new CopyApplier(pool, failures);
    }

    @Override
    public void on(Event.Opened opened) {
        pool.beginPass(opened);
        Rebalance rebalance = pool.rebalance();
        if (rebalance != null && rebalance.rests() && opened.input() instanceof Tick) {
            pool.replace(rebalance, rebalance.resting(false));
        }
    }

    @Override
    public void on(Event.Closed closed) {
        pool.endPass();
    }

    @Override
    public void on(InstanceFact fact) {
        instances.apply(fact);
    }

    @Override
    public void on(HostFact fact) {
        copies.apply(fact);
    }

    @Override
    public void on(Decision decision) {
        if (decision instanceof Decision.Start start) {
            copies.apply(start);
        } else if (decision instanceof Decision.Stop stop) {
            copies.apply(stop);
        } else if (decision instanceof Decision.RoleChange change) {
            copies.apply(change);
        } else {
            WorkloadState before =
                    requireNonNull(pool.workload(decision.workload())).state();
            pool.replace(before, before.toBuilder().waitPublished(true).build());
        }
    }

    @Override
    public void on(PoolFact fact) {
        if (fact instanceof PoolFact.ShareSet set) {
            pool.replace(
                    pool.share(new UserKey(set.group(), set.user())),
                    new Share(
                            set.group(),
                            set.user(),
                            set.average(),
                            set.use(),
                            pool.timeMs(),
                            set.halfLife(),
                            set.others()));
        } else if (fact instanceof PoolFact.DemandCounted set) {
            pool.replace(pool.commonDemand(set.place()), new CommonDemand(set.place(), set.demand(), set.instances()));
        } else if (fact instanceof PoolFact.PolicySet set) {
            pool.replace(new PolicyState(pool.policy()), new PolicyState(set.policy()));
        } else if (fact instanceof PoolFact.HoldSet set) {
            pool.replace(pool.holds().of(set.group()), Hold.of(set));
        } else if (fact instanceof PoolFact.ReservationSet set) {
            long fromMs = set.reservation().nextWindowMs(pool.timeMs()).orElseThrow();
            pool.replace(
                    pool.reservations().named(set.reservation().name()),
                    new ReservationState(set.reservation(), fromMs, fromMs <= pool.timeMs(), pool.requestId()));
        } else if (fact instanceof PoolFact.ReservationRemoved removed) {
            pool.replace(reservation(removed.reservation()), null);
        } else if (fact instanceof PoolFact.WindowOpened opened) {
            ReservationState before = reservation(opened.reservation());
            pool.replace(before, new ReservationState(before.spec(), before.fromMs(), true, before.setBy()));
        } else if (fact instanceof PoolFact.WindowClosed closed) {
            ReservationState before = reservation(closed.reservation());
            OptionalLong next = before.spec().nextWindowMs(pool.timeMs());
            pool.replace(
                    before,
                    next.isEmpty()
                            ? null
                            : new ReservationState(before.spec(), next.getAsLong(), false, before.setBy()));
        } else if (fact instanceof PoolFact.BrakeSet set) {
            pool.replace(pool.brake(), new Brake(set.on(), pool.timeMs()));
        } else if (fact instanceof PoolFact.PassGivenUp) {
            pool.givePassUp();
        } else if (fact instanceof PoolFact.PoolRemoved) {
            pool.remove();
        } else if (fact instanceof PoolFact.HoldEnded ended) {
            pool.replace(pool.holds().of(ended.group()), null);
        } else if (fact instanceof PoolFact.RebalanceSet set) {
            Rebalance before = pool.rebalance();
            pool.replace(
                    before,
                    set.movesLeft() == 0
                            ? null
                            : before == null
                                    ? new Rebalance(set.movesLeft(), pool.seq(), 0, false, pool.requestId())
                                    : before.withMovesLeft(set.movesLeft()));
        } else if (fact instanceof PoolFact.RebalanceRested) {
            Rebalance before = requireNonNull(pool.rebalance());
            pool.replace(before, before.resting(true));
        } else {
            Invariant.check(fact instanceof PoolFact.Warned, "a fact is not applied", fact);
        }
    }

    private ReservationState reservation(String name) {
        return requireNonNull(pool.reservations().named(name), name);
    }

    @Override
    public void on(NodeFact fact) {
        NodeState before = pool.nodeState(fact.node());
        NodeState old = before == null || before.presence() == Presence.REMOVED
                ? NodeState.blank(fact.node(), before == null ? null : before.report(), Presence.PRESENT)
                : before;
        if (fact instanceof NodeFact.NodeSet set) {
            NodeMode mode = set.spec().mode();
            String drainedBy = mode != NodeMode.DRAIN && mode != NodeMode.EVACUATE
                    ? null
                    : mode == old.spec().mode() ? old.drainedBy() : pool.requestId();
            pool.replace(
                    before,
                    new NodeState(
                            set.spec(),
                            old.report(),
                            Presence.PRESENT,
                            false,
                            old.health(),
                            old.suspicion(),
                            drainedBy,
                            old.attributes(),
                            old.fencing()));
        } else if (fact instanceof NodeFact.NodeReported reported) {
            boolean sameEpoch = reported.report().epoch()
                    == (old.report() == null ? 0 : old.report().epoch());
            boolean sameSize = old.report() != null
                    && old.report().capacity().equals(reported.report().capacity());
            pool.replace(
                    before,
                    new NodeState(
                            old.spec(),
                            reported.report(),
                            old.presence(),
                            old.overloadNoted() && sameSize,
                            old.health(),
                            old.suspicion(),
                            old.drainedBy(),
                            old.attributes(),
                            sameEpoch ? old.fencing() : old.fencing().asReturned()));
        } else if (fact instanceof NodeFact.FenceTried tried) {
            pool.replace(before, old.withFencing(old.fencing().after(tried.attempt(), pool.timeMs())));
        } else if (fact instanceof NodeFact.NodeAttributeSet set) {
            pool.replace(before, old.withAttributes(set.attribute().writtenTo(old.attributes())));
        } else if (fact instanceof NodeFact.NodeLeaving) {
            pool.replace(before, old.withPresence(Presence.LEAVING).withDrainedBy(pool.requestId()));
        } else if (fact instanceof NodeFact.OverloadNoted noted) {
            pool.replace(before, old.withOverloadNoted(noted.overloaded()));
        } else if (fact instanceof NodeFact.FailuresLapsed) {
            failures.acquit(fact.node());
        } else if (fact instanceof NodeFact.LivenessSet set) {
            NodeState.Health was = old.health();
            long lostSeq = set.liveness() == Liveness.LOST ? pool.seq() : was.lostSeq();
            pool.replace(
                    before,
                    old.withHealth(new NodeState.Health(
                                    set.liveness(),
                                    pool.timeMs(),
                                    was.fenced() && set.liveness() != Liveness.LIVE,
                                    was.fencedSeq(),
                                    lostSeq))
                            .withFencing(
                                    switch (set.liveness()) {
                                        case LIVE -> old.fencing().asReturned();
                                        case SILENT -> old.fencing();
                                        case LOST -> old.fencing().asLost();
                                    }));
        } else if (fact instanceof NodeFact.NodeFenced) {
            NodeState.Health was = old.health();
            pool.replace(
                    before,
                    old.withHealth(new NodeState.Health(
                                    was.liveness(),
                                    was.isLost() ? was.sinceMs() : pool.timeMs(),
                                    true,
                                    pool.seq(),
                                    was.lostSeq()))
                            .withAttributes(Maps.filterValues(old.attributes(), Attribute::forever)));
        } else {
            Invariant.check(fact instanceof NodeFact.NodeRemoved, "a fact is not applied", fact);
            pool.replace(
                    before,
                    old.report() == null
                            ? null
                            : NodeState.blank(fact.node(), old.report().withoutAgent(), Presence.REMOVED));
        }
    }

    @Override
    public void on(WorkloadFact fact) {
        workloads.apply(fact);
    }
}
