package dev.berth.core.rule;

import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hard rules that bind a workload. A new rule is a {@link NodeRule} that declares its {@link RuleKind}, listed here. */
public final class Rules {
    /** In the order in which an explanation blames them, the standing ones first. */
    static final List<RuleKind> KINDS = List.of(
            OnlyRule.KIND,
            NeverRule.KIND,
            RequireRule.KIND,
            DeviceRule.KIND,
            AcceptsRule.KIND,
            AbilityRule.KIND,
            DeviceAbilityRule.KIND,
            BanRule.KIND,
            MaxPerNodeRule.KIND,
            WithinRule.KIND,
            WithRule.KIND,
            FirstTargetRule.KIND,
            LocalAfterRule.KIND,
            ApartRule.KIND,
            RoleApartRule.KIND,
            StuckRivalRule.KIND,
            ReservationRule.KIND);

    private static final RuleKind[] STANDING = kinds(kind -> kind.scope() == RuleKind.Scope.STANDING);
    private static final RuleKind[] RELATIVE = kinds(kind -> kind.scope() == RuleKind.Scope.RELATIVE);
    private static final RuleKind[] UNSHARED = kinds(kind -> kind.key() == null);

    private final List<NodeRule> rules;

    private Rules(List<NodeRule> rules) {
        this.rules = rules;
    }

    private static RuleKind[] kinds(Predicate<RuleKind> test) {
        return KINDS.stream().filter(test).toArray(RuleKind[]::new);
    }

    public static Rules standing(Pool pool, Workload workload) {
        Rules standing = new Rules(new ArrayList<>(0));
        standing.prepare(STANDING, pool, workload);
        return standing;
    }

    /** Whether {@link #standing} has any, told without preparing them. */
    public static boolean anyStandingBinds(Pool pool, Workload workload) {
        return anyBinds(STANDING, pool, workload);
    }

    /** Whether the nodes that it is allowed on say nothing of any other workload's. */
    public static boolean bindAlone(Pool pool, Workload workload) {
        return anyBinds(UNSHARED, pool, workload);
    }

    private static boolean anyBinds(RuleKind[] kinds, Pool pool, Workload workload) {
        for (RuleKind kind : kinds) {
            if (kind.binds().test(pool, workload)) {
                return true;
            }
        }
        return false;
    }

    /** All that a node must pass to take the instance, but for its mode, its room and a hold. */
    static Rules of(Pool pool, Instance instance) {
        Rules all = standing(pool, instance.workload());
        String home = instance.tiedTo();
        if (home != null) {
            all.rules.add(new HomeRule(pool, instance.workload(), home));
        }
        all.prepare(RELATIVE, pool, instance.workload());
        if (instance.keepsEarlierRun()) {
            all.rules.removeIf(BanRule.class::isInstance);
        }
        return all;
    }

    /** What the rules see of a workload. Two that agree on it are allowed on the same nodes. */
    public static List<Object> key(Pool pool, Workload workload) {
        List<Object> key = new ArrayList<>(0);
        for (int i = 0; i < KINDS.size(); i++) {
            RuleKind kind = KINDS.get(i);
            if (kind.binds().test(pool, workload)) {
                key.add(i);
                key.add(kind.key() == null ? workload : kind.key().apply(pool, workload));
            }
        }
        return key;
    }

    private void prepare(RuleKind[] kinds, Pool pool, Workload workload) {
        for (RuleKind kind : kinds) {
            NodeRule rule = kind.binds().test(pool, workload) ? kind.factory().prepare(pool, workload) : null;
            if (rule != null) {
                rules.add(rule);
            }
        }
    }

    public List<NodeRule> list() {
        return rules;
    }

    boolean allowBut(Class<? extends NodeRule> kind, int slot) {
        for (int i = 0; i < rules.size(); i++) {
            if (!kind.isInstance(rules.get(i)) && !rules.get(i).allows(slot)) {
                return false;
            }
        }
        return true;
    }

    public Rules and(@Nullable NodeRule rule) {
        return rule == null
                ? this
                : new Rules(Stream.concat(rules.stream(), Stream.of(rule)).toList());
    }

    public boolean allow(int slot) {
        return firstAgainst(slot) == null;
    }

    public @Nullable NodeRule firstAgainst(int slot) {
        for (int i = 0; i < rules.size(); i++) {
            if (!rules.get(i).allows(slot)) {
                return rules.get(i);
            }
        }
        return null;
    }

    /** The shortest of the rules' shortlists. */
    public @Nullable Collection<Node> shortlist() {
        Collection<Node> shortest = null;
        for (NodeRule rule : rules) {
            Collection<Node> nodes = rule.shortlist();
            shortest = nodes != null && (shortest == null || nodes.size() < shortest.size()) ? nodes : shortest;
        }
        return shortest;
    }
}
