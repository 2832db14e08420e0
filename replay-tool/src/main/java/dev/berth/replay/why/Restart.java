package dev.berth.replay.why;

import dev.berth.core.fact.Reason;
import dev.berth.core.model.Words;
import dev.berth.core.report.Finding;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why an instance had to stop and start again, though nothing took it off its node. */
record Restart(Reason reason, @Nullable String workload) implements Finding {
    @Override
    public String topic() {
        return "Restart";
    }

    @Override
    public String detail() {
        return switch (reason) {
            case REQUESTED -> "its definition changed in a way that needs a restart";
            case FAILED -> "its host reported that it had failed";
            case LOST -> "its copy counted as ended while its node was lost, and the node is back";
            case DEPENDENCY ->
                "it runs after " + Objects.requireNonNullElse(workload, "a workload")
                        + ", which moved, restarted or stopped";
            default -> Words.of(reason) + (workload == null ? "" : ", because of " + workload);
        };
    }
}
