package dev.berth.core.admission;

import dev.berth.core.model.NodeChange;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import java.util.Objects;

/** The keys that need hosts to answer. A step that sets one is refused by name, and never has it ignored. */
final class Unavailable {
    private Unavailable() {}

    static RefusedException refusal(String key) {
        return new RefusedException(key + " is not available in this version of Berth");
    }

    static void check(Request request) {
        unset("clear", request.clear().isEmpty());
        unset("fenced", request.fenced().isEmpty());
        unset("acks", request.acks().isEmpty());
        if (request.policy() != null) {
            unset("ackTimeout", !request.policy().keys().contains(PolicyChange.Key.ACK_TIMEOUT));
            unset("maxLostShare", !request.policy().keys().contains(PolicyChange.Key.MAX_LOST_SHARE));
        }
        for (NodeChange node : request.nodes()) {
            unset("confirms", !Objects.equals(node.confirms(), true));
            unset("lease", node.lease() == null || node.lease().value() == null);
        }
        for (WorkloadChange change : request.workloads()) {
            Recovery recovery = change.spec().recovery();
            unset("maxUnavailable", recovery.maxUnavailable() == Recovery.DEFAULT.maxUnavailable());
            unset("maxFailures", recovery.maxFailures() == Recovery.DEFAULT.maxFailures());
            unset("failureTimeout", recovery.failureTimeout().equals(Recovery.DEFAULT.failureTimeout()));
            unset("retries", recovery.retries() == Recovery.DEFAULT.retries());
            unset("ifNodeLost", recovery.ifNodeLost() == Recovery.DEFAULT.ifNodeLost());
        }
    }

    private static void unset(String key, boolean isUnset) {
        if (!isUnset) {
            throw refusal(key);
        }
    }
}
