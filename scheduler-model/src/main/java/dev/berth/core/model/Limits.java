package dev.berth.core.model;

import java.time.Duration;
import java.time.Instant;

/** What a step may not exceed. Each is checked before the work is done. */
public final class Limits {
    public static final int REQUEST_BYTES = 4 << 20;
    public static final int NODES = 100_000;
    public static final int INSTANCES = 1_000_000;
    public static final int DIMENSIONS = 64;
    public static final int NAME_LENGTH = 253;
    public static final int EXPRESSION_LENGTH = 4_096;
    public static final int GROUP_LEVELS = 16;
    public static final long AMOUNT_THOUSANDTHS = 1_000_000_000_000_000_000L;

    /** Of one node's devices, and of all their labels. */
    public static final int DEVICES = 1_024;

    /** Each instance's record has the ids of its devices. */
    public static final int DEVICE_ID_LENGTH = 64;

    /** Scores, multipliers and metrics stay far from where their sums would overflow. */
    public static final double NUMBER = 1e18;

    /** A gang starts and is evicted within one slice. */
    public static final int GANG_INSTANCES = 10_000;

    /** Each change of a workload looks at all its successors. */
    public static final int SURGE = 1_000;

    /** Every start in the decisions topic repeats its {@code run}. */
    public static final int RUN_LENGTH = 65_536;

    /** A node's entries merge over many steps, and its record must not grow without end. */
    public static final int LABELS = 256;

    public static final int LABEL_VALUE_LENGTH = 4_096;

    /** Every node has a value for each. */
    public static final int WEIGHERS = 256;

    /** Of groups, user factors and counters, each: the policy is one record too. */
    public static final int POLICY_ENTRIES = 5_000;

    /** Of an ack's cause and output, which are stored with the instance. */
    public static final int CAUSE_LENGTH = 256;

    public static final int OUTPUT_LENGTH = 1_024;

    /** Of the names and values of one node's or one workload's attributes. Hosts get those of many nodes in one record. */
    public static final int ATTRIBUTES_LENGTH = 8_192;

    /** How many of a workload's instances its resource agents are told of. */
    public static final int PEERS = 64;

    /** Between two monitors of a resource. */
    public static final long LEAST_INTERVAL_MS = 100;

    public static final int PATCHES_OF_A_WORKLOAD = 16;

    /** Each change of a node looks at them all. */
    public static final int RESERVATIONS = 1_000;

    /** Between the beginnings of two windows of a reservation. */
    public static final long LEAST_PERIOD_MS = 60_000;

    public static final Instant LATEST_TIME = Instant.parse("9999-12-31T23:59:59Z");

    public static final Duration DURATION = Duration.ofDays(36_500);

    private Limits() {}
}
