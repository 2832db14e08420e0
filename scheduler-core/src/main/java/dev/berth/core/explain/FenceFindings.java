package dev.berth.core.explain;

import dev.berth.core.host.FenceNeeds;
import dev.berth.core.model.FenceTry;
import dev.berth.core.report.FenceNeed;
import dev.berth.core.report.Finding;
import dev.berth.core.report.NodeUse;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The evidence about switching a node off. */
public final class FenceFindings {
    private FenceFindings() {}

    /** For the node of a copy that is stuck or out of reach. */
    static List<Finding> of(Pool pool, Instance instance) {
        if (!instance.occupiesHost()
                || !(instance.isStuck() || instance.host().health().isLost())) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        new FenceNeeds(pool, pool.timeMs())
                .of(instance.host())
                .map(FenceNeed::obstacle)
                .ifPresent(obstacle -> findings.add(new HeldBack(instance.host().name(), obstacle)));
        NodeUse.LastTry tried = Status.of(pool, instance.host()).fencing();
        if (tried != null) {
            findings.add(new Tried(tried.last(), tried.at(), tried.failing()));
        }
        return findings;
    }

    public record HeldBack(String node, FenceNeed.Obstacle obstacle) implements Finding {
        @Override
        public String topic() {
            return "Fencing";
        }

        @Override
        public String detail() {
            return "no fencer may switch " + node + " off, as " + obstacle.words();
        }
    }

    public record Tried(FenceTry last, Instant at, boolean failing) implements Finding {
        @Override
        public String topic() {
            return "Fencing";
        }

        @Override
        public String detail() {
            return (failing ? "every device has failed so far; at " : "at ") + at + ", " + last.describe();
        }
    }
}
