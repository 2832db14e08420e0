package dev.berth.core.fact;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Attribute;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeSpec;

public sealed interface NodeFact extends Fact {
    @Override
    default void passTo(Receiver receiver) {
        receiver.on(this);
    }

    String node();

    /** Also takes back a removal. */
    record NodeSet(NodeSpec spec) implements NodeFact {
        @Override
        public String node() {
            return spec.name();
        }
    }

    record NodeReported(CapacityReport report) implements NodeFact {
        @Override
        public String node() {
            return report.node();
        }
    }

    /** The node is to be removed, and drains until then. */
    record NodeLeaving(String node) implements NodeFact {}

    record NodeRemoved(String node) implements NodeFact {}

    /** Becoming live also ends a fencing. */
    record LivenessSet(String node, Liveness liveness) implements NodeFact {}

    /** Also deletes the attributes that are not for ever. */
    record NodeFenced(String node) implements NodeFact {}

    record FenceTried(FenceTry attempt) implements NodeFact {
        @Override
        public String node() {
            return attempt.node();
        }
    }

    record NodeAttributeSet(Attribute attribute) implements NodeFact {
        @Override
        public String node() {
            return requireNonNull(attribute.node());
        }
    }

    /** What failed there is held against it no longer. */
    record FailuresLapsed(String node) implements NodeFact {}

    /** Whether operators have been warned that the node stays past its limit. */
    record OverloadNoted(String node, boolean overloaded) implements NodeFact {}
}
