package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.eachValue;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.required;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Move;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.schemas.avro.AckOutcome;
import dev.berth.schemas.avro.Cancel;
import dev.berth.schemas.avro.InputKind;
import dev.berth.schemas.avro.Removal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Requests, acks and the other inputs. Reading one that makes no sense throws {@link RefusedException}. */
public final class InputWire {
    private InputWire() {}

    public static dev.berth.schemas.avro.Request toAvro(String pool, Request request) {
        boolean removes = !request.removeWorkloads().isEmpty()
                || !request.removeNodes().isEmpty()
                || !request.removeReservations().isEmpty()
                || request.removePool();
        return new dev.berth.schemas.avro.Request(
                pool,
                request.id(),
                request.by(),
                request.note(),
                ifPresent(request.policy(), PolicyWire::toAvro),
                each(request.nodes(), NodeWire::toAvro),
                each(request.workloads(), WorkloadWire::toAvro),
                removes
                        ? new Removal(
                                request.removeWorkloads(),
                                request.removeNodes(),
                                request.removePool(),
                                request.removeReservations())
                        : null,
                request.stop(),
                request.start(),
                each(
                        request.moves(),
                        move -> new dev.berth.schemas.avro.Move(
                                move.workload(), move.instance(), move.to(), WireFields.roleToAvro(move.role()))),
                request.clear(),
                request.fenced(),
                each(request.acks(), ack -> toAvro(null, ack)),
                ifPresent(request.rebalanceMaxMoves(), dev.berth.schemas.avro.Rebalance::new),
                each(request.patches(), PatchWire::toAvro),
                each(request.cancel(), id -> new Cancel(id.workload(), id.number())),
                AttributeWire.allToAvro(request.attributes()),
                each(request.fencing(), FenceWire::toAvro),
                request.lost(),
                each(request.reservations(), ReservationWire::toAvro));
    }

    public static Request request(dev.berth.schemas.avro.Request avro) {
        Removal removal = avro.getRemove();
        for (dev.berth.schemas.avro.Ack ack : avro.getAcks()) {
            if (ack.getPool() != null && !ack.getPool().equals(avro.getPool())) {
                throw new RefusedException("an ack names another pool than its request does");
            }
        }
        return Request.withId(required(avro.getId(), "id"))
                .by(avro.getBy())
                .note(avro.getNote())
                .policy(ifPresent(avro.getPolicy(), PolicyWire::change))
                .nodes(each(avro.getNodes(), node -> naming("node", node.getName(), () -> NodeWire.change(node))))
                .workloads(each(
                        avro.getWorkloads(), it -> naming("workload", it.getName(), () -> WorkloadWire.change(it))))
                .patches(each(
                        avro.getPatch(), it -> naming("workload", it.getValues().getName(), () -> PatchWire.patch(it))))
                .cancel(each(avro.getCancel(), it -> new InstanceId(it.getWorkload(), it.getInstance())))
                .removeWorkloads(removal == null ? List.of() : removal.getWorkloads())
                .removeNodes(removal == null ? List.of() : removal.getNodes())
                .removeReservations(removal == null ? List.of() : removal.getReservations())
                .reservations(each(avro.getReservations(), ReservationWire::reservation))
                .removePool(removal != null && removal.getPool())
                .stop(avro.getStop())
                .start(avro.getStart())
                .moves(each(
                        avro.getMove(),
                        move -> new Move(
                                move.getWorkload(), move.getInstance(), move.getTo(), WireFields.role(move.getRole()))))
                .attributes(each(avro.getAttributes(), AttributeWire::attribute))
                .clear(avro.getClear())
                .lost(avro.getLost())
                .fencing(each(avro.getFencing(), FenceWire::fenceTry))
                .fenced(avro.getFenced())
                .acks(each(avro.getAcks(), InputWire::ack))
                .rebalanceMaxMoves(ifPresent(avro.getRebalance(), dev.berth.schemas.avro.Rebalance::getMaxMoves))
                .build();
    }

    /** The pool is null for an ack inside another record. */
    public static dev.berth.schemas.avro.Ack toAvro(@Nullable String pool, Ack ack) {
        return new dev.berth.schemas.avro.Ack(
                pool,
                ack.instance().workload(),
                ack.instance().number(),
                symbol(ack.outcome(), AckOutcome.class),
                ack.generation(),
                ack.node(),
                ack.diagnosis().cause(),
                ack.diagnosis().output(),
                ack.hard(),
                AttributeWire.allToAvro(ack.attributes()));
    }

    public static Ack ack(dev.berth.schemas.avro.Ack avro) {
        return new Ack(
                new InstanceId(avro.getWorkload(), avro.getInstance()),
                symbol(avro.getOutcome(), Ack.Outcome.class),
                avro.getGeneration(),
                avro.getNode(),
                new Diagnosis(avro.getCause(), avro.getOutput()),
                avro.getHard(),
                each(avro.getAttributes(), AttributeWire::attribute));
    }

    public static dev.berth.schemas.avro.Input inputToAvro(String pool, Input input) {
        dev.berth.schemas.avro.Input avro = new dev.berth.schemas.avro.Input();
        if (input instanceof Request request) {
            avro.setKind(InputKind.REQUEST);
            avro.setRequest(toAvro(pool, request));
        } else if (input instanceof CapacityReport report) {
            avro.setKind(InputKind.CAPACITY_REPORT);
            avro.setReport(NodeWire.toAvro(null, report));
        } else if (input instanceof Ack ack) {
            avro.setKind(InputKind.ACK);
            avro.setAck(toAvro(null, ack));
        } else if (input instanceof LivenessChange change) {
            avro.setKind(InputKind.LIVENESS);
            avro.setLiveness(eachValue(change.nodes(), it -> symbol(it, dev.berth.schemas.avro.Liveness.class)));
        } else if (input instanceof Tick) {
            avro.setKind(InputKind.TICK);
        } else {
            throw new IllegalArgumentException("No wire form for " + input.getClass());
        }
        return avro;
    }

    public static Input input(dev.berth.schemas.avro.Input avro) {
        return switch (avro.getKind()) {
            case REQUEST -> request(required(avro.getRequest(), "request"));
            case CAPACITY_REPORT -> NodeWire.report(required(avro.getReport(), "report"));
            case ACK -> ack(required(avro.getAck(), "ack"));
            case TICK -> new Tick();
            case LIVENESS ->
                new LivenessChange(
                        eachValue(required(avro.getLiveness(), "liveness"), it -> symbol(it, Liveness.class)));
            case UNKNOWN -> throw WireFields.unknown(avro.getKind());
        };
    }

    private static <T> T naming(String noun, String name, Supplier<T> mapper) {
        try {
            return mapper.get();
        } catch (RefusedException e) {
            throw new RefusedException(noun + " " + Names.printable(name) + ": " + e.getMessage());
        }
    }
}
