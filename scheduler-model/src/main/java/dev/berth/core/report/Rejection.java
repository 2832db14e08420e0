package dev.berth.core.report;

/** Why a node is no candidate. Each kind is a record that holds its figures. */
public interface Rejection {
    /** The step-file key that is at work, or {@code room}, {@code held} or {@code unit}. */
    String rule();

    /** It may quote users' text. */
    String detail();
}
