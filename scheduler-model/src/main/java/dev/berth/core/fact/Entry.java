package dev.berth.core.fact;

/** An event in a pool's history. Sequence numbers start at 1 and have no gap, and time never goes back. */
public record Entry(long seq, long timeMs, Event event) {}
