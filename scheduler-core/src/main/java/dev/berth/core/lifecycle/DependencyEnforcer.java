package dev.berth.core.lifecycle;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Reason;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.WithRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes off the instances whose hard {@code with} or {@code after} no longer holds. It runs twice in a pass: before the queue
 * is served it gives a displaced target the benefit of the doubt, so that a dependent keeps its room while that only moves.
 */
public final class DependencyEnforcer extends Duty {
    private record Cause(Reason reason, @Nullable String workload) {}

    private final Pool pool;
    private final DependencyCount.Counting counting;
    private final Agenda<Workload> suspects = Agenda.ofWorkloads();

    private DependencyEnforcer(Pool pool, DependencyCount.Counting counting) {
        this.pool = pool;
        this.counting = counting;
    }

    public static DependencyEnforcer beforeServing(Pool pool) {
        return new DependencyEnforcer(pool, DependencyCount.Counting.PLACED_OR_DISPLACED);
    }

    public static DependencyEnforcer afterServing(Pool pool) {
        return new DependencyEnforcer(pool, DependencyCount.Counting.PLACED);
    }

    private boolean isEarly() {
        return counting != DependencyCount.Counting.PLACED;
    }

    @Override
    public Concern concern() {
        return Concern.LINKS;
    }

    @Override
    public void notice(Changes changes) {

        Predicate<Workload> concerned = workload -> workload.placedCount() > 0
                && (isEarly() ? Links.hasNeeds(workload) : !workload.after().isEmpty());
        suspects.addIf(changes.rechecked(), concerned);
        if (!isEarly()
                || !Iterables.all(changes.instances(), DependencyEnforcer::breaksNothing)
                || changes.rechecksInstances()) {
            suspects.addIf(changes.shifted(), concerned);
            suspects.addIf(changes.neighbours().dependents(), concerned);
        }
    }

    /** A placement breaks only a {@code with} on labels, as one of the first with those labels. */
    private static boolean breaksNothing(Instance instance) {
        if (!instance.isPlaced()) {
            return instance.isWaiting() && instance.state().seat().node() == null;
        }
        return (instance.copy() == null
                        ? instance.state().handover() == null
                        : instance.state().departure() == null
                                && instance.state().restart() == null)
                && Iterables.all(
                        instance.workload().selectedBy(), selector -> selector.isByName() || !selector.hasFollowers());
    }

    @Override
    public boolean step() {
        return suspects.step(workload -> {
            WithRule with = isEarly() ? WithRule.prepare(pool, workload) : null;
            List<DependencyCount> doubtful = workload.after().stream()
                    .map(entry -> new DependencyCount(pool, workload, entry, counting))
                    .filter(DependencyCount::mayFail)
                    .toList();
            // All are judged before any leaves.
            Map<Instance, Cause> leaving = new LinkedHashMap<>();
            for (Instance instance : with == null && doubtful.isEmpty() ? List.<Instance>of() : workload.placed()) {
                Cause cause = leaving.size() < BATCH && !instance.isFixed() ? judge(instance, with, doubtful) : null;
                if (cause != null) {
                    leaving.put(instance, cause);
                }
            }
            leaving.forEach((instance, cause) -> Reseating.force(pool, instance, cause.reason, cause.workload));
            return !leaving.isEmpty();
        });
    }

    private @Nullable Cause judge(Instance instance, @Nullable WithRule with, List<DependencyCount> doubtful) {
        int slot = instance.node().slot();
        Link broken = with == null ? null : with.brokenAt(slot);
        Instance left = broken == null ? null : Followers.targetThatLeft(pool, broken, instance.node());
        if (broken != null && left == null && !broken.isOfRole() && broken.anyTargetIsPlaced()) {
            return new Cause(Reason.INELIGIBLE, broken.rule().workload());
        }
        boolean running =
                instance.staysPut() ? instance.restart() == null : instance.isPutOff() && instance.movesByChoice();
        for (DependencyCount need : doubtful) {
            if (!need.holdsAt(slot) && !(running && need.entry().startOnly())) {
                return new Cause(Reason.DEPENDENCY, Followers.missingTarget(pool, need.entry()));
            }
        }
        return broken == null
                ? null
                : new Cause(
                        Reason.TOGETHER,
                        left != null ? left.workload().name() : broken.rule().workload());
    }
}
