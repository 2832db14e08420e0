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

/** Lines by group and user, each user's in serving order. */
final class Lanes {
    private static final class GroupLanes {
        private final Map<Account, UserLanes> byUser = new LinkedHashMap<>();
        private final NavigableMap<Long, Integer> amounts = new TreeMap<>();
    }

    private final Map<Group, GroupLanes> groups = new HashMap<>();

    /** A line's head must not change while it is in. */
    void add(Line line) {
        GroupLanes lanes = groups.computeIfAbsent(line.key.charge().group(), group -> new GroupLanes());
        lanes.byUser
                .computeIfAbsent(line.key.charge().account(), account -> new UserLanes())
                .of(line)
                .add(line);

        lanes.amounts.merge(line.cappedAmount(), 1, Integer::sum);
    }

    void remove(Line line) {
        GroupLanes lanes = requireNonNull(groups.get(line.key.charge().group()));
        UserLanes own = requireNonNull(lanes.byUser.get(line.key.charge().account()));
        own.of(line).remove(line);
        if (own.isEmpty()) {
            lanes.byUser.remove(line.key.charge().account());
        }
        lanes.amounts.computeIfPresent(line.cappedAmount(), (amount, count) -> count == 1 ? null : count - 1);
    }

    /** In no order that may be relied on. */
    Collection<UserLanes> of(Group group) {
        GroupLanes lanes = groups.get(group);
        return lanes == null ? List.of() : lanes.byUser.values();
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
