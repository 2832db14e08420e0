package dev.berth.cli;

import dev.berth.client.steps.LiveSteps;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.model.Request;
import dev.berth.core.report.GroupUse;
import dev.berth.replay.diff.Diff;
import java.util.List;
import java.util.Optional;

/** Takes a command's steps, really or in a dry run. */
interface StepSink extends AutoCloseable {
    /** Hears what became of each step, in order. Only a dry run tells the {@code changes}. */
    interface Listener {
        void took(Step step, RequestOutcome outcome, List<Diff.Change> changes);
    }

    void take(List<Step> steps, Listener listener);

    /** For after all that is printed of the steps. {@code sofar} is what they came to. */
    default ExitCode finish(ExitCode sofar) {
        return sofar;
    }

    @Override
    void close();

    /** Empty for a step that is refused without being sent. */
    static Optional<Request> request(Step step) {
        return step.body() instanceof Step.Valid valid
                        && LiveSteps.refusal(step).isEmpty()
                ? Optional.of(valid.request())
                : Optional.empty();
    }

    static RequestOutcome refusal(String pool, Step step, List<GroupUse> groups) {
        String id = step.body() instanceof Step.Valid valid ? valid.request().id() : "";
        return RequestOutcome.refused(pool, id, LiveSteps.refusal(step).orElseThrow(), groups);
    }
}
