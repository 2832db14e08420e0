package dev.berth.core.fact;

import org.jspecify.annotations.Nullable;

/** The summary that a placement keeps. The full table is worked out again on demand. */
public record Choice(
        Basis basis,
        double total,
        @Nullable String runnerUp,
        double runnerUpTotal,
        @Nullable Round round) {

    /** How the node was arrived at. */
    public enum Basis {
        /** The best of all candidates. */
        SCORE,
        /** The best of all candidates, for an instance that is moved by choice and so passes no hold for having lost its place. */
        SCORE_IN_MOVE,
        /** The best of the candidates but the node that it leaves. */
        SCORE_ELSEWHERE,
        /** The best of the candidates that its move's own conditions leave. */
        MOVE,
        /** The node where it still runs, which takes it after all. */
        RETURN,
        /** The node that a {@code move} named. */
        ORDER,
        /** The node where room was made for it. */
        EVICTION,
        /** The node that its unit went to. */
        UNIT,
        /** Its own node, whose other devices take it in a repack. */
        OTHER_DEVICES,
        /** The best in the first value of a {@code within} that takes all of the workload. */
        WITHIN
    }

    public static Choice unscored(Basis basis) {
        return new Choice(basis, 0, null, 0, null);
    }

    public Choice servedIn(@Nullable Round served) {
        return new Choice(basis, total, runnerUp, runnerUpTotal, served);
    }
}
