package dev.berth.agent.state;

import dev.berth.client.api.Instance;
import java.io.IOException;

/** The records that a supervisor keeps: an agent's, or its guard's. */
public interface CopyStore {
    /** Returns once it would survive a power cut. */
    void save(Copy copy) throws IOException;

    void forget(Instance instance) throws IOException;

    /** The copy, with whatever a guard has done to it meanwhile. */
    Copy latest(Copy copy);

    /** As it was last saved or read. */
    SavedLease lease();
}
