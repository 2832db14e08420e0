package dev.berth.ingest.htcondor;

import java.util.List;

/** What a job's expression is matched against: the slots, or their GPUs. */
interface Matched {
    /** Makes an attribute a label of them, and gives that label's name. */
    String label(String attribute);

    /** Each value that one of them has for it. */
    List<String> values(String attribute);
}
