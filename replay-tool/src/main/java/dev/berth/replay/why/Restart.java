package dev.berth.replay.why;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.report.Finding;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why an instance had to stop and start again, whether or not it then kept its node. */
public record Restart(Reason reason, @Nullable String workload, boolean ofRole) implements Finding {
    /** With any other, a change of devices is all that there is to say. */
    private static final Set<Reason> OWN_REASONS =
            EnumSet.of(Reason.FAILED, Reason.LOST, Reason.GANG, Reason.DEPENDENCY);

    /** All the findings, for an engine that is folded up to just before the fact. The copy is on the {@code node}. */
    public static List<Finding> explain(Engine engine, InstanceFact.RestartDue due, String node) {
        boolean ofRole = due.cause() != null
                && engine.definition(due.instance().workload()).orElseThrow().spec().startsAfter().stream()
                        .anyMatch(entry ->
                                entry.role() != null && entry.workloads().contains(due.cause()));
        List<Finding> findings = new ArrayList<>();
        Optional<Finding> devices = engine.explain(due);
        if (devices.isEmpty() || OWN_REASONS.contains(due.reason())) {
            findings.add(new Restart(due.reason(), due.cause(), ofRole));
        }
        devices.ifPresent(findings::add);
        if (due.reason() == Reason.FAILED || due.reason() == Reason.LOST || due.reason() == Reason.GANG) {
            // What ended the copy does not depend on whether the instance leaves.
            findings.addAll(engine.explain(new InstanceFact.Unplaced(due.instance(), node, due.reason(), null), null));
        }
        return findings;
    }

    @Override
    public String topic() {
        return "Restart";
    }

    @Override
    public String detail() {
        return switch (reason) {
            case REQUESTED -> "its definition changed in a way that needs a restart";
            case FAILED -> "its host reported that it had gone wrong";
            case LOST -> "its copy counted as ended, as its node had been lost";
            case GANG -> "a gang job runs only whole";
            case DEPENDENCY ->
                "it runs after " + requireNonNullElse(workload, "a workload")
                        + (ofRole
                                ? " in a role, and there was a break in that"
                                : ", which moved, restarted or stopped");
            default -> "its live move waited for others that waited for it, so it became a stop and a start";
        };
    }
}
