package dev.berth.core.move;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.lifecycle.NodeRuleEnforcer;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Search;
import dev.berth.core.report.Rejection;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the moves that operators ask for, in the order asked. */
public final class ManualMoves extends Duty {
    private record Asked(long seq, Instance instance) {}

    private final Pool pool;
    private final Chooser chooser;
    private final Agenda<Asked> agenda = new Agenda<>(Comparator.comparingLong(Asked::seq));

    public ManualMoves(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public void notice(Changes changes) {
        for (Instance instance : changes.instances()) {
            InstanceState.Order order = instance.state().order();
            if (order != null && order.isPending()) {
                agenda.add(new Asked(order.askedSeq(), instance));
            }
        }
    }

    @Override
    public boolean step() {
        return agenda.step(asked -> {
            InstanceState.Order order = asked.instance.state().order();
            if (!asked.instance.isGone() && order != null && order.isPending() && order.askedSeq() == asked.seq) {
                // It was possible when it was accepted, but the pool may have been paused since.
                String obstacle = make(asked.instance, order.to());
                pool.record(new InstanceFact.MoveEnded(asked.instance.id(), obstacle == null));
                if (obstacle != null) {
                    pool.record(new PoolFact.Warned(asked.instance + " was not moved: " + obstacle));
                }
            }
            return false;
        });
    }

    /** Makes the move, or changes nothing and says what prevents it. */
    public @Nullable String make(Instance instance, @Nullable String to) {
        if (!Relocation.isMovable(instance)) {
            return immobility(instance);
        }
        Node own = instance.node();
        boolean wasPrimary = instance.isChosen();
        Node target = to == null ? null : pool.nodes().named(to);
        if (to != null && (target == null || target == own)) {
            return target == null ? "there is no node " + to : "it is on " + to + " already";
        }
        if (!DependencyCount.mayStart(pool, instance.workload())) {
            return "what it runs after is not running, so it could not start again";
        }
        Rejection objection = NodeRuleEnforcer.objection(pool, instance);
        try (Reseating move = new Reseating(pool, chooser, objection == null ? Change.ORDERED : Change.FORCED)) {
            move.lift(
                    List.of(instance), objection == null ? Reason.MANUAL : NodeRuleEnforcer.reasonFor(objection), null);
            WaitReason passed = objection == null ? null : Candidacy.quotaObstacle(pool, instance, 1);
            if (passed != null) {
                return "it must leave " + own + " anyway, and would then wait for its " + Words.of(passed);
            }
            Rejection rejection =
                    target == null ? null : Candidacy.of(pool, instance, true).rejectionBy(target);
            if (rejection != null) {
                return to + " is no candidate: " + rejection.detail();
            }
            if (!move.place(
                    instance,
                    target == null
                            ? chooser.choose(Search.away(instance, own))
                            : Placement.unscored(target, Choice.Basis.ORDER))) {
                return "no node but " + own + " is a candidate";
            }
            move.placeFollowers();
            if (!move.commit()) {
                return move.objection();
            }
            List<String> waiting = move.lifted().stream()
                    .filter(Instance::isWaiting)
                    // What follows a role goes where that does.
                    .filter(other -> !wasPrimary)
                    .map(Instance::toString)
                    .toList();
            if (!waiting.isEmpty()) {
                pool.record(new PoolFact.Warned(Figures.some(waiting) + " must run with " + instance
                        + ", and found no place beside it on " + instance.node()));
            }
            return null;
        }
    }

    private static String immobility(Instance instance) {
        if (!instance.isPlaced() || instance.isMigrating()) {
            return instance.isPlaced() ? "it is migrating already" : "it is not running";
        }
        return instance.isFrozen()
                ? "it or its node is frozen"
                : instance.isFixed()
                        ? "its node is lost"
                        : "an instance of an all or perNode workload is tied to its node";
    }
}
