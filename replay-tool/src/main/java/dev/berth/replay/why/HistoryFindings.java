package dev.berth.replay.why;

import dev.berth.core.engine.Engine;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.report.Finding;
import java.util.List;

/** The evidence that only the journal has, as no entity remembers it. */
public final class HistoryFindings {
    private HistoryFindings() {}

    /** Adds what was found of a later fact. The candidates are told once, as they last stood. */
    public static void append(List<Finding> later, List<Finding> findings) {
        findings.removeIf(RoleFindings.Standing.class::isInstance);
        findings.addAll(later);
    }

    public record Fatal(String node) implements Finding {
        @Override
        public String topic() {
            return "Fatal";
        }

        @Override
        public String detail() {
            return "a hard failure, or a failed start with startFailureIsFatal, counts as maxFailures on " + node
                    + " at once";
        }
    }

    public record OtherRules() implements Finding {
        @Override
        public String topic() {
            return "Rules";
        }

        @Override
        public String detail() {
            return "this release's rules would choose another node. The decision is as recorded, and the scores are today's";
        }
    }

    public record HeldForIt(String node) implements Finding {
        /** One or none, for an engine that is folded up to just before the placement. */
        public static List<Finding> of(Engine engine, InstanceFact.Placed placed) {
            return engine.holds().stream()
                    .filter(hold ->
                            hold.holder().workload().equals(placed.instance().workload())
                                    && hold.nodes().contains(placed.node()))
                    .<Finding>map(hold -> new HeldForIt(placed.node()))
                    .toList();
        }

        @Override
        public String topic() {
            return "Hold";
        }

        @Override
        public String detail() {
            return node + " had been held for it, so that smaller work could not keep taking the room";
        }
    }

    public record FinishedAnyway(String instance) implements Finding {
        @Override
        public String topic() {
            return "Finished";
        }

        @Override
        public String detail() {
            return "its host reported that " + instance + " had finished after all";
        }
    }
}
