package dev.berth.client.topics;

/** The headers that the scheduler adds to a record that it sets aside. Their values are UTF-8 text. */
public final class DeadLetterHeaders {
    public static final String CAUSE = "berth.cause";
    public static final String TOPIC = "berth.topic";
    public static final String PARTITION = "berth.partition";
    public static final String OFFSET = "berth.offset";

    private DeadLetterHeaders() {}
}
