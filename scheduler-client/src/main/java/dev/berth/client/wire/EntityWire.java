package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.eachValue;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.entity.Brake;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.Suspicion;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.RefusedException;
import dev.berth.schemas.avro.InstanceName;
import dev.berth.schemas.avro.NodeFailures;
import dev.berth.schemas.avro.NodeHealth;
import dev.berth.schemas.avro.NodePresence;
import dev.berth.schemas.avro.NodeSuspicion;
import dev.berth.schemas.avro.OpenPass;
import dev.berth.schemas.avro.PassPhase;
import dev.berth.schemas.avro.StoredBrake;
import dev.berth.schemas.avro.StoredEntity;
import dev.berth.schemas.avro.StoredHead;
import dev.berth.schemas.avro.StoredJob;
import dev.berth.schemas.avro.StoredNode;
import dev.berth.schemas.avro.StoredRebalance;
import dev.berth.schemas.avro.StoredWorkload;
import java.time.Duration;

/** The records of a pool's state. */
public final class EntityWire {
    private EntityWire() {}

    public static StoredEntity toAvro(Entity entity) {
        StoredEntity avro = new StoredEntity();
        if (entity instanceof InstanceState instance) {
            avro.setInstance(InstanceWire.toAvro(instance));
        } else if (entity instanceof WorkloadState workload) {
            avro.setWorkload(workloadToAvro(workload));
        } else if (entity instanceof NodeState node) {
            avro.setNode(nodeToAvro(node));
        } else if (entity instanceof Head head) {
            avro.setHead(headToAvro(head));
        } else if (entity instanceof PolicyState policy) {
            avro.setPolicy(PolicyWire.toAvro(policy.policy()));
        } else if (entity instanceof Hold hold) {
            avro.setHold(PoolFactWire.toAvro(hold));
        } else if (entity instanceof ReservationState reservation) {
            avro.setReservation(ReservationWire.stateToAvro(reservation));
        } else if (entity instanceof Rebalance rebalance) {
            avro.setRebalance(new StoredRebalance(
                    rebalance.movesLeft(),
                    rebalance.askedSeq(),
                    rebalance.movesThisTurn(),
                    rebalance.rests(),
                    rebalance.request()));
        } else if (entity instanceof Brake brake) {
            avro.setBrake(new StoredBrake(brake.on(), brake.sinceMs()));
        } else if (entity instanceof FinishedJob job) {
            avro.setFinishedJob(
                    new StoredJob(WorkloadWire.toAvro(job.spec()), job.instances(), job.rememberedUntilMs()));
        } else if (entity instanceof CommonDemand common) {
            avro.setCommonDemand(PoolFactWire.toAvro(common));
        } else {
            Share share = (Share) entity;
            avro.setShare(new dev.berth.schemas.avro.Share(
                    share.group(),
                    share.user(),
                    share.average(),
                    share.use(),
                    share.atMs(),
                    share.halfLife().toMillis(),
                    PoolFactWire.partsToAvro(share.others())));
        }
        return avro;
    }

    /** Throws {@link UnreadableRecordException} if a later release wrote what this one cannot read. */
    public static Entity entity(StoredEntity avro) {
        try {
            return read(avro);
        } catch (RefusedException e) {
            throw new UnreadableRecordException("a record of a pool's state", e);
        }
    }

    private static Entity read(StoredEntity avro) {
        if (avro.getInstance() != null) {
            return InstanceWire.state(avro.getInstance());
        } else if (avro.getWorkload() != null) {
            return workload(avro.getWorkload());
        } else if (avro.getNode() != null) {
            return node(avro.getNode());
        } else if (avro.getHead() != null) {
            return head(avro.getHead());
        } else if (avro.getPolicy() != null) {
            return new PolicyState(PolicyWire.policy(avro.getPolicy()));
        } else if (avro.getHold() != null) {
            return PoolFactWire.hold(avro.getHold());
        } else if (avro.getReservation() != null) {
            return ReservationWire.state(avro.getReservation());
        } else if (avro.getRebalance() != null) {
            StoredRebalance stored = avro.getRebalance();
            return new Rebalance(
                    stored.getMovesLeft(),
                    stored.getAskedSeq(),
                    stored.getMovesThisTurn(),
                    stored.getRests(),
                    stored.getRequest());
        } else if (avro.getBrake() != null) {
            return new Brake(avro.getBrake().getOn(), avro.getBrake().getSinceMs());
        } else if (avro.getFinishedJob() != null) {
            StoredJob job = avro.getFinishedJob();
            return new FinishedJob(WorkloadWire.spec(job.getSpec()), job.getInstances(), job.getRememberedUntilMs());
        } else if (avro.getCommonDemand() != null) {
            return PoolFactWire.commonDemand(avro.getCommonDemand());
        } else if (avro.getShare() != null) {
            var share = avro.getShare();
            return new Share(
                    share.getGroup(),
                    share.getUser(),
                    share.getAverage(),
                    share.getUse(),
                    share.getAtMs(),
                    Duration.ofMillis(share.getHalfLifeMs()),
                    PoolFactWire.parts(share));
        }
        throw new RefusedException("it is of a kind that this release of Berth does not know");
    }

    private static StoredHead headToAvro(Head head) {
        return new StoredHead(
                head.seq(),
                head.timeMs(),
                ifPresent(
                        head.open(),
                        open -> new OpenPass(
                                open.inputSeq(),
                                symbol(open.phase(), PassPhase.class),
                                open.editsDone(),
                                open.admittedSeq())),
                head.rulesRevision(),
                head.givenUpSeq(),
                head.removed());
    }

    private static Head head(StoredHead avro) {
        return new Head(
                avro.getSeq(),
                avro.getTimeMs(),
                avro.getRulesRevision(),
                avro.getGivenUpSeq(),
                avro.getRemoved(),
                ifPresent(
                        avro.getOpen(),
                        open -> new Head.OpenPass(
                                open.getInputSeq(),
                                symbol(open.getPhase(), Head.Phase.class),
                                open.getEditsDone(),
                                open.getAdmittedSeq() == 0 ? avro.getSeq() : open.getAdmittedSeq())));
    }

    private static StoredNode nodeToAvro(NodeState node) {
        NodeState.Health health = node.health();
        Suspicion suspicion = node.suspicion();
        return new StoredNode(
                NodeWire.toAvro(node.spec()),
                ifPresent(node.report(), report -> NodeWire.toAvro(null, report)),
                symbol(node.presence(), NodePresence.class),
                node.overloadNoted(),
                new NodeHealth(
                        symbol(health.liveness(), dev.berth.schemas.avro.Liveness.class),
                        health.sinceMs(),
                        health.fenced(),
                        health.fencedSeq(),
                        health.lostSeq()),
                suspicion.equals(Suspicion.NONE)
                        ? null
                        : new NodeSuspicion(
                                each(suspicion.failed(), id -> new InstanceName(id.workload(), id.number())),
                                suspicion.lastSeq(),
                                suspicion.untilMs()),
                node.drainedBy(),
                AttributeWire.allToAvro(node.attributes().values()),
                FenceWire.stateToAvro(node.fencing()));
    }

    private static NodeState node(StoredNode avro) {
        NodeHealth health = avro.getHealth();
        NodeSuspicion suspicion = avro.getSuspicion();
        return new NodeState(
                NodeWire.spec(avro.getSpec()),
                ifPresent(avro.getReport(), NodeWire::report),
                symbol(avro.getPresence(), NodeState.Presence.class),
                avro.getOverloadNoted(),
                new NodeState.Health(
                        symbol(health.getLiveness(), Liveness.class),
                        health.getSinceMs(),
                        health.getFenced(),
                        health.getFencedSeq(),
                        health.getLostSeq()),
                suspicion == null
                        ? Suspicion.NONE
                        : new Suspicion(
                                each(suspicion.getFailed(), id -> new InstanceId(id.getWorkload(), id.getInstance())),
                                suspicion.getLastSeq(),
                                suspicion.getUntilMs()),
                avro.getDrainedBy(),
                AttributeWire.byName(avro.getAttributes()),
                FenceWire.state(avro.getFencing()));
    }

    private static StoredWorkload workloadToAvro(WorkloadState workload) {
        return new StoredWorkload(
                WorkloadWire.toAvro(workload.spec()),
                symbol(workload.status(), dev.berth.schemas.avro.WorkloadStatus.class),
                workload.createdSeq(),
                workload.askedSeq(),
                workload.changedSeq(),
                workload.waitPublished(),
                workload.sawFinish(),
                eachValue(workload.failures(), it -> new NodeFailures(it.count(), it.lastMs())),
                symbol(workload.quarantine(), dev.berth.schemas.avro.Quarantine.class),
                each(workload.earlierRuns(), WorkloadWire::runToAvro),
                workload.hostsConcernedSeq(),
                workload.askedBy(),
                workload.runSetBy(),
                ifPresent(workload.outcome(), it -> symbol(it, dev.berth.schemas.avro.EndOutcome.class)),
                AttributeWire.allToAvro(workload.attributes().values()),
                workload.deferred());
    }

    private static WorkloadState workload(StoredWorkload avro) {
        return new WorkloadState(
                WorkloadWire.spec(avro.getSpec()),
                symbol(avro.getStatus(), WorkloadStatus.class),
                avro.getCreatedSeq(),
                avro.getAskedSeq(),
                avro.getChangedSeq(),
                avro.getWaitPublished(),
                avro.getSawFinish(),
                eachValue(avro.getFailures(), it -> new WorkloadState.Failures(it.getCount(), it.getLastMs())),
                symbol(avro.getQuarantine(), Quarantine.class),
                each(avro.getEarlierRuns(), WorkloadWire::run),
                avro.getHostsConcernedSeq(),
                avro.getAskedBy(),
                avro.getRunSetBy(),
                ifPresent(avro.getOutcome(), it -> symbol(it, EndOutcome.class)),
                AttributeWire.byName(avro.getAttributes()),
                avro.getDeferred());
    }
}
