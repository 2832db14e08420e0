package dev.berth.core.entity;

import org.jspecify.annotations.Nullable;

/**
 * A rebalance that is under way, or waits for the pool to be resumed.
 *
 * @param rests whether its turn is over, until the next tick
 * @param request the id of the request that asked for it
 */
public record Rebalance(
        int movesLeft,
        long askedSeq,
        int movesThisTurn,
        boolean rests,
        @Nullable String request) implements Entity {
    public Rebalance withMovesLeft(int left) {
        return new Rebalance(left, askedSeq, movesThisTurn + (left == movesLeft - 1 ? 1 : 0), rests, request);
    }

    /** Between two turns, or at the beginning of one. */
    public Rebalance resting(boolean next) {
        return new Rebalance(movesLeft, askedSeq, 0, next, request);
    }
}
