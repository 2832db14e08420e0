package dev.berth.core.role;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Move;
import dev.berth.core.model.Role;
import dev.berth.core.placement.Chooser;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a healthy primary's role to another instance, with all that follows it, or changes nothing. */
public record Switchovers(Pool pool, Chooser chooser) {
    /** Whether a {@code move} is of the role. Of a workload with roles it is, unless it names an instance or a node that has none. */
    public static boolean isAskedBy(Move move, Workload workload) {
        return move.role() != null
                ? move.role() == Role.PROMOTED
                : workload.hasRoles()
                        && move.instance() == null
                        && (move.to() == null
                                || Iterables.any(
                                        workload.placed(),
                                        instance -> instance.node().name().equals(move.to())));
    }

    /** Makes the switchover that an operator asks for, or says what prevents it. */
    public @Nullable String order(Workload workload, Move move) {
        if (!workload.hasRoles()) {
            return "it has no promote";
        }
        Election election = new Election(pool, workload);
        Contender from = Lists.reverse(election.contenders()).stream()
                .filter(it -> it.instance().isChosen()
                        && (move.instance() == null || it.instance().number() == move.instance()))
                .findFirst()
                .orElse(null);
        if (from == null) {
            return move.instance() == null ? "it has no primary" : "instance " + move.instance() + " is no primary";
        }
        if (from.instance().isFixed()) {
            return from.instance().isFrozen()
                    ? "it or its node is frozen"
                    : "its primary is on " + from.instance().node() + ", which is lost. Fence that node";
        }
        List<Contender> there = election.contenders().stream()
                .filter(it -> move.to() == null || it.instance().node().name().equals(move.to()))
                .toList();
        String obstacle = move.to() == null
                ? "it has no replica"
                : there.isEmpty()
                        ? "it has no instance on " + move.to()
                        : "its primary is on " + move.to() + " already";
        for (Contender to : Iterables.filter(there, it -> !it.instance().isChosen() && !it.sharesNodeWithPrimary())) {
            Contender.Bar bar = Election.runs(to.instance()) ? to.bar() : Contender.Bar.NOT_RUNNING;
            obstacle = bar != null
                    ? to.instance() + " on " + to.instance().node() + " " + bar.words()
                    : to.isOnEvacuatingNode()
                            ? to.instance().node() + " is being evacuated"
                            : attempt(election, from.instance(), to.instance(), Reason.MANUAL);
            if (obstacle == null) {
                return null;
            }
        }
        return obstacle;
    }

    /** Makes it, or says what prevents it. */
    public @Nullable String attempt(Election election, Instance from, Instance to, Reason reason) {
        boolean optional = reason == Reason.PREFERRED || reason == Reason.TOGETHER;
        // One that can never start would else drag the role round and round.
        for (Workload follower : optional ? election.followers() : List.<Workload>of()) {
            if (follower.instances().anyMatch(instance -> instance.isWanted() && !instance.mayPullTo(to.node()))) {
                return follower + " has failed on " + to.node();
            }
        }
        try (Reseating change = new Reseating(
                pool,
                chooser,
                optional ? Change.OPTIONAL : reason == Reason.MANUAL ? Change.ORDERED : Change.EVACUATION)) {
            change.switchOver(from, to, reason);
            for (Instance lifted : optional ? change.lifted() : List.<Instance>of()) {
                if (Double.isInfinite(lifted.workload().stickiness(pool.policy()))) {
                    return lifted + " would have to move, and has infinite stickiness";
                }
            }
            change.placeFollowers();
            if (!change.commit()) {
                return change.objection();
            }
            List<Instance> waiting =
                    change.lifted().stream().filter(Instance::isWaiting).toList();
            if (!waiting.isEmpty()) {
                pool.record(new PoolFact.Warned(Figures.some(waiting) + " found no place once the primary of "
                        + from.workload() + " was on " + to.node()));
            }
            return null;
        }
    }
}
