package dev.berth.core.quota;

import dev.berth.core.expression.Expression;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Value;
import dev.berth.core.expression.Variable;
import dev.berth.core.model.Policy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The key by which groups take turns within their own quotas: the lowest goes first. */
public final class GroupKeys {
    private static final double NO_QUOTA = 3.3e38;
    private static final double ROOT = 3.4e38;
    private static final double NO_NUMBER = 3.40282e38;

    private record Known(double quota, double inUse, double waiting, Value value) {}

    private final int divided;
    private final @Nullable Expression order;
    private final Map<Group, Known> known = new HashMap<>();

    GroupKeys(Policy policy, int divided, Expressions expressions) {
        this.divided = divided;
        order = policy.groupOrder() == null ? null : expressions.compile(policy.groupOrder(), Usage.GROUP_KEY);
    }

    public double of(Group group) {
        if (order != null) {
            Value value = evaluate(order, group);
            // Adding 0 turns -0 into 0, which would otherwise sort ahead of it.
            return value.failure() == null ? value.number() + 0.0 : NO_NUMBER;
        }
        if (group.parent() == null) {
            return ROOT;
        }
        Branch own = group.own();
        double fullest = -1;
        for (int d = 0; d < divided; d++) {
            fullest = own.quota(d) > 0 ? Math.max(fullest, own.use(d) / own.quota(d)) : fullest;
        }
        return fullest < 0 ? NO_QUOTA : fullest;
    }

    public Comparator<Group> servingOrder() {
        return Comparator.comparingDouble(this::of).thenComparingInt(Group::declared);
    }

    /** Why {@code groupOrder} gives the group no number. */
    public @Nullable String failure(Group group) {
        return order == null ? null : evaluate(order, group).failure();
    }

    private Value evaluate(Expression expression, Group group) {
        Known last = known.get(group);
        double quota = group.own().quota(0);
        double inUse = group.own().use(0);
        double waiting = group.waiting(0);
        if (last == null || last.quota != quota || last.inUse != inUse || last.waiting != waiting) {
            Subject subject = Subject.ofGroup(group.name(), quota / 1000, inUse / 1000, waiting / 1000);
            last = new Known(quota, inUse, waiting, expression.evaluate(Variable.GROUP, subject));
            known.put(group, last);
        }
        return last.value;
    }
}
