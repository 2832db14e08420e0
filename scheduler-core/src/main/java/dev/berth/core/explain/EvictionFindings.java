package dev.berth.core.explain;

import dev.berth.core.eviction.Protection;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.core.report.Finding;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@link EvictionExplainer} finds, and the words for it. */
public final class EvictionFindings {
    private EvictionFindings() {}

    public record Outranked(String newcomer, int newcomerPriority, int priority) implements Finding {
        @Override
        public String topic() {
            return "For";
        }

        @Override
        public String detail() {
            return newcomer + ", whose priority " + newcomerPriority + " is above its " + priority;
        }
    }

    public record TakenBack(
            String newcomer, String group, String borrower, double borrowed, String dimension, boolean lastResort)
            implements Finding {
        @Override
        public String topic() {
            return "For";
        }

        @Override
        public String detail() {
            return newcomer + " of group " + group + ", which is within its quota, while " + borrower + " was "
                    + Figures.amount(borrowed * 1000) + " " + dimension + " past its own"
                    + (lastResort ? "; it held none of that, but the work that did could not make the room" : "");
        }
    }

    /** Of a victim with {@code preemptible: false}. {@code inUse} is all such work of the borrower's. */
    public record Unsheltered(String borrower, double inUse, double quota, String dimension) implements Finding {
        @Override
        public String topic() {
            return "No shelter";
        }

        @Override
        public String detail() {
            return "preemptible: false holds only within a quota; " + borrower + " had " + Figures.amount(inUse * 1000)
                    + " " + dimension + " of such work and a quota of " + Figures.amount(quota * 1000)
                    + ", which covers the oldest that fit";
        }
    }

    /** {@code demand} is that of a whole gang. */
    public record WouldBorrow(String group, double inUse, double quota, double demand, String dimension)
            implements Finding {
        @Override
        public String topic() {
            return "Reclaim";
        }

        @Override
        public String detail() {
            return "it would itself borrow: " + group + " uses " + Figures.amount(inUse * 1000) + " of its "
                    + Figures.amount(quota * 1000) + " " + dimension + ", and it needs "
                    + Figures.amount(demand * 1000);
        }
    }

    /** The possible victims on the node would be enough, but hold more than is borrowed. */
    public record TooLittleBorrowed(String node, String borrower, double borrowed, String dimension) {}

    public record NothingToReclaim(
            int borrowing,
            int others,
            Map<Protection.Ground, Integer> shielded,
            @Nullable TooLittleBorrowed tooLittle) implements Finding {
        @Override
        public String topic() {
            return "Reclaim";
        }

        @Override
        public String detail() {
            if (tooLittle != null) {
                return "it takes only what is borrowed: " + tooLittle.borrower + " is "
                        + Figures.amount(tooLittle.borrowed * 1000) + " " + tooLittle.dimension
                        + " past its quota, and would be back within it before there is room on " + tooLittle.node;
            }
            return tooFew(borrowing, "reclaimed", others + " not on quota that is owed to it", shielded);
        }
    }

    public record Blocked(String node, String obstacle, List<String> residents) implements Finding {
        @Override
        public String topic() {
            return "No room";
        }

        @Override
        public String detail() {
            return node + ": " + obstacle + (residents.isEmpty() ? "" : "; it had " + Figures.some(residents));
        }
    }

    /** {@code rank} counts from the first in the order of victims on its node. {@code ofItsKind} of those are as preemptible as it is. */
    public record Chosen(
            Reason reason,
            int priority,
            int rank,
            int possible,
            int ofItsPriority,
            int ofItsKind,
            boolean rival,
            boolean gang,
            List<String> victims)
            implements Finding {
        @Override
        public String topic() {
            return "Victim";
        }

        @Override
        public String detail() {
            String order = reason == Reason.RECLAIMED
                    ? "preemptible first, then the youngest borrower"
                    : "lowest priority, then youngest";
            String why = rival
                    ? "the newcomer must be apart from it"
                    : gang
                            ? "its gang is evicted whole"
                            : possible == 1
                                    ? "the only one on its node that could be taken"
                                    : rank > 1
                                            ? "number " + rank + " of " + possible + " in the order on its node ("
                                                    + order + "); those before it were not enough, or need it"
                                            : reason == Reason.RECLAIMED
                                                    ? "the youngest of " + ofItsKind
                                                            + (ofItsKind < possible ? " preemptible" : "")
                                                            + " borrowers on its node"
                                                    : ofItsPriority == 1
                                                            ? "the lowest priority, " + priority + ", of " + possible
                                                                    + " on its node"
                                                            : "the youngest of " + ofItsPriority + " at priority "
                                                                    + priority + " on its node";
            return why + (victims.size() > 1 ? "; the victims are " + Figures.some(victims) : "")
                    + "; stickiness does not stop an eviction";
        }
    }

    public record Cost(String node, int highestPriority, List<String> victims) {}

    public record Cheapest(
            Cost chosen, Cost next, int nodes, boolean furthestOver, boolean onlyPreemptible, boolean sparesDevices)
            implements Finding {
        @Override
        public String topic() {
            return "Node";
        }

        @Override
        public String detail() {
            String edge = furthestOver
                    ? "the borrower furthest over its quota"
                    : onlyPreemptible
                            ? "only preemptible victims"
                            : chosen.highestPriority != next.highestPriority
                                    ? "the lowest priorities (" + chosen.highestPriority + " against "
                                            + next.highestPriority + ")"
                                    : sparesDevices
                                            ? "the fewest kinds of device that the newcomer would not use"
                                            : chosen.victims.size() != next.victims.size()
                                                    ? "the fewest victims (" + chosen.victims.size() + " against "
                                                            + next.victims.size() + ")"
                                                    : "the youngest victims";
            return "of " + nodes + " nodes where an eviction would do, " + chosen.node + " has " + edge + "; "
                    + next.node + " would have lost " + Figures.some(next.victims);
        }
    }

    public record NoVictims(int lower, int notLower, Map<Protection.Ground, Integer> shielded) implements Finding {
        @Override
        public String topic() {
            return "Preemption";
        }

        @Override
        public String detail() {
            return tooFew(lower, "evicted", notLower + " of equal or higher priority or in another group", shielded);
        }
    }

    private static String tooFew(int possible, String verb, String others, Map<Protection.Ground, Integer> shielded) {
        String spared = shielded.entrySet().stream()
                .map(entry ->
                        ", " + entry.getValue() + " " + Words.of(entry.getKey()).replace('-', ' '))
                .collect(Collectors.joining());
        String found = possible == 0
                ? "nothing on the allowed nodes may be " + verb
                : Figures.count(possible, "instance") + " may be " + verb + ", which would not be enough";
        return found + " (" + others + spared + ")";
    }
}
