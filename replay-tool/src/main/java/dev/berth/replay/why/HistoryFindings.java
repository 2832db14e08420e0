package dev.berth.replay.why;

import dev.berth.core.report.Finding;

/** The evidence that only the journal has, as no entity remembers it. */
public final class HistoryFindings {
    private HistoryFindings() {}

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
