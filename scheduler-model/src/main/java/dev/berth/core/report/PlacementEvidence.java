package dev.berth.core.report;

import java.util.List;

/**
 * Why an instance went to its node.
 *
 * @param candidates the chosen one first, then by score
 * @param candidateCount with those that were not asked to be listed
 * @param rejected every other node, in name order, with the first rule that removed it
 * @param findings such as a tie-break, or the round in which it was served
 * @param agrees false if today's rules would not choose the recorded node, which is still the truth
 */
public record PlacementEvidence(
        List<Candidate> candidates,
        int candidateCount,
        List<Rejected> rejected,
        List<Finding> findings,
        boolean agrees) {}
