package dev.berth.core.eviction;

import com.google.common.math.LongMath;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import java.util.function.Predicate;

/**
 * Rules out, without a search, most nodes whose victims could not come before the best so far in {@link
 * Victims#BEST_FIRST}. It holds where victims are taken for room alone, and so from the node itself. The rest of a
 * gang only makes them more, and older.
 */
final class VictimCostBound {
    private final Claim claim;
    private final Demand demand;
    private final Victims best;
    private final int priority;
    private final long bestOldestSeq;

    VictimCostBound(Claim claim, Demand demand, Victims best) {
        this.claim = claim;
        this.demand = demand;
        this.best = best;
        this.priority = best.highestPriority();
        this.bestOldestSeq = best.oldestFirst()[0];
    }

    boolean mayBeBeatenOn(Node node) {
        boolean asFarOver = false;
        for (Instance resident : node.residents()) {
            Claim.VictimGroup victimGroup = claim.victimGroupOf(resident.workload());
            if (victimGroup != null && victimGroup.over() > best.over()) {
                return true;
            }
            asFarOver |= victimGroup != null && victimGroup.over() == best.over();
        }
        if (!asFarOver) {
            return false;
        }
        boolean byLower = true;
        int unusedKinds = SpareDevicesRule.unusedKinds(node.devices(), demand);
        boolean byFewer = unusedKinds <= best.unusedKinds();
        boolean byYounger = byFewer;
        // With fewer devices left unused, victims of any age would be better.
        long oldestSeq = unusedKinds < best.unusedKinds() ? Long.MIN_VALUE : bestOldestSeq;
        for (int i = 0; i < demand.size() && (byLower || byFewer || byYounger); i++) {
            long ofLower = 0;
            long ofYounger = 0;
            long largest = 0;
            for (Instance resident : node.residents()) {
                if (resident.priority() <= priority && claim.victimGroupOf(resident.workload()) != null) {
                    long amount = resident.takes(demand.column(i));
                    ofLower = LongMath.saturatedAdd(ofLower, resident.priority() < priority ? amount : 0);
                    ofYounger = LongMath.saturatedAdd(ofYounger, resident.startedSeq() >= oldestSeq ? amount : 0);
                    largest = Math.max(largest, amount);
                }
            }
            long lacking = demand.amount(i) - demand.column(i).free(node.slot());
            byLower &= ofLower >= lacking;
            byFewer &= LongMath.saturatedMultiply(largest, best.instances().size() - 1L) >= lacking;
            byYounger &= ofYounger >= lacking;
        }
        return (byLower && clearDevices(node, resident -> resident.priority() < priority))
                || (byFewer && (node.devices() == null || best.instances().size() > 1))
                || (byYounger
                        && clearDevices(
                                node,
                                resident -> resident.priority() <= priority && resident.startedSeq() >= oldestSeq));
    }

    /** Whether the node's devices, if it has any, would have room without these. */
    private boolean clearDevices(Node node, Predicate<Instance> victims) {
        NodeDevices devices = node.devices();
        if (devices == null) {
            return true;
        }
        DeviceRoom room = devices.room().copy();
        for (Instance resident : node.residents()) {
            if (victims.test(resident)) {
                devices.count(room, resident, -1);
            }
        }
        return room.fits(demand);
    }
}
