package dev.berth.core.host;

import dev.berth.core.duty.TimedDuty;
import dev.berth.core.duty.Timers;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;

/** Forgets what failed on a node once the last failure's {@code failureTimeout} has passed. */
public final class SuspicionExpiry extends TimedDuty<Node> {
    public SuspicionExpiry(Pool pool) {
        super(pool, Node.BY_NAME);
    }

    @Override
    public Concern concern() {
        return Concern.FAILURES;
    }

    @Override
    public void notice(Changes changes) {
        changes.nodes().forEach(this::refile);
    }

    @Override
    protected long dueMs(Node node) {
        return node.isGone() || node.state().suspicion().isEmpty()
                ? Timers.NEVER
                : node.state().suspicion().untilMs();
    }

    @Override
    protected void act(Node node) {
        pool.record(new NodeFact.FailuresLapsed(node.name()));
    }
}
