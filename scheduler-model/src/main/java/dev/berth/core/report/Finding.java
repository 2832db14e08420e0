package dev.berth.core.report;

/** One piece of evidence. Each kind is a record that holds its figures, and its text is a rendering of them. */
public interface Finding {
    /** A word or two, such as {@code Victim}. */
    String topic();

    /** One sentence without a full stop. It may quote users' text. */
    String detail();
}
