package dev.berth.core.explain;

import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejection;
import dev.berth.core.rule.DeviceRule;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evidence about why an instance left its node. */
public final class DepartureFindings {
    private DepartureFindings() {}

    public record Unwanted(
            WorkloadStatus status,
            int placed,
            InstanceCount asked,
            @Nullable String spread) implements Finding {
        @Override
        public String topic() {
            return "Wanted";
        }

        @Override
        public String detail() {
            if (status != WorkloadStatus.ACTIVE) {
                return "none, as the workload was " + (status == WorkloadStatus.STOPPED ? "stopped" : "removed");
            }
            String wanted = asked instanceof InstanceCount.Fixed fixed
                    ? Figures.count(fixed.count(), "instance")
                    : "fewer on this node";
            return wanted + ", and " + placed + " still had a place; the highest numbers go first"
                    + (spread == null ? "" : ", from the " + spread + " that has the most");
        }
    }

    /** The time is its time limit if {@code atTimeLimit}, and else how long it was said to run. */
    public record TimeUp(long durationMs, long ranMs, boolean atTimeLimit) implements Finding {
        @Override
        public String topic() {
            return atTimeLimit ? "Time limit" : "Duration";
        }

        @Override
        public String detail() {
            return Figures.duration(Duration.ofMillis(durationMs)) + ", and the time since its start was "
                    + Figures.duration(Duration.ofMillis(ranMs));
        }
    }

    public record GangBroken(String member, String state, boolean retried) implements Finding {
        @Override
        public String topic() {
            return "Gang";
        }

        @Override
        public String detail() {
            return "its gang lost " + member + " (" + state + "), so it stops whole"
                    + (retried ? " and is retried whole" : "");
        }
    }

    public record Emptied(String node, NodeMode mode, boolean removed) implements Finding {
        @Override
        public String topic() {
            return "Node";
        }

        @Override
        public String detail() {
            return node
                    + (removed
                            ? " was removed, which drains it first"
                            : mode == NodeMode.DRAIN
                                    ? " is in drain, so everything leaves it"
                                    : " is in evacuate, so what has somewhere to go leaves it");
        }
    }

    public record Disallowed(String node, String rule, Rejection rejection) implements Finding {
        @Override
        public String topic() {
            return "Rule";
        }

        @Override
        public String detail() {
            if (rejection instanceof DeviceRule.BrokenDevice it) {
                return it.device() + " of " + node + " is broken, so what is on it has to leave it";
            }
            if (rejection instanceof DeviceRule.NoSuchDevice it && it.device() != null) {
                return rule + " no longer allows a device of " + node + ": " + rejection.detail();
            }
            return rule + " no longer allows " + node + ": " + rejection.detail();
        }
    }

    public record Parted(String rival, int rivalPriority, int priority, boolean rivalFrozen) implements Finding {
        @Override
        public String topic() {
            return "Rule";
        }

        @Override
        public String detail() {
            String edge = rivalFrozen
                    ? "is frozen"
                    : rivalPriority > priority
                            ? "has the higher priority (" + rivalPriority + " against " + priority + ")"
                            : "is older at the same priority " + priority;
            return "it must be apart from " + rival + ", which " + edge;
        }
    }

    public record Followed(String target, String state) implements Finding {
        @Override
        public String topic() {
            return "With";
        }

        @Override
        public String detail() {
            return "it runs only with " + target + ", which left that node: " + state;
        }
    }

    public record Regathered(List<String> members, int running, String waiting) implements Finding {
        @Override
        public String topic() {
            return "Unit";
        }

        @Override
        public String detail() {
            return running + " of its " + members.size() + " members (" + Figures.some(members)
                    + ") could run there and " + waiting + " waited; more fit on another node";
        }
    }

    public record Shed(String node, String excess, int priority, int residents) implements Finding {
        @Override
        public String topic() {
            return "Overload";
        }

        @Override
        public String detail() {
            return node + " was past its limit (" + excess + "); of " + Figures.count(residents, "instance")
                    + " there that could help and move, it came first by lowest priority (" + priority
                    + "), then youngest";
        }
    }

    public record Lured(String from, double here, String to, double there, double stickiness, List<String> unit)
            implements Finding {
        @Override
        public String topic() {
            return "Gain";
        }

        @Override
        public String detail() {
            return "preference " + Figures.number(there) + " on " + to + " against " + Figures.number(here) + " on "
                    + from + " is " + Figures.number(there - here) + " more, above the stickiness of "
                    + Figures.number(stickiness) + (unit.size() > 1 ? ", all summed over " + Figures.some(unit) : "");
        }
    }

    public record Outscored(String from, double here, String to, double there, double stickiness, double margin)
            implements Finding {
        @Override
        public String topic() {
            return "Gain";
        }

        @Override
        public String detail() {
            return "with it taken off, " + to + " scores " + Figures.number(there) + " against " + Figures.number(here)
                    + " on " + from + ", " + Figures.number(there - here) + " more; it takes over stickiness "
                    + Figures.number(stickiness) + " + " + Figures.number(margin);
        }
    }

    public record Evened(String by, String from, int othersHere, String to, int othersThere) implements Finding {
        @Override
        public String topic() {
            return "Spread";
        }

        @Override
        public String detail() {
            return "by " + by + ", " + from + " had " + Figures.count(othersHere, "other instance") + " and " + to
                    + " had " + othersThere;
        }
    }

    public record MadeWay(String newcomer, int newcomerPriority, int priority, int maxMoves) implements Finding {
        @Override
        public String topic() {
            return "For";
        }

        @Override
        public String detail() {
            return newcomer + " (priority " + newcomerPriority + ", not below its " + priority
                    + "), which could start once at most " + maxMoves
                    + " instances moved off one node; this took the fewest";
        }
    }

    public record Ordered(@Nullable String to) implements Finding {
        @Override
        public String topic() {
            return "Move";
        }

        @Override
        public String detail() {
            return "asked for, to " + (to == null ? "the best other node" : to)
                    + "; preferences now leave it there until it next starts or its workload changes";
        }
    }
}
