package dev.berth.core.rule;

import dev.berth.core.expression.Read;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hard rules that bind a workload. A new rule is a {@link NodeRule} of its own, named in one of these lists. */
public final class Rules {
    /** Those that look at the node and the workload alone. They also take a running instance off its node. */
    private static final List<NodeRule.Factory> STANDING = List.of(
            OnlyRule::prepare, NeverRule::prepare, RequireRule::prepare, AcceptsRule::prepare, BanRule::prepare);

    /** Those that look at where instances are. */
    private static final List<NodeRule.Factory> RELATIVE = List.of(
            MaxPerNodeRule::prepare,
            WithRule::prepare,
            LocalAfterRule::prepare,
            ApartRule::prepare,
            StuckRivalRule::prepare);

    private final List<NodeRule> rules;

    private Rules(List<NodeRule> rules) {
        this.rules = rules;
    }

    public static Rules standing(Pool pool, Workload workload) {
        Rules standing = new Rules(new ArrayList<>(0));
        standing.prepare(STANDING, pool, workload);
        return standing;
    }

    /** Whether {@link #standing} has any, told without preparing them. */
    public static boolean anyStandingBinds(Pool pool, Workload workload) {
        WorkloadSpec spec = workload.spec();
        return spec.only() != null
                || !spec.never().isEmpty()
                || spec.require() != null
                || pool.census().anyNodeIsChoosy()
                || !workload.state().failures().isEmpty();
    }

    /** All that a node must pass to take the instance, but for its mode, its room and a hold. */
    static Rules of(Pool pool, Instance instance) {
        Rules all = standing(pool, instance.workload());
        String home = instance.tiedTo();
        if (home != null) {
            all.rules.add(new HomeRule(pool, home));
        }
        all.prepare(RELATIVE, pool, instance.workload());
        return all;
    }

    /** What the standing rules see of a workload. Two that agree on it are allowed on the same nodes. */
    public static List<Object> standingKey(Pool pool, WorkloadSpec spec) {
        Subject subject = Subject.of(spec);
        List<Read> required = spec.require() == null
                ? List.of()
                : pool.expressions().compile(spec.require(), Usage.CONDITION).workloadReads();
        return List.of(
                Optional.ofNullable(spec.only()),
                spec.never(),
                Optional.ofNullable(spec.require()),
                Read.project(required, subject),
                Read.project(pool.census().acceptsReads(), subject));
    }

    private void prepare(List<NodeRule.Factory> factories, Pool pool, Workload workload) {
        for (NodeRule.Factory factory : factories) {
            NodeRule rule = factory.prepare(pool, workload);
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
