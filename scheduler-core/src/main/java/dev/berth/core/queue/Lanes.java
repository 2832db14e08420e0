package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lines by group and user, each user's in serving order. */
final class Lanes {
    /** With more users, summing their lanes up again after each change costs more than it spares. */
    private static final int MOST_SUMMED = 32;

    private static final class GroupLanes {
        private final Map<Account, UserLanes> byUser = new LinkedHashMap<>();
        /** For each dimension, what the lines count against a cap. */
        private final List<SortedMultiset<Double>> amounts = new ArrayList<>(1);

        private @Nullable Portion smallest;
        private @Nullable Stretch whole;

        void count(Line line, int sign) {
            whole = null;
            for (int d = 0; d < line.key.charge().portion().size(); d++) {
                if (d == amounts.size()) {
                    amounts.add(TreeMultiset.create());
                }
                Double amount = line.cappedAmount(d);
                int before = sign > 0
                        ? amounts.get(d).add(amount, 1)
                        : amounts.get(d).remove(amount, 1);
                smallest = before == 0 || before + sign == 0 ? null : smallest;
            }
        }
    }

    private final Map<Group, GroupLanes> groups = new HashMap<>();

    /** A line's head must not change while it is in. */
    void add(Line line) {
        GroupLanes lanes = groups.computeIfAbsent(line.key.charge().group(), group -> new GroupLanes());
        lanes.byUser
                .computeIfAbsent(line.key.charge().account(), account -> new UserLanes())
                .of(line)
                .add(line);

        lanes.count(line, 1);
    }

    void remove(Line line) {
        GroupLanes lanes = requireNonNull(groups.get(line.key.charge().group()));
        UserLanes own = requireNonNull(lanes.byUser.get(line.key.charge().account()));
        own.of(line).remove(line);
        if (own.isEmpty()) {
            lanes.byUser.remove(line.key.charge().account());
        }
        lanes.count(line, -1);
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

    /** In each dimension, the least that any of the group's lines counts against a cap. Null if it has none. */
    @Nullable
    Portion smallest(Group group) {
        GroupLanes lanes = groups.get(group);
        if (lanes == null || lanes.byUser.isEmpty()) {
            return null;
        }
        if (lanes.smallest == null) {
            List<SortedMultiset<Double>> amounts = lanes.amounts;
            lanes.smallest =
                    Portion.of(amounts.size(), d -> amounts.get(d).elementSet().first());
        }
        return lanes.smallest;
    }
}
