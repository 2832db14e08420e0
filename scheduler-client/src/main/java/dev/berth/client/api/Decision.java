package dev.berth.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that the scheduler has decided.
 *
 * @param seq its place in the pool's journal
 * @param instance null for a wait and an end, as is {@code node}
 * @param reason in the manual's words, such as {@code drained} or {@code no-room}. Later releases add to them. Null for an end
 * @param from for the start of a move, the node that the instance left
 * @param to for the stop of a move, the node that it goes to
 * @param request the id of the step that it goes back to, or null if it goes back to a host or a timer
 * @param ending null unless it is an end
 */
public record Decision(
        long seq,
        Instant time,
        Action action,
        String workload,
        @Nullable Integer instance,
        @Nullable String node,
        @Nullable String reason,
        @Nullable String from,
        @Nullable String to,
        @Nullable String request,
        @Nullable Ending ending) {

    public enum Action {
        START,
        STOP,
        WAIT,
        END,
        /** One that a later release has added. */
        UNKNOWN,
        PROMOTE,
        DEMOTE
    }
}
