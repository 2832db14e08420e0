package dev.berth.core.admission;

import dev.berth.core.entity.NodeState;
import dev.berth.core.explain.Status;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.host.NodeLosses;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.RefusedException;
import dev.berth.core.report.Lease;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.function.Predicate;

/** Takes in what is heard, or not heard, from hosts. */
public final class Reports {
    private final Pool pool;

    Reports(Pool pool) {
        this.pool = pool;
    }

    /** A removed node stays removed, whatever its host reports. */
    public static boolean isNews(Pool pool, CapacityReport report) {
        NodeState node = pool.nodeState(report.node());
        return node == null || (node.presence() != NodeState.Presence.REMOVED && !report.equals(node.report()));
    }

    void take(CapacityReport report) {
        if (!isNews(pool, report)) {
            return;
        }
        report.check();
        Node known = pool.nodes().named(report.node());
        if (known != null) {
            checkClaim(known, report);
        }
        // A node that was fenced while it still reported is back only once its agent has started afresh.
        boolean back = known != null
                && (known.health().liveness() != Liveness.LIVE
                        || (known.health().fenced() && known.epoch() != report.epoch()));
        pool.record(new NodeFact.NodeReported(report));
        PoolChecks.checkSize(pool);
        if (back) {
            pool.record(new NodeFact.LivenessSet(report.node(), Liveness.LIVE));
        }
    }

    /** Another agent would begin the node's work again, so it gets the node only once that could start elsewhere too. */
    private void checkClaim(Node node, CapacityReport report) {
        Lease lease = Status.leaseOf(node).orElse(null);
        if (lease == null || !lease.isHeldAgainst(report) || lease.fenced()) {
            return;
        }
        String contest = "node " + node + " has the agent " + lease.agent() + ", so " + report.agent();
        if (!lease.isLost()) {
            throw new RefusedException(contest + " is refused");
        }
        if (pool.timeMs() < node.health().sinceMs() + lease.duration().toMillis() / 2) {
            throw new RefusedException(contest + " waits until half a lease after the node's loss");
        }
        List<Workload> inDoubt = workloadsOn(node, promise -> promise != Recovery.IfNodeLost.REPLACE);
        if (!inDoubt.isEmpty()) {
            throw new RefusedException(contest + " waits for fenced: [" + node + "], as " + Figures.some(inDoubt)
                    + " may still run there");
        }
        pool.record(new PoolFact.Warned(
                "node " + node + " passes from the lost agent " + lease.agent() + " to " + report.agent()));
    }

    void take(LivenessChange change) {
        change.nodes().forEach((name, liveness) -> {
            Node node = pool.nodes().named(name);
            if (node != null
                    && (liveness == Liveness.LIVE
                            ? !node.health().isFine()
                            : node.spec().lease() != null && node.health().liveness() != liveness)) {
                pool.record(new NodeFact.LivenessSet(name, liveness));
                if (liveness == Liveness.LOST && !node.health().fenced()) {
                    warnOfWaitingWork(node);
                }
            }
        });
    }

    /** A node with a lease speaks for itself, and its agent would not know that it is to stop {@code fence} work. */
    void declareLost(String name) {
        Node node = pool.nodes().named(name);
        if (node == null) {
            throw new RefusedException("lost: there is no node " + name);
        }
        if (node.spec().lease() != null) {
            pool.record(new PoolFact.Warned("lost: node " + name + " has a lease, so only its reports count"));
        } else if (!node.health().isLost()) {
            pool.record(new NodeFact.LivenessSet(name, Liveness.LOST));
            warnOfWaitingWork(node);
        }
    }

    private void warnOfWaitingWork(Node lost) {
        List<Workload> waiting = workloadsOn(lost, promise -> promise == Recovery.IfNodeLost.WAIT);
        if (!waiting.isEmpty()) {
            pool.record(new PoolFact.Warned("node " + lost + " is lost, and " + Figures.some(waiting)
                    + " may still run there. Make sure that the host is off, then send fenced: [" + lost
                    + "] to start the work elsewhere"));
        }
    }

    /** Those with a copy that may run there, by what is promised of it. */
    private static List<Workload> workloadsOn(Node node, Predicate<Recovery.IfNodeLost> promise) {
        return node.everyone()
                .filter(instance -> instance.occupiesHost()
                        && instance.host() == node
                        && promise.test(NodeLosses.promise(instance)))
                .map(Instance::workload)
                .distinct()
                .sorted(Workload.STABLE_ORDER)
                .toList();
    }
}
