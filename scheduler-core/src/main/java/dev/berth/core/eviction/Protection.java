package dev.berth.core.eviction;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who may not be a victim, although a claim covers it. */
public final class Protection {
    /** The grounds, in the words that explanations use. */
    public enum Ground {
        NOT_PREEMPTIBLE,
        PLACED_WITHIN_QUOTA,
        FROZEN,
        STUCK,
        NEEDED_BY_THE_NEWCOMER,
        NEEDED_BY_PROTECTED_WORK
    }

    private final Claim claim;
    private final Set<Workload> neededByNewcomer;
    private final Map<Workload, Optional<Ground>> known = new HashMap<>();

    Protection(Instance newcomer, Claim claim) {
        this.claim = claim;
        neededByNewcomer = Links.allNeededBy(List.of(newcomer.workload()));
    }

    public @Nullable Ground of(Instance instance) {
        Workload workload = instance.workload();
        Ground own = isSheltered(instance)
                ? Ground.NOT_PREEMPTIBLE
                : claim.spares(instance) ? Ground.PLACED_WITHIN_QUOTA : ofItsCopy(instance);
        return own == null && (workload.hasLinks() || workload.spec().gang())
                ? known.computeIfAbsent(workload, this::judge).orElse(null)
                : own;
    }

    private boolean isSheltered(Instance instance) {
        return !instance.workload().isPreemptible() && !claim.overridesShelterOf(instance);
    }

    /** The grounds that owe nothing to any other instance, against a claim that overrides no shelter. */
    static @Nullable Ground ofItself(Instance instance) {
        return instance.workload().isPreemptible() ? ofItsCopy(instance) : Ground.NOT_PREEMPTIBLE;
    }

    private static @Nullable Ground ofItsCopy(Instance instance) {
        if (instance.isFixed()) {
            return Ground.FROZEN;
        }
        return instance.isStuck() ? Ground.STUCK : null;
    }

    private Optional<Ground> judge(Workload workload) {
        if (workload.spec().gang() && Iterables.any(workload.placed(), Instance::isFixed)) {
            return Optional.of(Ground.FROZEN);
        }
        if (workload.spec().gang() && Iterables.any(workload.placed(), Instance::isStuck)) {
            return Optional.of(Ground.STUCK);
        }
        if (neededByNewcomer.contains(workload)) {
            return Optional.of(Ground.NEEDED_BY_THE_NEWCOMER);
        }
        for (Workload needer : Traverser.forGraph(Protection::runningNeeders).breadthFirst(runningNeeders(workload))) {
            if (needer != workload
                    && ((!needer.isPreemptible() && Iterables.any(needer.placed(), this::isSheltered))
                            || needer.charge().group() != workload.charge().group()
                            || Iterables.any(needer.placed(), claim::spares)
                            || Iterables.any(needer.placed(), Instance::isFixed))) {
                return Optional.of(Ground.NEEDED_BY_PROTECTED_WORK);
            }
        }
        return Optional.empty();
    }

    private static List<Workload> runningNeeders(Workload target) {
        return Links.pointingAt(target, Link::isNeed, owner -> owner.placedCount() > 0).stream()
                .map(Link::owner)
                .toList();
    }
}
