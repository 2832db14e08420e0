package dev.berth.core.queue;

import com.google.common.collect.ImmutableList;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Round;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts all of a gang's waiting instances, or none. */
final class Gangs {
    private final Pool pool;
    private final Chooser chooser;
    private final RoomMaker roomMaker;

    Gangs(Pool pool, Chooser chooser, RoomMaker roomMaker) {
        this.pool = pool;
        this.chooser = chooser;
        this.roomMaker = roomMaker;
    }

    @Nullable
    List<Event> plan(Workload gang, @Nullable Round round) {
        return roomMaker.rehearse(
                gang,
                round,
                () -> (roomMaker.mayHelp(gang.priority()) || poolHasRoomFor(gang)) && startAll(gang, round));
    }

    /** Spares a trial that is bound to fail. */
    private boolean poolHasRoomFor(Workload gang) {
        NodeTable nodes = pool.nodes();
        NodeRule hold = gang.displacedCount() > 0
                ? null
                : HoldRule.prepare(pool, gang.waiting().iterator().next(), false);
        long room = 0;
        for (int slot = 0; slot < nodes.slots() && room < gang.waitingCount(); slot++) {
            long times = nodes.isActive(slot) ? gang.demand().timesOn(slot, false) : 0;
            room += times > 0 && (hold == null || hold.allows(slot)) ? times : 0;
        }
        return room >= gang.waitingCount();
    }

    private boolean startAll(Workload gang, @Nullable Round round) {
        for (Instance instance : ImmutableList.copyOf(gang.waiting())) {
            if (!Candidacy.isServedIn(round, pool, instance)) {
                return false;
            }
            Placement placement =
                    Candidacy.isCappedIn(round, pool, instance) ? null : chooser.choose(Search.start(instance, null));
            if (placement != null) {
                Reseating.start(pool, instance, placement.servedIn(round));
            } else if (!roomMaker.startInGang(instance, round)) {
                return false;
            }
        }
        return true;
    }
}
