package dev.berth.replay.line;

import dev.berth.core.fact.WaitReason;
import dev.berth.replay.journal.Span;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that happened in a pass. Checkpoints keep these, so that a question about the past replays nothing. */
public sealed interface HistoryLine {
    Span pass();

    /** Whether it is about the workload. */
    boolean names(String workload);

    /** The same, but not for a warning, a refusal or an attribute, which may only mention it. */
    default boolean isDoingOf(String workload) {
        return names(workload)
                && !(this instanceof Listed it
                        && (it.event().text() != null || it.event().attribute() != null));
    }

    /**
     * What {@code berth history} lists.
     *
     * @param index its place among the pass's events
     * @param workloads for an input, those that it changed and that have no other line in the pass; so too {@code nodes}
     * @param general false for an input that is listed only for those
     */
    record Listed(Span pass, int index, HistoryEvent event, Set<String> workloads, Set<String> nodes, boolean general)
            implements HistoryLine {
        public Listed(Span pass, int index, HistoryEvent event) {
            this(pass, index, event, Set.of(), Set.of(), true);
        }

        @Override
        public boolean names(String workload) {
            return matches(workload, null);
        }

        /** A null lets any through. */
        public boolean matches(@Nullable String workload, @Nullable String node) {
            if (event.action() != HistoryEvent.Action.INPUT) {
                return event.isAbout(workload, node);
            }
            if (workload != null) {
                return node == null && workloads.contains(workload);
            }
            return node == null ? general : nodes.contains(node) || node.equals(event.node());
        }
    }

    /**
     * What a workload waits for, from some time on.
     *
     * @param over whether it waits no longer
     * @param reason null if it is frozen or the pool is paused
     * @param holder for {@code held}, the workload that the nodes are held for
     * @param late whether the change may have come earlier
     */
    record Waits(
            Span pass,
            String workload,
            long sinceMs,
            boolean over,
            @Nullable WaitReason reason,
            @Nullable String holder,
            boolean late)
            implements HistoryLine {
        @Override
        public boolean names(String name) {
            return workload.equals(name);
        }
    }
}
