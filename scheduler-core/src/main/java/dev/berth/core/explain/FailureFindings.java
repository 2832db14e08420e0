package dev.berth.core.explain;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejection;
import dev.berth.core.report.WorkloadUse;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evidence about failures. */
public final class FailureFindings {
    private FailureFindings() {}

    private static final String TRY_AGAIN = "; clear lets it try again";

    /** A job's failures count against the instance, so it has {@code retries}. Those of an earlier run count against no node. */
    public record Failed(
            String node,
            int failuresThere,
            int maxFailures,
            int failures,
            @Nullable Integer retries,
            @Nullable String cause,
            @Nullable String output)
            implements Diagnosed {
        @Override
        public String topic() {
            return "Failed";
        }

        @Override
        public String detail() {
            boolean banned = failuresThere >= maxFailures;
            String ban =
                    "the workload is banned from there, after maxFailures (" + maxFailures + ") or a fatal failure";
            if (retries != null) {
                return "on " + node + aside() + "; " + Figures.count(failures, "time") + " in all, and retries is "
                        + retries + (banned ? "; " + ban : "");
            }
            String count = failuresThere == 0
                    ? "it counts towards no ban"
                    : Figures.count(failuresThere, "failure") + " counted there, and maxFailures is " + maxFailures;
            return "on " + node + aside() + "; " + (banned ? ban : count);
        }
    }

    /** A copy that was reported stuck before it was told to stop. */
    public record Stuck(
            String node, @Nullable String cause, @Nullable String output) implements Diagnosed {
        @Override
        public String topic() {
            return "Stuck";
        }

        @Override
        public String detail() {
            return "on " + node + aside() + "; its host cannot tell that it runs well, nor end it";
        }
    }

    /** An instance that has not stayed up since it last failed. What last went wrong may be a stop that got stuck. {@code retryAtMs} is null unless it is backing off. */
    public record Failing(
            String instance,
            int inARow,
            String node,
            long atMs,
            @Nullable String cause,
            @Nullable String output,
            @Nullable Long retryAtMs)
            implements Diagnosed {
        @Override
        public String topic() {
            return "Failing";
        }

        @Override
        public String detail() {
            return instance + " has failed " + (inARow == 1 ? "once" : inARow + " times in a row")
                    + ", and last went wrong on "
                    + node + " at " + Instant.ofEpochMilli(atMs) + aside()
                    + (retryAtMs == null ? "" : "; it backs off until " + Instant.ofEpochMilli(retryAtMs));
        }
    }

    public record DisplacesNobody(List<String> failedOn, long untilMs) implements Finding {
        @Override
        public String topic() {
            return "Failed";
        }

        @Override
        public String detail() {
            return "as it has failed on " + Figures.some(failedOn) + ", nothing is evicted or moved for it until "
                    + Instant.ofEpochMilli(untilMs);
        }
    }

    public record SuspectNode(String node, Rejection suspect) implements Finding {
        @Override
        public String topic() {
            return "Suspect";
        }

        @Override
        public String detail() {
            return node + ": " + suspect.detail();
        }
    }

    public record TimedOut(List<String> instances) implements Finding {
        @Override
        public String topic() {
            return "Timed out";
        }

        @Override
        public String detail() {
            return Figures.some(instances) + " did not finish within its time limit, and gets no retry" + TRY_AGAIN;
        }
    }

    public record Cancelled(List<String> instances) implements Finding {
        @Override
        public String topic() {
            return "Cancelled";
        }

        @Override
        public String detail() {
            return Figures.some(instances) + " was cancelled; to run the whole job again, send it again";
        }
    }

    public record GivenUp(List<String> instances, int retries) implements Finding {
        @Override
        public String topic() {
            return "Given up";
        }

        @Override
        public String detail() {
            return Figures.some(instances) + " failed and was given up; retries is " + retries + TRY_AGAIN;
        }
    }

    public record GivenUpWithGang(List<String> instances, String member) implements Finding {
        @Override
        public String topic() {
            return "Given up";
        }

        @Override
        public String detail() {
            return Figures.some(instances) + " was given up with its gang, which lost " + member + TRY_AGAIN;
        }
    }

    /** A job that the workload waits for, however indirectly, and that will not finish by itself. */
    public record FailedJob(
            String job,
            boolean timedOut,
            boolean cancelled,
            @Nullable String cause,
            @Nullable String output) implements Diagnosed {
        @Override
        public String topic() {
            return "Needs";
        }

        @Override
        public String detail() {
            return job + " " + fate() + aside() + ", and holds up what runs after it; "
                    + (cancelled ? "send " + job + " again to run it anew" : "clear " + job + " to let it try again");
        }

        public String fate() {
            return new WorkloadUse.FailedJob(job, timedOut, cancelled).fate();
        }
    }
}
