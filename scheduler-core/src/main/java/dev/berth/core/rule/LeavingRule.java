package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;

/** A move goes somewhere else. */
public record LeavingRule(Node node) implements NodeRule {
    public record Left(String node) implements Rejection {
        @Override
        public String rule() {
            return "move";
        }

        @Override
        public String detail() {
            return "the instance is leaving " + node;
        }
    }

    @Override
    public boolean allows(int slot) {
        return slot != node.slot();
    }

    @Override
    public Rejection reject(int slot) {
        return new Left(node.name());
    }
}
