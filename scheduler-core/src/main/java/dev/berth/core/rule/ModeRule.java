package dev.berth.core.rule;

import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.report.Rejection;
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

    @Override
    public boolean allows(int slot) {
        return nodes.isActive(slot);
    }

    @Override
    public Rejection reject(int slot) {
        return new Closed(nodes.at(slot).mode());
    }
}
