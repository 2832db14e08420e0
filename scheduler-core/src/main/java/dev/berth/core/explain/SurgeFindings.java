package dev.berth.core.explain;

import dev.berth.core.host.Surges;
import dev.berth.core.report.Finding;
import dev.berth.core.state.Instance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evidence about {@code maxSurge}. */
public final class SurgeFindings {
    private SurgeFindings() {}

    private interface OfSurge extends Finding {
        @Override
        default String topic() {
            return "Surge";
        }
    }

    /** {@code drained} is the node that the old instance is to leave, or null in a rollout. */
    public record Replacing(
            String successor, String old, @Nullable String drained) implements OfSurge {
        @Override
        public String detail() {
            return successor + " is to replace " + old + ", which "
                    + (drained == null ? "has an earlier run" : "must leave " + drained) + " and stops once "
                    + successor + " has stayed up; it takes only room that is free";
        }
    }

    public record Replaced(String old, String successor, boolean stayedUp) implements OfSurge {
        @Override
        public String detail() {
            return stayedUp
                    ? successor + " was started ahead of it, as maxSurge allows, and has stayed up"
                    : old + " was down, and " + successor + " had been asked for in its place";
        }
    }

    public record CalledOff(String successor, String old) implements OfSurge {
        @Override
        public String detail() {
            return successor + " was only there to replace " + old + ", and that was called off";
        }
    }

    public record NoSuccessor(String successor, boolean failing) implements OfSurge {
        @Override
        public String detail() {
            return successor + (failing ? " kept failing" : " found no place")
                    + ", so this one stops before another starts, as maxUnavailable allows";
        }
    }

    static List<Finding> ofSuccessor(Instance instance) {
        Instance old = instance.replaced();
        return old == null
                ? List.of()
                : List.of(new Replacing(
                        name(instance),
                        name(old),
                        old.isOnDrainingNode() ? old.node().name() : null));
    }

    /** For an instance that is about to leave as {@code requested} or {@code drained}. */
    static List<Finding> ofLeaving(Instance instance) {
        Instance old = instance.replaced();
        if (old != null) {
            return instance.isOnDrainingNode() ? List.of() : List.of(new CalledOff(name(instance), name(old)));
        }
        Instance own = instance.successor();
        if (own != null && Surges.takesOver(own, instance)) {
            return List.of(new Replaced(name(instance), name(own), Surges.isReady(own)));
        }
        return instance.awaitsSuccessor() && instance.isOnDrainingNode()
                ? instance.workload().successors().stream()
                        .filter(Surges::isStalled)
                        .limit(1)
                        .<Finding>map(stalled -> new NoSuccessor(name(stalled), !stalled.isWaiting()))
                        .toList()
                : List.of();
    }

    private static String name(Instance instance) {
        return instance.id().toString();
    }
}
