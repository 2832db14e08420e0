package dev.berth.core.fact;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The facts that hosts and producers see. */
public sealed interface Decision extends Fact {
    @Override
    default void passTo(Receiver receiver) {
        receiver.on(this);
    }

    String workload();

    /** The id of the request that it goes back to. Null if it goes back to a host or a timer, and under version 1 of the rules. */
    @Nullable
    String request();

    /** For comparing histories whose requests differ in their ids. */
    Decision withoutRequest();

    /**
     * Its generation is its sequence number. With {@code live}, it completes a migration {@code from} another node. With the
     * reason {@code adopted}, a host that already runs the same thing keeps it.
     *
     * @param revision the digest of the {@code run} that it starts, or 0 for none. The run itself is in its {@link Launch}
     * @param fenceEpoch for {@code fence} work the agent's epoch, which alone may begin it; else 0
     * @param frozen whether the agent is to leave the copy alone until a later start
     */
    record Start(
            InstanceId instance,
            String node,
            Reason reason,
            @Nullable String from,
            boolean live,
            Amounts demand,
            long revision,
            long fenceEpoch,
            boolean frozen,
            @Nullable String request,
            List<String> devices)
            implements Decision {
        @Override
        public Start withoutRequest() {
            return new Start(instance, node, reason, from, live, demand, revision, fenceEpoch, frozen, null, devices);
        }

        @Override
        public String workload() {
            return instance.workload();
        }
    }

    /**
     * With {@code live}, the host migrates the instance {@code to} the other node.
     *
     * @param generation that of the start that it ends
     * @param madeWayFor the workload that gets its room
     * @param awaited whether a {@link HostFact.StopConfirmed} is to follow; if not, it counts as done at once
     */
    record Stop(
            InstanceId instance,
            String node,
            Reason reason,
            @Nullable String to,
            boolean live,
            long generation,
            @Nullable String madeWayFor,
            boolean awaited,
            @Nullable String request)
            implements Decision {
        @Override
        public Stop withoutRequest() {
            return new Stop(instance, node, reason, to, live, generation, madeWayFor, awaited, null);
        }

        @Override
        public String workload() {
            return instance.workload();
        }
    }

    /**
     * A promotion or a demotion, which changes a running copy in place.
     *
     * @param generation that of the copy's start
     * @param epoch the agent's, which alone may begin it; 0 without an agent
     */
    record RoleChange(
            InstanceId instance,
            String node,
            Role role,
            Reason reason,
            long generation,
            long epoch,
            @Nullable String request)
            implements Decision {
        @Override
        public RoleChange withoutRequest() {
            return new RoleChange(instance, node, role, reason, generation, epoch, null);
        }

        @Override
        public String workload() {
            return instance.workload();
        }
    }

    record Wait(
            String workload, WaitReason reason, @Nullable String request) implements Decision {
        @Override
        public Wait withoutRequest() {
            return new Wait(workload, reason, null);
        }
    }
}
