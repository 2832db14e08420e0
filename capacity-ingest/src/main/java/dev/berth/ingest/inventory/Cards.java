package dev.berth.ingest.inventory;

/** The names that found and imported cards share, so that one workload suits both. */
public final class Cards {
    /** The dimension of which each card has 1, and what ids begin with. */
    public static final String COUNT = "gpu";

    public static final String MEMORY = "gpuMemory";
    public static final String MODEL = "model";
    public static final String UUID = "uuid";

    private Cards() {}
}
