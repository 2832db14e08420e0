package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.WorkloadSpec;

/**
 * What a statement is about.
 *
 * @param id the instance that is placed, leaves or waits
 * @param node the one that it gets, leaves or is refused by, or the empty name
 */
record Scene(State state, InstanceId id, String node) {
    String workload() {
        return id.workload();
    }

    WorkloadSpec spec() {
        return state.spec(workload());
    }

    InstanceState instance() {
        return state.instance(id);
    }

    NodeState nodeState() {
        return state.node(node);
    }

    long ranMs() {
        return state.nowMs() - requireNonNull(instance().copy()).sinceMs();
    }

    Scene on(String other) {
        return new Scene(state, id, other);
    }
}
