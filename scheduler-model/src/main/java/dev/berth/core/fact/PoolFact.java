package dev.berth.core.fact;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.AveragedUse;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Reservation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public sealed interface PoolFact extends Fact {
    @Override
    default void passTo(Receiver receiver) {
        receiver.on(this);
    }

    record PolicySet(Policy policy) implements PoolFact {}

    /** A group's hold is given, or has another holder, other nodes or another time. */
    record HoldSet(
            String group,
            InstanceId holder,
            List<String> nodes,
            @Nullable Long fromMs,
            long sinceSeq) implements PoolFact {
        public HoldSet {
            nodes = List.copyOf(nodes);
        }
    }

    record HoldEnded(String group) implements PoolFact {}

    /** If one of its windows has begun, that is open from now on. */
    record ReservationSet(Reservation reservation) implements PoolFact {}

    record ReservationRemoved(String reservation) implements PoolFact {}

    record WindowOpened(String reservation) implements PoolFact {}

    /** A reservation goes with its last window. */
    record WindowClosed(String reservation) implements PoolFact {}

    /** A rebalance may make this many more moves. At 0 it is over. */
    record RebalanceSet(int movesLeft) implements PoolFact {}

    /** A rebalance has had its turn, and the next tick gives it another. */
    record RebalanceRested() implements PoolFact {}

    /** A user's averaged use as of now, and the use that it tends to from here on, both in whole units. */
    record ShareSet(
            String group, String user, double average, double use, Duration halfLife, Map<String, AveragedUse> others)
            implements PoolFact {
        public ShareSet {
            others = ImmutableSortedMap.copyOf(others);
        }
    }

    /** One place in the table that {@code fit} judges by, as it now is. */
    record DemandCounted(int place, Amounts demand, long instances) implements PoolFact {}

    /** The brake on mass loss goes on or off. */
    record BrakeSet(boolean on) implements PoolFact {}

    /** The pass has not settled, which is a fault in Berth. */
    record PassGivenUp() implements PoolFact {}

    /** The pool is gone, with all that it remembered. A later pass makes it again, and its entries are numbered on. */
    record PoolRemoved() implements PoolFact {}

    record Warned(String text) implements PoolFact {}
}
