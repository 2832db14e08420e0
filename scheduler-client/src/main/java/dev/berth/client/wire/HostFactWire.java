package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.required;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.schemas.avro.HostFactKind;

/** Facts about an instance's copies on hosts. */
final class HostFactWire {
    private HostFactWire() {}

    static dev.berth.schemas.avro.HostFact toAvro(HostFact fact) {
        dev.berth.schemas.avro.HostFact avro = new dev.berth.schemas.avro.HostFact();
        avro.setWorkload(fact.instance().workload());
        avro.setInstance(fact.instance().number());
        if (fact instanceof HostFact.StartConfirmed confirmed) {
            avro.setKind(HostFactKind.START_CONFIRMED);
            avro.setNode(confirmed.node());
        } else if (fact instanceof HostFact.RoleConfirmed confirmed) {
            avro.setKind(HostFactKind.ROLE_CONFIRMED);
            avro.setNode(confirmed.node());
            avro.setRole(WireFields.roleToAvro(confirmed.role()));
        } else if (fact instanceof HostFact.StopConfirmed confirmed) {
            avro.setKind(HostFactKind.STOP_CONFIRMED);
            avro.setNode(confirmed.node());
            avro.setFinished(confirmed.finished());
        } else if (fact instanceof HostFact.Ended ended) {
            avro.setKind(HostFactKind.ENDED);
            avro.setNode(ended.node());
            avro.setReason(symbol(ended.reason(), dev.berth.schemas.avro.Reason.class));
            avro.setFatal(ended.fatal());
            put(ended.diagnosis(), avro);
        } else if (fact instanceof HostFact.Stuck stuck) {
            avro.setKind(HostFactKind.STUCK);
            avro.setNode(stuck.node());
            put(stuck.diagnosis(), avro);
            avro.setFatal(stuck.unclear());
        } else if (fact instanceof HostFact.Interrupted interrupted) {
            avro.setKind(HostFactKind.INTERRUPTED);
            avro.setNode(interrupted.node());
            put(interrupted.diagnosis(), avro);
        } else if (fact instanceof HostFact.StayedUp) {
            avro.setKind(HostFactKind.STAYED_UP);
        } else if (fact instanceof HostFact.BackoffEnded) {
            avro.setKind(HostFactKind.BACKOFF_ENDED);
        } else if (fact instanceof HostFact.RestraintEnded) {
            avro.setKind(HostFactKind.RESTRAINT_ENDED);
        } else if (fact instanceof HostFact.Overdue overdue) {
            avro.setKind(HostFactKind.OVERDUE);
            avro.setNode(overdue.node());
        } else if (fact instanceof HostFact.GivenUp) {
            avro.setKind(HostFactKind.GIVEN_UP);
        } else if (fact instanceof HostFact.Released) {
            avro.setKind(HostFactKind.RELEASED);
        } else {
            throw new IllegalArgumentException("No wire form for " + fact.getClass());
        }
        return avro;
    }

    static HostFact fact(dev.berth.schemas.avro.HostFact avro) {
        InstanceId id = new InstanceId(avro.getWorkload(), avro.getInstance());
        return switch (avro.getKind()) {
            case START_CONFIRMED -> new HostFact.StartConfirmed(id, node(avro));
            case ROLE_CONFIRMED ->
                new HostFact.RoleConfirmed(id, node(avro), required(WireFields.role(avro.getRole()), "role"));
            case STOP_CONFIRMED -> new HostFact.StopConfirmed(id, node(avro), avro.getFinished());
            case ENDED ->
                new HostFact.Ended(
                        id,
                        node(avro),
                        symbol(required(avro.getReason(), "reason"), Reason.class),
                        diagnosis(avro),
                        avro.getFatal());
            case STUCK -> new HostFact.Stuck(id, node(avro), diagnosis(avro), avro.getFatal());
            case INTERRUPTED -> new HostFact.Interrupted(id, node(avro), diagnosis(avro));
            case STAYED_UP -> new HostFact.StayedUp(id);
            case RESTRAINT_ENDED -> new HostFact.RestraintEnded(id);
            case BACKOFF_ENDED -> new HostFact.BackoffEnded(id);
            case OVERDUE -> new HostFact.Overdue(id, node(avro));
            case GIVEN_UP -> new HostFact.GivenUp(id);
            case RELEASED -> new HostFact.Released(id);
            case UNKNOWN -> throw WireFields.unknown(avro.getKind());
        };
    }

    private static String node(dev.berth.schemas.avro.HostFact avro) {
        return required(avro.getNode(), "node");
    }

    private static void put(Diagnosis diagnosis, dev.berth.schemas.avro.HostFact avro) {
        avro.setCause(diagnosis.cause());
        avro.setOutput(diagnosis.output());
    }

    private static Diagnosis diagnosis(dev.berth.schemas.avro.HostFact avro) {
        return new Diagnosis(avro.getCause(), avro.getOutput());
    }
}
