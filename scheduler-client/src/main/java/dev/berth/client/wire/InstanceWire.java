package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.schemas.avro.CopyCondition;
import dev.berth.schemas.avro.Handover;
import dev.berth.schemas.avro.InstanceCopy;
import dev.berth.schemas.avro.InstanceIncident;
import dev.berth.schemas.avro.InstanceRemnant;
import dev.berth.schemas.avro.InstanceRole;
import dev.berth.schemas.avro.InstanceSeat;
import dev.berth.schemas.avro.InstanceStage;
import dev.berth.schemas.avro.MoveOrder;
import dev.berth.schemas.avro.RoleStep;
import dev.berth.schemas.avro.StopCause;
import dev.berth.schemas.avro.StoredInstance;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An instance's stored state. */
final class InstanceWire {
    private InstanceWire() {}

    static StoredInstance toAvro(InstanceState state) {
        InstanceState.Seat seat = state.seat();
        FailureRecord failures = state.past().failures();
        return new StoredInstance(
                state.id().workload(),
                state.id().number(),
                new InstanceSeat(
                        symbol(seat.stage(), InstanceStage.class),
                        seat.node(),
                        seat.arrival(),
                        seat.sinceSeq(),
                        seat.sinceMs(),
                        demand(seat.allocation()),
                        seat.allocation().revision(),
                        seat.allocation().devices()),
                ifPresent(
                        state.copy(),
                        it -> new InstanceCopy(
                                it.node(),
                                it.generation(),
                                it.sinceMs(),
                                it.allocation().revision(),
                                symbol(it.condition(), CopyCondition.class),
                                it.fenceEpoch(),
                                it.overdue(),
                                demand(it.allocation()),
                                it.fenceUnheard(),
                                it.frozen(),
                                it.allocation().devices())),
                ifPresent(
                        state.stoppingCopy(),
                        it -> new InstanceRemnant(
                                it.node(),
                                it.generation(),
                                it.sinceMs(),
                                it.fenceEpoch(),
                                it.stuck(),
                                it.overdue(),
                                demand(it.allocation()),
                                it.allocation().revision(),
                                it.allocation().devices())),
                ifPresent(state.departure(), InstanceWire::causeToAvro),
                ifPresent(state.restart(), InstanceWire::causeToAvro),
                ifPresent(
                        state.handover(),
                        it -> new Handover(
                                symbol(it.reason(), dev.berth.schemas.avro.Reason.class),
                                it.from(),
                                it.live(),
                                it.sinceMs(),
                                it.request())),
                ifPresent(state.order(), it -> new MoveOrder(it.to(), it.askedSeq(), it.madeSeq())),
                state.past().lastNode(),
                state.past().capsWaived(),
                state.past().mayStillRun(),
                state.past().unconfirmed(),
                failures.count(),
                state.past().allocation().revision(),
                demand(state.past().allocation()),
                failures.inARow(),
                failures.backoffUntilMs(),
                failures.restrainedUntilMs(),
                failures.nodes(),
                ifPresent(
                        failures.last(),
                        it -> new InstanceIncident(
                                it.node(),
                                it.timeMs(),
                                it.diagnosis().cause(),
                                it.diagnosis().output(),
                                it.fatal())),
                state.past().onTrial(),
                state.past().replaces(),
                state.role().equals(RoleState.NONE) ? null : roleToAvro(state.role()),
                state.past().allocation().devices());
    }

    private static InstanceRole roleToAvro(RoleState role) {
        return new InstanceRole(
                role.chosen(),
                ifPresent(role.cause(), InstanceWire::causeToAvro),
                symbol(role.step(), RoleStep.class),
                role.toldSeq(),
                role.toldMs(),
                role.epoch(),
                role.overdue());
    }

    private static RoleState role(@Nullable InstanceRole avro) {
        return avro == null
                ? RoleState.NONE
                : new RoleState(
                        avro.getChosen(),
                        ifPresent(avro.getCause(), InstanceWire::cause),
                        symbol(avro.getStep(), RoleState.Step.class),
                        avro.getToldSeq(),
                        avro.getToldMs(),
                        avro.getEpoch(),
                        avro.getOverdue());
    }

    private static @Nullable Map<String, Long> demand(Allocation allocation) {
        return ifPresent(allocation.demand(), Amounts::thousandths);
    }

    static InstanceState state(StoredInstance avro) {
        InstanceSeat seat = avro.getSeat();
        return new InstanceState(
                new InstanceId(avro.getWorkload(), avro.getInstance()),
                new InstanceState.Seat(
                        symbol(seat.getStage(), InstanceState.Stage.class),
                        ifPresent(seat.getNode(), Interned::name),
                        seat.getArrivalSeq(),
                        seat.getSinceSeq(),
                        seat.getSinceMs(),
                        Interned.allocation(seat.getDemand(), seat.getRunDigest(), seat.getDevices())),
                ifPresent(
                        avro.getCopy(),
                        it -> new InstanceState.Copy(
                                Interned.name(it.getNode()),
                                it.getGeneration(),
                                it.getSinceMs(),
                                Interned.allocation(it.getDemand(), it.getRunDigest(), it.getDevices()),
                                symbol(it.getCondition(), InstanceState.Condition.class),
                                it.getFenceEpoch(),
                                it.getFenceUnheard(),
                                it.getFrozen(),
                                it.getOverdue())),
                ifPresent(
                        avro.getRemnant(),
                        it -> new InstanceState.StoppingCopy(
                                it.getNode(),
                                it.getGeneration(),
                                it.getSinceMs(),
                                Interned.allocation(it.getDemand(), it.getRunDigest(), it.getDevices()),
                                it.getFenceEpoch(),
                                it.getStuck(),
                                it.getOverdue())),
                ifPresent(avro.getDeparture(), InstanceWire::cause),
                ifPresent(avro.getRestart(), InstanceWire::cause),
                ifPresent(
                        avro.getHandover(),
                        it -> new InstanceState.Handover(
                                symbol(it.getReason(), Reason.class),
                                it.getFrom(),
                                it.getLive(),
                                it.getSinceMs(),
                                it.getRequest())),
                ifPresent(
                        avro.getOrder(), it -> new InstanceState.Order(it.getTo(), it.getAskedSeq(), it.getMadeSeq())),
                new InstanceState.Past(
                        ifPresent(avro.getLastNode(), Interned::name),
                        avro.getCapsWaived(),
                        avro.getMayStillRun(),
                        avro.getUnconfirmed(),
                        failures(avro),
                        avro.getOnTrial(),
                        Interned.allocation(avro.getLastDemand(), avro.getLastRunDigest(), avro.getLastDevices()),
                        avro.getReplaces()),
                role(avro.getRole()));
    }

    private static FailureRecord failures(StoredInstance avro) {
        FailureRecord failures = new FailureRecord(
                avro.getFailures(),
                avro.getFailuresInARow(),
                avro.getBackoffUntilMs(),
                avro.getRestrainedUntilMs(),
                avro.getFailedOn(),
                ifPresent(
                        avro.getLastIncident(),
                        it -> new FailureRecord.Incident(
                                it.getNode(),
                                it.getTimeMs(),
                                new Diagnosis(it.getCause(), it.getOutput()),
                                it.getFatal())));
        return failures.equals(FailureRecord.NONE) ? FailureRecord.NONE : failures;
    }

    private static StopCause causeToAvro(InstanceState.Cause cause) {
        return new StopCause(
                symbol(cause.reason(), dev.berth.schemas.avro.Reason.class),
                cause.workload(),
                cause.seq(),
                cause.released(),
                cause.request());
    }

    private static InstanceState.Cause cause(StopCause avro) {
        return new InstanceState.Cause(
                symbol(avro.getReason(), Reason.class),
                avro.getWorkload(),
                avro.getSeq(),
                avro.getReleased(),
                avro.getRequest());
    }
}
