package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.required;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.model.InstanceId;
import dev.berth.schemas.avro.ChoiceBasis;
import dev.berth.schemas.avro.InstanceFactKind;
import java.util.List;

/** Facts about an instance. */
final class InstanceFactWire {
    private InstanceFactWire() {}

    static dev.berth.schemas.avro.InstanceFact toAvro(InstanceFact fact) {
        dev.berth.schemas.avro.InstanceFact avro = new dev.berth.schemas.avro.InstanceFact();
        avro.setWorkload(fact.instance().workload());
        avro.setInstance(fact.instance().number());
        avro.setDevices(List.of());
        if (fact instanceof InstanceFact.Asked asked) {
            avro.setKind(InstanceFactKind.ASKED);
            avro.setNode(asked.node());
            avro.setReplaces(asked.replaces());
        } else if (fact instanceof InstanceFact.SurgeEnded) {
            avro.setKind(InstanceFactKind.SURGE_ENDED);
        } else if (fact instanceof InstanceFact.Cancelled) {
            avro.setKind(InstanceFactKind.CANCELLED);
        } else if (fact instanceof InstanceFact.Adopted adopted) {
            avro.setKind(InstanceFactKind.ADOPTED);
            avro.setNode(adopted.node());
        } else if (fact instanceof InstanceFact.Resized) {
            avro.setKind(InstanceFactKind.RESIZED);
        } else if (fact instanceof InstanceFact.Updated) {
            avro.setKind(InstanceFactKind.UPDATED);
        } else if (fact instanceof InstanceFact.Withdrawn) {
            avro.setKind(InstanceFactKind.WITHDRAWN);
        } else if (fact instanceof InstanceFact.Forgotten) {
            avro.setKind(InstanceFactKind.FORGOTTEN);
        } else if (fact instanceof InstanceFact.Placed placed) {
            avro.setKind(InstanceFactKind.PLACED);
            avro.setNode(placed.node());
            avro.setChoice(choiceToAvro(placed.choice()));
            avro.setDevices(placed.devices());
        } else if (fact instanceof InstanceFact.Assigned assigned) {
            avro.setKind(InstanceFactKind.ASSIGNED);
            avro.setDevices(assigned.devices());
            avro.setInPlace(assigned.inPlace());
        } else if (fact instanceof InstanceFact.Unplaced unplaced) {
            avro.setKind(InstanceFactKind.UNPLACED);
            avro.setNode(unplaced.node());
            avro.setReason(symbol(unplaced.reason(), dev.berth.schemas.avro.Reason.class));
            avro.setCause(unplaced.cause());
        } else if (fact instanceof InstanceFact.RestartDue due) {
            avro.setKind(InstanceFactKind.RESTART_DUE);
            avro.setReason(symbol(due.reason(), dev.berth.schemas.avro.Reason.class));
            avro.setCause(due.cause());
        } else if (fact instanceof InstanceFact.RoleChosen chosen) {
            avro.setKind(InstanceFactKind.ROLE_CHOSEN);
            avro.setRole(WireFields.roleToAvro(chosen.role()));
            avro.setReason(symbol(chosen.reason(), dev.berth.schemas.avro.Reason.class));
        } else if (fact instanceof InstanceFact.MoveAsked asked) {
            avro.setKind(InstanceFactKind.MOVE_ASKED);
            avro.setNode(asked.to());
        } else {
            avro.setKind(InstanceFactKind.MOVE_ENDED);
            avro.setMade(((InstanceFact.MoveEnded) fact).made());
        }
        return avro;
    }

    static InstanceFact fact(dev.berth.schemas.avro.InstanceFact avro) {
        InstanceId id = new InstanceId(avro.getWorkload(), avro.getInstance());
        return switch (avro.getKind()) {
            case ASKED -> new InstanceFact.Asked(id, avro.getNode(), avro.getReplaces());
            case SURGE_ENDED -> new InstanceFact.SurgeEnded(id);
            case CANCELLED -> new InstanceFact.Cancelled(id);
            case ADOPTED -> new InstanceFact.Adopted(id, required(avro.getNode(), "node"));
            case RESIZED -> new InstanceFact.Resized(id);
            case UPDATED -> new InstanceFact.Updated(id);
            case WITHDRAWN -> new InstanceFact.Withdrawn(id);
            case FORGOTTEN -> new InstanceFact.Forgotten(id);
            case PLACED ->
                new InstanceFact.Placed(
                        id,
                        required(avro.getNode(), "node"),
                        choice(required(avro.getChoice(), "choice")),
                        List.copyOf(avro.getDevices()));
            case ASSIGNED -> new InstanceFact.Assigned(id, List.copyOf(avro.getDevices()), avro.getInPlace());
            case UNPLACED ->
                new InstanceFact.Unplaced(id, required(avro.getNode(), "node"), reason(avro), avro.getCause());
            case RESTART_DUE -> new InstanceFact.RestartDue(id, reason(avro), avro.getCause());
            case ROLE_CHOSEN ->
                new InstanceFact.RoleChosen(id, required(WireFields.role(avro.getRole()), "role"), reason(avro));
            case MOVE_ASKED -> new InstanceFact.MoveAsked(id, avro.getNode());
            case MOVE_ENDED -> new InstanceFact.MoveEnded(id, avro.getMade());
            case UNKNOWN -> throw WireFields.unknown(avro.getKind());
        };
    }

    private static Reason reason(dev.berth.schemas.avro.InstanceFact avro) {
        return symbol(required(avro.getReason(), "reason"), Reason.class);
    }

    private static dev.berth.schemas.avro.Choice choiceToAvro(Choice choice) {
        return new dev.berth.schemas.avro.Choice(
                symbol(choice.basis(), ChoiceBasis.class),
                choice.total(),
                choice.runnerUp(),
                choice.runnerUpTotal(),
                ifPresent(choice.round(), round -> symbol(round, dev.berth.schemas.avro.Round.class)));
    }

    private static Choice choice(dev.berth.schemas.avro.Choice avro) {
        return new Choice(
                symbol(avro.getBasis(), Choice.Basis.class),
                avro.getTotal(),
                avro.getRunnerUp(),
                avro.getRunnerUpTotal(),
                ifPresent(avro.getRound(), round -> symbol(round, Round.class)));
    }
}
