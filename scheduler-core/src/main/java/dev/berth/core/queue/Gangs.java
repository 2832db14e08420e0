package dev.berth.core.queue;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Round;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.NodeList;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.WholeFitRule;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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
                () -> (roomMaker.mayHelp(gang.priority()) || poolHasRoomFor(gang))
                        && (WithinRule.isOpen(pool, gang)
                                ? startWithinOne(gang, round)
                                : startAll(gang, round, null, true)));
    }

    /** It costs others their places only if no value of the label takes it as things are. */
    private boolean startWithinOne(Workload gang, @Nullable Round round) {
        Candidacy candidacy = Candidacy.of(pool, gang.waiting().iterator().next());
        NodeList free = new NodeList();
        free.fillWithRoomFor(gang.demand(), pool.nodes(), candidacy.shortlist());
        List<String> roomy = WholeFitRule.withRoomFor(
                gang.waitingCount(),
                WholeFitRule.roomByValue(pool, gang, free.stream().filter(candidacy::fitsOn)));
        if (!roomy.isEmpty() && attempt(gang, round, null, false)) {
            return true;
        }
        // Holds and rules on others may leave a value less room than was counted.
        Map<String, List<Node>> domains = roomy.isEmpty() ? Map.of() : WithinRule.byValue(gang, candidacy);
        return Iterables.any(roomy, value -> attempt(gang, round, domains.get(value), false))
                || (roomMaker.mayHelp(gang.priority())
                        && Iterables.any(
                                DomainsToClear.of(
                                        pool, gang.waiting().iterator().next()),
                                nodes -> attempt(gang, round, nodes, true)));
    }

    private boolean attempt(Workload gang, @Nullable Round round, @Nullable Collection<Node> among, boolean makesRoom) {
        try (Trial trial = pool.trial()) {
            return trial.keepIf(startAll(gang, round, among, makesRoom));
        }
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

    private boolean startAll(
            Workload gang, @Nullable Round round, @Nullable Collection<Node> among, boolean makesRoom) {
        for (Instance instance : ImmutableList.copyOf(gang.waiting())) {
            if (!Candidacy.isServedIn(round, pool, instance)) {
                return false;
            }
            Placement placement =
                    Candidacy.isCappedIn(round, pool, instance) ? null : chooser.choose(Search.start(instance, among));
            if (placement != null && among != null && WithinRule.isOpen(pool, gang)) {
                placement = Placement.unscored(placement.node(), Choice.Basis.WITHIN);
            }
            if (placement != null) {
                Reseating.start(pool, instance, placement.servedIn(round));
            } else if (!makesRoom || !roomMaker.startInGang(instance, round, among)) {
                return false;
            }
        }
        return true;
    }
}
