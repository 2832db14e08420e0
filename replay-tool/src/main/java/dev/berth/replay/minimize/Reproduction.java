package dev.berth.replay.minimize;

/**
 * A step file that gives a decision again.
 *
 * @param seq the decision's, in the journal
 * @param finished false if time ran out first, so that a smaller file may exist
 */
public record Reproduction(long seq, int steps, boolean finished, String stepFile) {}
