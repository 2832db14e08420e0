package dev.berth.core.explain;

import dev.berth.core.fact.Choice;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Workload;
import java.util.List;

/** The evidence about a choice of node. */
public final class Findings {
    private Findings() {}

    public enum TieBreak {
        LAST_NODE,
        FEWEST_INSTANCES,
        NAME
    }

    public record Tie(int tied, TieBreak by, String winner, int winnerInstances, String other, int otherInstances)
            implements Finding {
        @Override
        public String topic() {
            return "Tie";
        }

        @Override
        public String detail() {
            return tied + " nodes have the same score, and " + winner
                    + switch (by) {
                        case LAST_NODE -> " is where the instance last ran";
                        case FEWEST_INSTANCES ->
                            " has the fewest instances: " + winnerInstances + " against " + otherInstances + " on "
                                    + other;
                        case NAME -> " has the lowest name of those with " + Figures.count(winnerInstances, "instance");
                    };
        }
    }

    /** Something other than the score settled the node. */
    public record Settled(Choice.Basis basis, String node) implements Finding {
        @Override
        public String topic() {
            return "Node";
        }

        @Override
        public String detail() {
            return node
                    + switch (basis) {
                        case RETURN -> " is where it still ran, and could stay after all";
                        case ORDER -> " is the node that the move named";
                        case EVICTION -> " is where room was made for it";
                        case OTHER_DEVICES -> " is where it ran, and has room on other devices";
                        case WITHIN -> " is the best node of the first value of its within that takes all of it";
                        case UNIT -> " is where its unit went";
                        case MOVE, SCORE, SCORE_IN_MOVE, SCORE_ELSEWHERE ->
                            " has the best score of the nodes that met the move's conditions";
                    };
        }
    }

    public record Inherited(int own, int priority, List<String> neededBy) implements Finding {
        @Override
        public String topic() {
            return "Priority";
        }

        @Override
        public String detail() {
            return priority + " in place of its own " + own + ", as it is needed by " + Figures.some(neededBy);
        }
    }

    static Finding inherited(Workload workload) {
        List<String> lenders = Links.pointingAt(
                        workload,
                        Link::isNeed,
                        owner -> owner.wantsInstances() && owner.priority() == workload.priority())
                .stream()
                .map(link -> link.owner().name())
                .distinct()
                .toList();
        return new Inherited(workload.spec().priority(), workload.priority(), lenders);
    }
}
