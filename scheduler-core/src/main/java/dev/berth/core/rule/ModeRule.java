package dev.berth.core.rule;

import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;

/** Only an active node takes anything new. */
public record ModeRule(NodeTable nodes) implements NodeRule {
    public record Closed(NodeMode mode) implements Rejection {
        @Override
        public String rule() {
            return "mode";
        }

        @Override
        public String detail() {
            return "its mode is " + Words.of(mode);
        }
    }

    public record OutOfTouch(Liveness liveness, boolean fenced) implements Rejection {
        @Override
        public String rule() {
            return "lease";
        }

        @Override
        public String detail() {
            return fenced
                    ? "it is fenced"
                    : liveness == Liveness.LOST ? "it is lost" : "it has been silent for half its lease";
        }
    }

    @Override
    public boolean allows(int slot) {
        return nodes.isActive(slot);
    }

    @Override
    public Rejection reject(int slot) {
        Node node = nodes.at(slot);
        return node.health().isFine()
                ? new Closed(node.mode())
                : new OutOfTouch(node.health().liveness(), node.health().fenced());
    }
}
