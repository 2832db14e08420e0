package dev.berth.client.steps;

import java.util.Optional;

/** Which steps may be sent to a running scheduler. */
public final class LiveSteps {
    private LiveSteps() {}

    /** Why the step is refused without being sent. If there is no cause, its body is {@link Step.Valid}. */
    public static Optional<String> refusal(Step step) {
        return step.body() instanceof Step.Malformed malformed
                ? Optional.of(malformed.refusal())
                : simulationOnly(step).map(cause -> cause + ". Take the key out to apply this step");
    }

    private static Optional<String> simulationOnly(Step step) {
        if (step.advance() != null) {
            return Optional.of("advance: only berth simulate can make time pass");
        }
        if (!step.silence().isEmpty()) {
            return Optional.of("silence: only berth simulate can stop a node's reports");
        }
        return step.resume().isEmpty()
                ? Optional.empty()
                : Optional.of("resume: only berth simulate can make a node report");
    }
}
