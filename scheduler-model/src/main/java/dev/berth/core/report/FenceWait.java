package dev.berth.core.report;

import java.util.List;

/**
 * Copies on one node that Berth will not give up until an operator says that the node is fenced, or its host answers.
 *
 * @param workloads the first few, since a node's record is stored whole
 */
public record FenceWait(Cause cause, int instances, List<String> workloads, int moreWorkloads) {
    public enum Cause {
        /** The node is lost, and nothing promises that the copies have stopped. */
        LOST,
        /** They would be replaced, but the brake on mass loss is on. */
        BRAKE,
        STUCK
    }
}
