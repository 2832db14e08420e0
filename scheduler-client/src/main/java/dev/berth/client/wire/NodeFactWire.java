package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.required;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.Liveness;
import dev.berth.schemas.avro.NodeFactKind;

/** Facts about a node. */
final class NodeFactWire {
    private NodeFactWire() {}

    static dev.berth.schemas.avro.NodeFact toAvro(NodeFact fact) {
        dev.berth.schemas.avro.NodeFact avro = new dev.berth.schemas.avro.NodeFact();
        avro.setNode(fact.node());
        if (fact instanceof NodeFact.NodeSet set) {
            avro.setKind(NodeFactKind.SET);
            avro.setSpec(NodeWire.toAvro(set.spec()));
        } else if (fact instanceof NodeFact.NodeReported reported) {
            avro.setKind(NodeFactKind.REPORTED);
            avro.setReport(NodeWire.toAvro(null, reported.report()));
        } else if (fact instanceof NodeFact.NodeLeaving) {
            avro.setKind(NodeFactKind.LEAVING);
        } else if (fact instanceof NodeFact.NodeRemoved) {
            avro.setKind(NodeFactKind.REMOVED);
        } else if (fact instanceof NodeFact.LivenessSet set) {
            avro.setKind(NodeFactKind.LIVENESS_SET);
            avro.setLiveness(symbol(set.liveness(), dev.berth.schemas.avro.Liveness.class));
        } else if (fact instanceof NodeFact.NodeFenced) {
            avro.setKind(NodeFactKind.FENCED);
        } else if (fact instanceof NodeFact.NodeAttributeSet set) {
            avro.setKind(NodeFactKind.ATTRIBUTE_SET);
            avro.setAttribute(AttributeWire.toAvro(set.attribute()));
        } else if (fact instanceof NodeFact.FenceTried tried) {
            avro.setKind(NodeFactKind.FENCE_TRIED);
            avro.setAttempt(FenceWire.toAvro(tried.attempt()));
        } else if (fact instanceof NodeFact.FailuresLapsed) {
            avro.setKind(NodeFactKind.FAILURES_LAPSED);
        } else {
            avro.setKind(NodeFactKind.OVERLOAD_NOTED);
            avro.setOverloaded(((NodeFact.OverloadNoted) fact).overloaded());
        }
        return avro;
    }

    static NodeFact fact(dev.berth.schemas.avro.NodeFact avro) {
        return switch (avro.getKind()) {
            case SET -> new NodeFact.NodeSet(NodeWire.spec(required(avro.getSpec(), "spec")));
            case REPORTED -> new NodeFact.NodeReported(NodeWire.report(required(avro.getReport(), "report")));
            case LEAVING -> new NodeFact.NodeLeaving(avro.getNode());
            case REMOVED -> new NodeFact.NodeRemoved(avro.getNode());
            case OVERLOAD_NOTED -> new NodeFact.OverloadNoted(avro.getNode(), avro.getOverloaded());
            case LIVENESS_SET ->
                new NodeFact.LivenessSet(
                        avro.getNode(), symbol(required(avro.getLiveness(), "liveness"), Liveness.class));
            case FENCED -> new NodeFact.NodeFenced(avro.getNode());
            case ATTRIBUTE_SET ->
                new NodeFact.NodeAttributeSet(AttributeWire.attribute(required(avro.getAttribute(), "attribute")));
            case FENCE_TRIED -> new NodeFact.FenceTried(FenceWire.fenceTry(required(avro.getAttempt(), "attempt")));
            case FAILURES_LAPSED -> new NodeFact.FailuresLapsed(avro.getNode());
            case UNKNOWN -> throw WireFields.unknown(avro.getKind());
        };
    }
}
