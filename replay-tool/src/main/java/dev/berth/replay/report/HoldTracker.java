package dev.berth.replay.report;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.PoolFact;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Which nodes were held for whom. A node that stays held for one workload has one frame, however often the hold's time changes. */
final class HoldTracker {
    private record Frame(
            String workload, long from, long to, @Nullable Long startMs) {}

    /** By group, and then by node. */
    private final Table<String, String, Frame> open = TreeBasedTable.create();

    private final ListMultimap<Frame, String> ended = LinkedListMultimap.create();

    HoldTracker(List<Entity> state) {
        Iterables.filter(state, Hold.class).forEach(hold -> set(hold, 0, 0));
    }

    /** Whether the entry began or ended a frame. */
    boolean see(Entry entry, long passSeq) {
        if (entry.event() instanceof PoolFact.HoldSet it) {
            return set(Hold.of(it), entry.seq(), passSeq);
        }
        return entry.event() instanceof PoolFact.HoldEnded it
                && end(it.group(), (node, frame) -> true, entry.seq(), passSeq);
    }

    /** In the order in which they began. */
    List<Timeline.Held> all() {
        ListMultimap<Frame, String> all = LinkedListMultimap.create(ended);
        open.cellSet().forEach(cell -> all.put(cell.getValue(), cell.getColumnKey()));
        return all.keySet().stream()
                .sorted(Comparator.comparingLong(Frame::from))
                .map(it -> new Timeline.Held(it.workload(), List.copyOf(all.get(it)), it.from(), it.to(), it.startMs()))
                .toList();
    }

    @CanIgnoreReturnValue
    private boolean set(Hold hold, long seq, long passSeq) {
        String workload = hold.holder().workload();
        Set<String> nodes = ImmutableSet.copyOf(hold.nodes());
        boolean changed = end(
                hold.group(),
                (node, frame) -> !nodes.contains(node) || !frame.workload().equals(workload),
                seq,
                passSeq);
        for (String node : nodes) {
            Frame old = open.get(hold.group(), node);
            changed |= old == null;
            open.put(hold.group(), node, new Frame(workload, old == null ? seq : old.from(), 0, hold.fromMs()));
        }
        return changed;
    }

    /** One that began in the same pass kept nothing waiting, and is left out. */
    private boolean end(String group, BiPredicate<String, Frame> which, long seq, long passSeq) {
        Map<String, Frame> over =
                new TreeMap<>(Maps.filterEntries(open.row(group), it -> which.test(it.getKey(), it.getValue())));
        over.forEach((node, frame) -> {
            open.remove(group, node);
            if (frame.from() < passSeq) {
                ended.put(new Frame(frame.workload(), frame.from(), seq, frame.startMs()), node);
            }
        });
        return !over.isEmpty();
    }
}
