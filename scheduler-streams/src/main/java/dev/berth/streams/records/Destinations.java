package dev.berth.streams.records;

import dev.berth.client.topics.Topics;

/** Where the processors send records: the names of the topology's nodes, and of its repartition topic. */
public final class Destinations {
    public static final String BY_POOL = "by-pool";
    public static final String REPARTITION = "inputs";
    public static final String DEAD_LETTERS = "dead-letters";
    public static final String JOURNAL = "journal";
    public static final String DECISIONS = "decisions";
    public static final String RESULTS = "results";
    public static final String MARKERS = "markers";

    /** The largest value that is written. The rest of a record's limit is for its key and its batch. */
    public static final int MAX_VALUE_BYTES = Topics.MAX_RECORD_BYTES - 64 * 1024;

    private Destinations() {}

    public static String repartitionTopic(Topics topics) {
        return topics.applicationId() + "-" + REPARTITION + "-repartition";
    }
}
