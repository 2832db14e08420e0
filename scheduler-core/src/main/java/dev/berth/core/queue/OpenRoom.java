package dev.berth.core.queue;

import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.quota.Group;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Whether any node has room for a stretch's work that no hold keeps from it. Many groups ask that of the same few demands. */
final class OpenRoom {
    /** Which holds the work may pass. */
    private enum Passing {
        NONE,
        BORROWERS,
        ANY
    }

    private record Question(Demand demand, Passing passes) {}

    private final Pool pool;
    private final RoomFinder rooms;

    /** By when such work must end, on the node where that is latest. Within an era the answers can only have become too generous. */
    private final Map<Question, Long> untilMs = new HashMap<>();

    private long era;

    OpenRoom(Pool pool, RoomFinder rooms) {
        this.pool = pool;
        this.rooms = rooms;
    }

    /** False if there is surely none. */
    boolean mayExist(Stretch stretch, Stretch.Size size, long presentEra) {
        Line.Key first = stretch.first.key;
        Group group = first.charge().group();
        if (pool.holds().isEmpty()) {
            return rooms.any(size.demand(), slot -> true);
        }
        if (era != presentEra) {
            era = presentEra;
            untilMs.clear();
        }
        Passing passes = stretch.anyPassesHold || outranksHolder(group, first.priority())
                ? Passing.ANY
                : pool.ledger().mayBeWithinOwnQuota(group, size.portion()) ? Passing.BORROWERS : Passing.NONE;
        long latestMs = untilMs.computeIfAbsent(new Question(size.demand(), passes), this::latestMs);
        return HoldRule.endsBy(pool, stretch.limitMs, latestMs);
    }

    private boolean outranksHolder(Group group, int priority) {
        Hold hold = pool.holds().of(group.key());
        Instance holder = hold == null ? null : pool.holds().holderOf(hold);
        return holder != null && priority > holder.priority();
    }

    private long latestMs(Question question) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        return rooms.any(question.demand, slot -> {
                    times.accept(
                            question.passes == Passing.ANY
                                    ? Timers.NEVER
                                    : HoldRule.openUntilMs(
                                            pool, slot, question.demand, question.passes == Passing.BORROWERS));
                    return times.getMax() == Timers.NEVER;
                })
                ? Timers.NEVER
                : times.getMax();
    }
}
