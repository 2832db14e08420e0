package dev.berth.core.placement;

/** What the usual demands could no longer use of the scarce dimension, were one instance added to a node. */
interface NodeLoss {
    /** In thousandths. */
    double at(int slot);

    /** Whether the two nodes surely lose the same. */
    boolean areAlike(int slot, int other);

    /** Equal for nodes that are alike, and best mixed in its high bits. */
    long hash(int slot);
}
