package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import dev.berth.core.quota.Account;
import dev.berth.core.quota.Group;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lines by group and user, each user's in serving order. */
final class Lanes {
    /** With more users, summing their lanes up again after each change costs more than it spares. */
    private static final int MOST_SUMMED = 32;

    private static final class GroupLanes {
        private final Map<Account, UserLanes> byUser = new LinkedHashMap<>();
        private final NavigableMap<Long, Integer> amounts = new TreeMap<>();
        private @Nullable Stretch whole;
    }

    private final Map<Group, GroupLanes> groups = new HashMap<>();

    /** A line's head must not change while it is in. */
    void add(Line line) {
        GroupLanes lanes = groups.computeIfAbsent(line.key.charge().group(), group -> new GroupLanes());
        lanes.byUser
                .computeIfAbsent(line.key.charge().account(), account -> new UserLanes())
                .of(line)
                .add(line);

        lanes.whole = null;
        lanes.amounts.merge(line.cappedAmount(), 1, Integer::sum);
    }

    void remove(Line line) {
        GroupLanes lanes = requireNonNull(groups.get(line.key.charge().group()));
        UserLanes own = requireNonNull(lanes.byUser.get(line.key.charge().account()));
        own.of(line).remove(line);
        if (own.isEmpty()) {
            lanes.byUser.remove(line.key.charge().account());
        }
        lanes.whole = null;
        lanes.amounts.computeIfPresent(line.cappedAmount(), (amount, count) -> count == 1 ? null : count - 1);
    }

    /** In no order that may be relied on. */
    Collection<UserLanes> of(Group group) {
        GroupLanes lanes = groups.get(group);
        return lanes == null ? List.of() : lanes.byUser.values();
    }

    /** Of all the group's lines, if it has a few users. Its {@code first} has the highest priority. */
    @Nullable
    Stretch whole(Group group) {
        GroupLanes lanes = groups.get(group);
        if (lanes == null || lanes.byUser.size() < 2 || lanes.byUser.size() > MOST_SUMMED) {
            return null;
        }
        if (lanes.whole == null) {
            lanes.whole = lanes.byUser.values().stream()
                    .flatMap(own -> own.both().stream())
                    .flatMap(lane -> Stream.ofNullable(lane.whole()))
                    .reduce((a, b) -> a.first.key.priority() < b.first.key.priority() ? b.then(a) : a.then(b))
                    .orElseThrow();
        }
        return lanes.whole;
    }

    /** The one that has the line. */
    Lane of(Line line) {
        return requireNonNull(requireNonNull(groups.get(line.key.charge().group()))
                        .byUser
                        .get(line.key.charge().account()))
                .of(line);
    }

    /** Those that have had lines, in no order that may be relied on. */
    Set<Group> groups() {
        return groups.keySet();
    }

    /** The least that any of the group's lines counts against a cap. Empty if it has none. */
    OptionalLong smallestAmount(Group group) {
        GroupLanes lanes = groups.get(group);
        return lanes == null || lanes.amounts.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(lanes.amounts.firstKey());
    }
}
