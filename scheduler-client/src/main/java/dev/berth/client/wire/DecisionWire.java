package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.required;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.entity.Allocation;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.Launch;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Clone;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Role;
import dev.berth.core.report.OcfResource;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Gang;
import dev.berth.schemas.avro.Peer;
import dev.berth.schemas.avro.PeerState;
import java.util.List;
import java.util.Map;

/** Decisions, and what else the decisions topic tells hosts and producers. */
public final class DecisionWire {
    private DecisionWire() {}

    /** As the journal and results have it. */
    public static dev.berth.schemas.avro.Decision toAvro(String pool, SequencedDecision decided) {
        dev.berth.schemas.avro.Decision avro =
                blank(pool, decided.seq(), decided.timeMs(), decided.decision().workload());
        avro.setRequest(decided.decision().request());
        if (decided.decision() instanceof Decision.Start start) {
            avro.setAction(Action.START);
            avro.setInstance(start.instance().number());
            avro.setNode(start.node());
            avro.setReason(symbol(start.reason(), dev.berth.schemas.avro.Reason.class));
            avro.setGeneration(decided.seq());
            avro.setFrom(start.from());
            avro.setLive(start.live());
            put(start, avro);
        } else if (decided.decision() instanceof Decision.Stop stop) {
            avro.setAction(Action.STOP);
            avro.setInstance(stop.instance().number());
            avro.setNode(stop.node());
            avro.setReason(symbol(stop.reason(), dev.berth.schemas.avro.Reason.class));
            avro.setGeneration(stop.generation());
            avro.setTo(stop.to());
            avro.setLive(stop.live());
            avro.setFor$(stop.madeWayFor());
            avro.setAwaited(stop.awaited());
        } else if (decided.decision() instanceof Decision.RoleChange change) {
            avro.setAction(change.role() == Role.PROMOTED ? Action.PROMOTE : Action.DEMOTE);
            avro.setInstance(change.instance().number());
            avro.setNode(change.node());
            avro.setReason(symbol(change.reason(), dev.berth.schemas.avro.Reason.class));
            avro.setGeneration(change.generation());
            avro.setRoleEpoch(change.epoch());
        } else {
            avro.setAction(Action.WAIT);
            avro.setReason(symbol(((Decision.Wait) decided.decision()).reason(), dev.berth.schemas.avro.Reason.class));
        }
        return avro;
    }

    /** No host acts on it, but producers read it with the decisions. */
    static dev.berth.schemas.avro.Decision toAvro(
            String pool, long seq, long timeMs, WorkloadFact.WorkloadEnded ended) {
        dev.berth.schemas.avro.Decision avro = blank(pool, seq, timeMs, ended.workload());
        avro.setAction(Action.END);
        avro.setReason(dev.berth.schemas.avro.Reason.REQUESTED);
        avro.setRequest(ended.request());
        avro.setOutcome(symbol(ended.outcome(), dev.berth.schemas.avro.EndOutcome.class));
        avro.setCause(ended.diagnosis().cause());
        avro.setOutput(ended.diagnosis().output());
        return avro;
    }

    public static WorkloadFact.WorkloadEnded end(dev.berth.schemas.avro.Decision avro) {
        return new WorkloadFact.WorkloadEnded(
                avro.getWorkload(),
                symbol(required(avro.getOutcome(), "outcome"), EndOutcome.class),
                avro.getRequest(),
                new Diagnosis(avro.getCause(), avro.getOutput()));
    }

    private static dev.berth.schemas.avro.Decision blank(String pool, long seq, long timeMs, String workload) {
        dev.berth.schemas.avro.Decision avro = new dev.berth.schemas.avro.Decision();
        avro.setPool(pool);
        avro.setSeq(seq);
        avro.setTimeMs(timeMs);
        avro.setWorkload(workload);
        avro.setDemand(Map.of());
        avro.setAfter(List.of());
        avro.setDevices(List.of());
        return avro;
    }

    /** A decision as the decisions topic has it: compaction may leave a host no other record. */
    public static dev.berth.schemas.avro.Decision forHost(String pool, SequencedDecision decided, Launch launch) {
        dev.berth.schemas.avro.Decision avro = toAvro(pool, decided);
        put(launch.start(), avro);
        avro.setRun(ifPresent(launch.run(), WorkloadWire::runToAvro));
        avro.setAfter(launch.after());
        avro.setCopies(ifPresent(launch.copies(), DecisionWire::cloneToAvro));
        avro.setPromoted(launch.role().role() == Role.PROMOTED);
        avro.setRoleSeq(launch.role().seq());
        avro.setRoleEpoch(launch.role().epoch());
        avro.setCards(launch.cards());
        avro.setGang(ifPresent(launch.gang(), it -> new Gang(it.size(), it.rank(), it.leader(), it.peers())));
        return avro;
    }

    private static void put(Decision.Start start, dev.berth.schemas.avro.Decision avro) {
        avro.setDemand(start.demand().thousandths());
        avro.setRunDigest(start.revision());
        avro.setFenceEpoch(start.fenceEpoch());
        avro.setFrozen(start.frozen());
        avro.setDevices(start.devices());
    }

    private static dev.berth.schemas.avro.Clone cloneToAvro(Clone copies) {
        return new dev.berth.schemas.avro.Clone(copies.max(), copies.nodeMax(), copies.promotedMax());
    }

    /** It is no entry of the journal, and has the number of the latest. */
    public static dev.berth.schemas.avro.Decision resource(String pool, long seq, long timeMs, OcfResource resource) {
        dev.berth.schemas.avro.Decision avro = blank(pool, seq, timeMs, resource.workload());
        avro.setAction(Action.RESOURCE);
        avro.setReason(dev.berth.schemas.avro.Reason.REQUESTED);
        avro.setRun(WorkloadWire.runToAvro(resource.run()));
        avro.setCopies(ifPresent(resource.copies(), DecisionWire::cloneToAvro));
        avro.setResource(new dev.berth.schemas.avro.Resource(
                resource.only(),
                resource.never(),
                each(
                        resource.peers(),
                        it -> new Peer(it.instance(), it.node(), symbol(it.state(), PeerState.class), it.lost())),
                AttributeWire.allToAvro(resource.attributes())));
        return avro;
    }

    /** Tells a node's agents which of them has it. It is no entry of the journal, and has the number of the latest. */
    public static dev.berth.schemas.avro.Decision claim(
            String pool, long seq, long timeMs, String node, String agent, long refusedEpoch) {
        return dev.berth.schemas.avro.Decision.newBuilder()
                .setPool(pool)
                .setSeq(seq)
                .setTimeMs(timeMs)
                .setAction(Action.CLAIM)
                .setWorkload("")
                .setNode(node)
                .setReason(dev.berth.schemas.avro.Reason.REQUESTED)
                .setAgent(agent)
                .setRefusedEpoch(refusedEpoch)
                .build();
    }

    /** Throws {@link UnreadableRecordException} if a later release wrote what this one cannot read. */
    public static SequencedDecision decided(dev.berth.schemas.avro.Decision avro) {
        try {
            return new SequencedDecision(avro.getSeq(), avro.getTimeMs(), decision(avro));
        } catch (RefusedException e) {
            throw new UnreadableRecordException("decision " + avro.getSeq() + " of pool " + avro.getPool(), e);
        }
    }

    static Decision decision(dev.berth.schemas.avro.Decision avro) {
        return switch (avro.getAction()) {
            case START ->
                new Decision.Start(
                        instance(avro),
                        required(avro.getNode(), "node"),
                        symbol(avro.getReason(), Reason.class),
                        avro.getFrom(),
                        avro.getLive(),
                        Interned.amounts(avro.getDemand()),
                        revision(avro),
                        avro.getFenceEpoch(),
                        avro.getFrozen(),
                        avro.getRequest(),
                        List.copyOf(avro.getDevices()));
            case STOP ->
                new Decision.Stop(
                        instance(avro),
                        required(avro.getNode(), "node"),
                        symbol(avro.getReason(), Reason.class),
                        avro.getTo(),
                        avro.getLive(),
                        required(avro.getGeneration(), "generation"),
                        avro.getFor$(),
                        avro.getAwaited(),
                        avro.getRequest());
            case WAIT ->
                new Decision.Wait(avro.getWorkload(), symbol(avro.getReason(), WaitReason.class), avro.getRequest());
            case PROMOTE, DEMOTE ->
                new Decision.RoleChange(
                        instance(avro),
                        required(avro.getNode(), "node"),
                        avro.getAction() == Action.PROMOTE ? Role.PROMOTED : Role.UNPROMOTED,
                        symbol(avro.getReason(), Reason.class),
                        required(avro.getGeneration(), "generation"),
                        avro.getRoleEpoch(),
                        avro.getRequest());
            case CLAIM, END, RESOURCE, UNKNOWN -> throw WireFields.unknown(avro.getAction());
        };
    }

    /** Release 0.1.0 wrote the run itself, and no digest. */
    private static long revision(dev.berth.schemas.avro.Decision start) {
        return start.getRunDigest() == 0 && start.getRun() != null
                ? Allocation.revisionOf(WorkloadWire.run(start.getRun()))
                : start.getRunDigest();
    }

    private static InstanceId instance(dev.berth.schemas.avro.Decision avro) {
        return new InstanceId(avro.getWorkload(), required(avro.getInstance(), "instance"));
    }
}
