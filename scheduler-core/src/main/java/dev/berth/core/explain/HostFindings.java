package dev.berth.core.explain;

import dev.berth.core.model.Figures;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Words;
import dev.berth.core.publish.PublishBlocker;
import dev.berth.core.report.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evidence about what hosts have yet to do, and about hosts that are out of touch. */
public final class HostFindings {
    private HostFindings() {}

    /** With {@code forRole}, the blockers run on, and it waits for their role to change. It shares the {@code devices} with them. */
    public record Withheld(
            String instance,
            String action,
            String node,
            PublishBlocker.Kind cause,
            List<String> blockers,
            boolean forRole,
            List<String> devices)
            implements Finding {
        @Override
        public String topic() {
            return "Withheld";
        }

        @Override
        public String detail() {
            String others = Figures.some(blockers);
            return "the " + action + " of " + instance + " on " + node + " waits "
                    + switch (cause) {
                        case FROZEN -> "for a thaw";
                        case LOST -> "until that node returns, or the instance may be replaced";
                        case PACED, TRIAL ->
                            blockers.isEmpty()
                                    ? "until what it runs after is running, or has finished"
                                    : "its turn, as maxUnavailable and with allow, behind " + others;
                        case SURGE ->
                            "until another has stayed up in its place, as maxSurge asks"
                                    + (blockers.isEmpty() ? "" : ": first " + others);
                        case BANNED -> "until the ban of its new run from that node lapses, or a clear";
                        case BACKOFF -> "until its backoff ends";
                        case GANG_RETRY ->
                            "for the rest of its gang to stop or to end its backoff"
                                    + (blockers.isEmpty() ? "" : ": " + others);
                        case TARGET -> "for " + others + ", which it runs with, to begin its move";
                        case DEPENDENTS ->
                            forRole
                                    ? "for " + others + ", which needs it as a primary, to be confirmed demoted"
                                    : "for " + others + ", which runs after it, to be confirmed stopped";
                        case STRAY ->
                            "for " + others + ", which was found running without an order, to be confirmed stopped";
                        case DEMOTION -> "for its demotion to be confirmed";
                        case PRIMARIES -> "until " + others + " is known to be no primary any more";
                        case STARTING ->
                            blockers.isEmpty()
                                    ? "for its host to confirm that it runs"
                                    : "for " + others + ", which may have a better score, to start";
                        case OLD_COPY -> "for its old copy to be confirmed stopped";
                        case ROOM ->
                            blockers.isEmpty()
                                    ? "for devices that it may use, which it gets once the pool decides again"
                                    : "for the room that " + others + " still takes"
                                            + (devices.isEmpty() ? "" : " on " + Figures.some(devices));
                        case AFTER ->
                            forRole
                                    ? "for " + others + ", which it runs after, to be confirmed in its new role"
                                    : "for what it runs after to be confirmed running"
                                            + (blockers.isEmpty() ? ", or to finish" : ": " + others);
                        case APART ->
                            forRole
                                    ? "for " + others + " to give up the role that it must be apart from"
                                    : "for " + others + ", which it must be apart from, to be confirmed stopped";
                        case MAX_PER_NODE -> "for " + others + " to be confirmed stopped, as maxPerNode allows no more";
                        case GANG -> "for " + others + ", as a gang starts together";
                        case COUNTER -> "for a counter that " + others + " still holds";
                    };
        }
    }

    public record Unconfirmed(
            String instance,
            String node,
            boolean stuck,
            long sinceMs,
            @Nullable String cause,
            @Nullable String output) implements Diagnosed {
        @Override
        public String topic() {
            return stuck ? "Stuck" : "Stopping";
        }

        @Override
        public String detail() {
            return instance + " was told to stop on " + node + " at " + Instant.ofEpochMilli(sinceMs)
                    + (stuck
                            ? " and could not be" + aside() + "; it takes an ack of stopped, or fenced: [" + node + "]"
                            : ", which has not confirmed it");
        }
    }

    /** {@code dueMs} is null if it takes an operator or the end of the brake. */
    public record OutOfReach(
            String node,
            long lostAtMs,
            Recovery.IfNodeLost ifNodeLost,
            boolean braked,
            boolean frozen,
            boolean fenceUnheard,
            boolean primary,
            @Nullable Long dueMs)
            implements Finding {
        @Override
        public String topic() {
            return "Lost";
        }

        @Override
        public String detail() {
            String fenced = "the copy counts as ended only after fenced: [" + node + "]";
            String until = dueMs != null
                    ? "the copy counts as ended from " + Instant.ofEpochMilli(dueMs)
                    : frozen
                            ? "the copy does not count as ended while it is frozen"
                            : braked ? "too many nodes are out of touch, so " + fenced : fenced;
            return node + " has been lost since " + Instant.ofEpochMilli(lostAtMs)
                    + (fenceUnheard
                            ? "; its agent has not confirmed that it is fence work, so as with wait"
                            : primary
                                    ? "; ifNodeLost replace never makes a second primary, so as with wait"
                                    : "; with ifNodeLost " + Words.of(ifNodeLost))
                    + ", " + until;
        }
    }

    public record Lost(String node, boolean fenced, long leaseMs, long lostAtMs, Recovery.IfNodeLost ifNodeLost)
            implements Finding {
        @Override
        public String topic() {
            return "Lost";
        }

        @Override
        public String detail() {
            if (fenced) {
                return "an operator or a fencer vouched that " + node + " is off";
            }
            return node + " sent no report for its lease of " + Figures.duration(Duration.ofMillis(leaseMs))
                    + ", and was lost at " + Instant.ofEpochMilli(lostAtMs)
                    + switch (ifNodeLost) {
                        case FENCE -> "; ifNodeLost fence gave its agent half a lease more to stop it";
                        case REPLACE -> "; ifNodeLost replace replaces it without waiting for the old copy";
                        case WAIT -> "";
                    };
        }
    }

    public record Returned(String node, boolean fenced) implements Finding {
        @Override
        public String topic() {
            return "Lost";
        }

        @Override
        public String detail() {
            return node + " is back, but it had been " + (fenced ? "fenced" : "lost") + " since the copy started";
        }
    }
}
