package dev.berth.core.host;

import dev.berth.core.entity.Brake;
import dev.berth.core.entity.FenceState;
import dev.berth.core.report.FenceNeed;
import dev.berth.core.report.FenceNeed.Ground;
import dev.berth.core.report.FenceNeed.Obstacle;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which nodes a fencer may switch off. A fencer asks this of its copy of the pool, and the scheduler again of each try. */
public record FenceNeeds(Pool pool, long nowMs) {
    public Optional<FenceNeed> of(Node node) {
        FenceState state = node.state().fencing();
        if (state.isAsked(nowMs)) {
            return Optional.of(new FenceNeed(node.name(), Ground.ASKED, null, state));
        }
        if (FenceWaits.on(pool, node).isEmpty()) {
            return Optional.empty();
        }
        Ground ground = node.health().isLost() ? Ground.LOST : Ground.STUCK;
        if (ground == Ground.STUCK && node.everyone().noneMatch(instance -> holdsWorkUp(instance, node))) {
            return Optional.empty();
        }
        return Optional.of(new FenceNeed(node.name(), ground, obstacle(node, ground), state));
    }

    /** A node that answers is switched off only for a stop that has failed, of work that is still to run or that has the node to itself. */
    private static boolean holdsWorkUp(Instance instance, Node node) {
        Workload workload = instance.workload();
        return instance.hasFailedToStop()
                && instance.host() == node
                && !instance.hasFrozenCopy()
                && (instance.isWanted()
                        || node.residents().isEmpty()
                        || (workload.wantsInstances() && (instance.isStray() || workload.hasRoles())));
    }

    private @Nullable Obstacle obstacle(Node node, Ground ground) {
        Brake brake = pool.brake();
        if (pool.policy().paused()) {
            return Obstacle.PAUSED;
        }
        if (brake != null && brake.on()) {
            return Obstacle.BRAKE;
        }
        if (ground == Ground.STUCK) {
            return nowMs < node.state().fencing().restsUntilMs() ? Obstacle.JUST_FENCED : null;
        }
        long leaseAgoMs = nowMs
                - Objects.requireNonNullElse(node.spec().lease(), Duration.ZERO).toMillis();
        return brake != null && brake.sinceMs() > leaseAgoMs ? Obstacle.OTHERS_JUST_BACK : outage(node, leaseAgoMs);
    }

    /** Two nodes are too few for the brake. If both go silent the network is likelier at fault, and no node could take their work. */
    private @Nullable Obstacle outage(Node node, long leaseAgoMs) {
        Obstacle found = null;
        for (Node other : pool.nodes().inNameOrder()) {
            if (other.health().isFine()) {
                if (other.health().sinceMs() <= leaseAgoMs) {
                    return null;
                }
                found = Obstacle.OTHERS_JUST_BACK;
            } else if (found == null && other != node && !other.health().fenced()) {
                found = Obstacle.ALL_OUT_OF_TOUCH;
            }
        }
        return found;
    }
}
