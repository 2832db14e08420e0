package dev.berth.core.report;

import java.util.List;

/**
 * A rollout that goes on only once an instance has stayed up with the new {@code run}.
 *
 * @param onTrial the numbers of those that have yet to
 * @param behind how many instances keep an earlier {@code run} meanwhile
 */
public record HeldRollout(String workload, List<Integer> onTrial, int behind) {}
