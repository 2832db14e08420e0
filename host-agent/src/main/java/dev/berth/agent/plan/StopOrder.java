package dev.berth.agent.plan;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.agent.state.Copy;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Shares the time after a lease's end among copies, so that each stops before what it runs {@code after}. */
public final class StopOrder {
    private final SetMultimap<String, String> needs = HashMultimap.create();
    private final SetMultimap<String, String> neededBy = HashMultimap.create();
    private final Map<String, Integer> earlier = new HashMap<>();
    private final Map<String, Integer> later = new HashMap<>();

    /** From the lease's end: when a stop begins at the latest, and when asking gives way to force. */
    public record Turn(Duration begin, Duration force) {}

    public StopOrder(Collection<Copy> copies) {
        copies.forEach(copy -> copy.after()
                .forEach(target -> neededBy.put(target, copy.instance().workload())));
        for (Copy copy : copies) {
            String target = copy.instance().workload();
            neededBy.get(target).forEach(dependent -> needs.put(dependent, target));
        }
    }

    /**
     * The longest chain through the copy splits the time equally, and half of each share is for asking. So a copy's
     * share ends before that of anything it runs after begins, and one in no chain has all the time.
     */
    public Turn turn(Copy copy, Duration time) {
        int before = chain(copy.instance().workload(), neededBy, earlier);
        Duration share = time.dividedBy(before + 1L + chain(copy.instance().workload(), needs, later));
        Duration begin = share.multipliedBy(before);
        return new Turn(begin, begin.plus(share.dividedBy(2)));
    }

    private static int chain(String workload, SetMultimap<String, String> links, Map<String, Integer> known) {
        // Copies that were started under different rules may form a cycle, which the 0 cuts.
        Integer found = known.putIfAbsent(workload, 0);
        if (found != null) {
            return found;
        }
        int longest = 0;
        for (String next : links.get(workload)) {
            longest = Math.max(longest, 1 + chain(next, links, known));
        }
        known.put(workload, longest);
        return longest;
    }
}
