package dev.berth.core.entity;

/** A rebalance that is under way, or waits for the pool to be resumed. */
public record Rebalance(int movesLeft, long askedSeq) implements Entity {}
