package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.entity.FenceState;
import dev.berth.core.model.FenceTry;
import dev.berth.schemas.avro.FenceAction;
import dev.berth.schemas.avro.FenceStage;
import dev.berth.schemas.avro.NodeFencing;
import dev.berth.schemas.avro.TriedDevice;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tries to switch a node off, and what a node keeps of them. */
final class FenceWire {
    private FenceWire() {}

    static dev.berth.schemas.avro.FenceTry toAvro(FenceTry it) {
        return new dev.berth.schemas.avro.FenceTry(
                it.node(),
                symbol(it.stage(), FenceStage.class),
                it.fencer(),
                ifPresent(
                        it.device(),
                        device -> new TriedDevice(
                                device.agent(),
                                symbol(device.action(), FenceAction.class),
                                device.number(),
                                device.of())),
                ifPresent(it.timeout(), Duration::toMillis),
                it.cause());
    }

    static FenceTry fenceTry(dev.berth.schemas.avro.FenceTry avro) {
        return new FenceTry(
                avro.getNode(),
                symbol(avro.getStage(), FenceTry.Stage.class),
                avro.getFencer(),
                ifPresent(
                        avro.getDevice(),
                        device -> new FenceTry.Device(
                                device.getAgent(),
                                symbol(device.getAction(), FenceTry.Action.class),
                                device.getNumber(),
                                device.getOf())),
                ifPresent(avro.getTimeoutMs(), Duration::ofMillis),
                avro.getCause());
    }

    static @Nullable NodeFencing stateToAvro(FenceState state) {
        return state.equals(FenceState.NONE)
                ? null
                : new NodeFencing(
                        ifPresent(state.last(), FenceWire::toAvro),
                        state.lastMs(),
                        state.claimedUntilMs(),
                        state.askedUntilMs(),
                        state.restsUntilMs(),
                        state.returned(),
                        state.failing());
    }

    static FenceState state(@Nullable NodeFencing avro) {
        return avro == null
                ? FenceState.NONE
                : new FenceState(
                        ifPresent(avro.getLast(), FenceWire::fenceTry),
                        avro.getLastMs(),
                        avro.getClaimedUntilMs(),
                        avro.getAskedUntilMs(),
                        avro.getRestsUntilMs(),
                        avro.getReturned(),
                        avro.getFailing());
    }
}
