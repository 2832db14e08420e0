package dev.berth.core.placement;

import dev.berth.core.report.Rejection;
import dev.berth.core.rule.NodeList;
import dev.berth.core.rule.Preferences;

/** Sees each step of a search. Explanations attach one, and the live path none. */
public interface Recorder {
    void rejected(int slot, Rejection rejection);

    /** {@code raw} has a value at each candidate's index. */
    void weighed(Weigher weigher, NodeList candidates, double[] raw, double largest);

    void preferred(Preferences preferences);
}
