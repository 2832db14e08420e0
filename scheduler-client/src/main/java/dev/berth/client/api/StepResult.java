package dev.berth.client.api;

import java.util.List;

/**
 * What the scheduler made of a step that it accepted.
 *
 * @param id the step's, which the decisions that go back to it name as their {@link Decision#request()}
 * @param repeat whether it had been accepted before, as after a retry. The decisions are then not listed
 * @param decisions those that were made at once. More may follow as hosts confirm them
 */
public record StepResult(String id, boolean repeat, List<String> warnings, List<Decision> decisions) {
    public StepResult {
        warnings = List.copyOf(warnings);
        decisions = List.copyOf(decisions);
    }
}
