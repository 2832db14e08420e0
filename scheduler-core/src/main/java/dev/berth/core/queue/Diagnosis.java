package dev.berth.core.queue;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.NodeList;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.Rules;
import dev.berth.core.rule.Tally;
import dev.berth.core.rule.WithRule;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a waiting instance does not start: the first reason that applies. */
public final class Diagnosis {
    private final Pool pool;
    private final NodeList roomy = new NodeList();

    public Diagnosis(Pool pool) {
        this.pool = pool;
    }

    /** The instance that speaks for the workload. On a node that {@code with} or {@code apart} rules out, {@code all} wants none. */
    public @Nullable Instance firstWaiting(Workload workload) {
        if (workload.waitingCount() == 0) {
            return null;
        }
        if (!(workload.spec().instances() instanceof InstanceCount.All)
                || !workload.isEntangled()
                || !Tally.mayStart(pool, workload)) {
            return workload.waiting().iterator().next();
        }
        Rules rules = Rules.standing(pool, workload)
                .and(WithRule.prepare(pool, workload))
                .and(ApartRule.prepare(pool, workload));
        return Iterables.tryFind(workload.waiting(), instance -> {
                    Node home = pool.nodes().named(instance.home());
                    return home != null && rules.allow(home.slot());
                })
                .orNull();
    }

    /** Null if nothing stands in its way, as when the pool is paused. */
    public @Nullable WaitReason reasonFor(Instance instance) {
        Workload workload = instance.workload();
        NodeTable nodes = pool.nodes();
        Rules rules = Rules.of(pool, instance);
        if (!Tally.mayStart(pool, workload)) {
            return WaitReason.DEPENDENCY;
        }
        if (!Iterables.any(
                Objects.requireNonNullElse(rules.shortlist(), nodes.inNameOrder()),
                node -> nodes.isActive(node.slot()) && rules.allow(node.slot()))) {
            return WaitReason.NO_NODE;
        }
        if (!Gate.countersAllow(pool, instance)) {
            return WaitReason.COUNTER;
        }
        if (Gate.cappedBy(pool, instance) != null) {
            return WaitReason.QUOTA;
        }
        roomy.fillWithRoomFor(workload.demand(), nodes);
        rules.list().forEach(roomy::keep);
        if (roomy.size() == 0) {
            return WaitReason.NO_ROOM;
        }
        NodeRule hold = HoldRule.prepare(pool, instance, false);
        if (hold != null) {
            roomy.keep(hold);
        }
        if (roomy.size() == 0) {
            return WaitReason.HELD;
        }
        return workload.spec().gang() ? WaitReason.GANG : null;
    }
}
