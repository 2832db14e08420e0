package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Round;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the node where a claim lets a newcomer start at the least cost, and starts it there. */
public final class Eviction {
    private final Pool pool;
    private final Instance newcomer;
    private final Claim claim;
    private final boolean capped;
    private final Protection protection;
    private final Rules rules;
    private final @Nullable ApartRule apart;
    private @Nullable Map<Claim.Lender, List<Instance>> anywhere;

    /** With {@code capped}, the victims must also bring the newcomer within every cap. */
    public Eviction(Pool pool, Instance newcomer, Claim claim, boolean capped) {
        this.pool = pool;
        this.newcomer = newcomer;
        this.claim = claim;
        this.capped = capped;
        this.protection = new Protection(newcomer);
        this.rules = Rules.of(pool, newcomer).without(ApartRule.class).and(HoldRule.prepare(pool, newcomer, false));
        this.apart = ApartRule.prepare(pool, newcomer.workload());
    }

    /** Looks only {@code among} some nodes, if those are given. */
    public boolean start(@Nullable Collection<Node> among, @Nullable Round round) {
        Victims best = best(among);
        if (best == null) {
            return false;
        }
        Choice.Basis basis = newcomer.workload().demand().hasRoomOn(best.node().slot())
                        && (apart == null || apart.allows(best.node().slot()))
                ? Choice.Basis.SCORE
                : Choice.Basis.EVICTION;
        best.instances()
                .forEach(victim -> pool.record(
                        victim.leave(claim.reason(), newcomer.workload().name())));
        // Where only a cap was in the way, the victims do not settle the node.
        InstanceFact.Placed placed =
                basis == Choice.Basis.SCORE ? new Chooser(pool).choose(Search.start(newcomer, null)) : null;
        pool.record((placed != null
                        ? placed
                        : new InstanceFact.Placed(
                                newcomer.id(), best.node().name(), Choice.unscored(Choice.Basis.EVICTION)))
                .servedIn(round));
        return true;
    }

    /** For each node where an eviction would do, its victims. */
    public Stream<Victims> options(@Nullable Collection<Node> among) {
        return nodesToTry(among).stream().map(this::victimsOn).filter(Objects::nonNull);
    }

    /** The first of the {@link #options} in {@link Victims#BEST_FIRST}. */
    @Nullable
    Victims best(@Nullable Collection<Node> among) {
        List<Node> nodes = List.copyOf(nodesToTry(among));
        Victims best = null;
        Yardstick yardstick = null;
        // In name order each node's instances are often younger than the last's, and none could be ruled out.
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(NodeTable.scattered(i, nodes.size()));
            Victims victims = yardstick == null || yardstick.mayBeBeatenOn(node) ? victimsOn(node) : null;
            if (victims != null && (best == null || Victims.BEST_FIRST.compare(victims, best) < 0)) {
                best = victims;
                yardstick = capped || apart != null
                        ? null
                        : new Yardstick(claim, newcomer.workload().demand(), best);
            }
        }
        return best;
    }

    private Collection<Node> nodesToTry(@Nullable Collection<Node> among) {
        return among != null
                ? among
                : Objects.requireNonNullElse(rules.shortlist(), pool.nodes().inNameOrder());
    }

    public boolean mayTake(Instance instance) {
        return claim.lenderOf(instance.workload()) != null && protection.of(instance) == null;
    }

    public Protection protection() {
        return protection;
    }

    /** Whether the newcomer could run on the node once enough had left it. */
    public boolean isWorthTrying(Node node) {
        int slot = node.slot();
        return pool.nodes().isActive(slot) && newcomer.workload().demand().couldEverFit(slot) && rules.allow(slot);
    }

    private @Nullable Victims victimsOn(Node node) {
        if (!isWorthTrying(node)) {
            return null;
        }
        List<Instance> rivals = apart == null ? List.of() : apart.rivalsAt(node.slot());
        if (!Iterables.all(rivals, this::mayTake)) {
            return null;
        }
        Map<Claim.Lender, List<Instance>> here = byLender(node.residents());
        if (here.isEmpty() && rivals.isEmpty() && !capped) {
            return null;
        }
        return new VictimSearch(claim, new Shortage(newcomer, node, capped), node).run(rivals, here, this::anywhere);
    }

    private Map<Claim.Lender, List<Instance>> anywhere() {
        if (anywhere == null) {
            anywhere =
                    byLender(Iterables.concat(Iterables.transform(pool.nodes().inNameOrder(), Node::residents)));
        }
        return anywhere;
    }

    private Map<Claim.Lender, List<Instance>> byLender(Iterable<Instance> instances) {
        Map<Claim.Lender, List<Instance>> possible = new LinkedHashMap<>();
        for (Instance instance : instances) {
            if (mayTake(instance)) {
                possible.computeIfAbsent(
                                requireNonNull(claim.lenderOf(instance.workload())), lender -> new ArrayList<>())
                        .add(instance);
            }
        }
        possible.values().forEach(victims -> victims.sort(claim.order()));
        return possible;
    }
}
