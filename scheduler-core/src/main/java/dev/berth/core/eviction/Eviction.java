package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.model.Policy;
import dev.berth.core.quota.Charge;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.state.Demand;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the node where a claim lets a newcomer start at the least cost. */
public final class Eviction {
    private final Pool pool;
    private final Instance newcomer;
    private final Claim claim;
    private final boolean capped;
    private final Protection protection;
    private final Candidacy candidacy;
    private final @Nullable ApartRule apart;
    private @Nullable Map<Claim.VictimGroup, List<Instance>> anywhere;
    private @Nullable VictimIndex index;

    private Eviction(Pool pool, Instance newcomer, Claim claim, boolean capped) {
        this.pool = pool;
        this.newcomer = newcomer;
        this.claim = claim;
        this.capped = capped;
        this.protection = new Protection(newcomer, claim);
        this.candidacy = Candidacy.of(pool, newcomer);
        this.apart = ApartRule.prepare(pool, newcomer.workload());
    }

    /**
     * The only way to make one. Null if the policy, or the newcomer's quota or failures, give it no such claim.
     *
     * @param reason {@code preempted} or {@code reclaimed}
     * @param round in which a cap may stand in the way, which the victims must then lift too
     */
    public static @Nullable Eviction of(Pool pool, Instance newcomer, Reason reason, @Nullable Round round) {
        Policy policy = pool.policy();
        Claim claim = reason == Reason.RECLAIMED
                ? (policy.reclaim() ? Reclaim.of(pool, newcomer) : null)
                : (policy.preemption() ? new Preemption(pool, newcomer) : null);
        boolean capped = Candidacy.isCappedIn(round, pool, newcomer) && Candidacy.cappedBy(pool, newcomer, 1) != null;
        return claim == null || !newcomer.mayDisplaceOthers() ? null : new Eviction(pool, newcomer, claim, capped);
    }

    /** The eviction to try if this one finds no victims. Null if there is none. */
    public @Nullable Eviction lastResort() {
        Claim wider = claim.lastResort();
        return wider == null ? null : new Eviction(pool, newcomer, wider, capped);
    }

    /** Lets it find the same victims without a look at every node. */
    @CanIgnoreReturnValue
    public Eviction using(VictimIndex victims) {
        index = victims;
        return this;
    }

    public Instance newcomer() {
        return newcomer;
    }

    public Claim claim() {
        return claim;
    }

    /** Whether only a cap keeps the newcomer off the node, so that the victims do not settle where it goes. */
    public boolean isOnlyForCap(Node node) {
        return newcomer.workload().demand().hasRoomOn(node.slot()) && (apart == null || apart.allows(node.slot()));
    }

    /** None where the victims do not settle where the newcomer goes. */
    public int unusedKindsOn(Node node) {
        return node.devices() == null || isOnlyForCap(node)
                ? 0
                : SpareDevicesRule.unusedKinds(
                        node.devices(), newcomer.workload().demand());
    }

    /** For each node where an eviction would do, its victims. */
    public Stream<Victims> options(@Nullable Collection<Node> among) {
        return nodesToTry(among).stream().map(node -> victimsOn(node, null)).filter(Objects::nonNull);
    }

    /** The first of the {@link #options} in {@link Victims#BEST_FIRST}. It looks only {@code among} some nodes, if those are given. */
    public @Nullable Victims best(@Nullable Collection<Node> among) {
        Collection<Node> nodes = nodesToTry(among);
        boolean everyNode = among == null && candidacy.shortlist() == null;
        if (index == null
                || !everyNode
                || apart != null
                || newcomer.workload().demand().drawsOnDevices()
                || claim.overridesAnyShelter()
                || claim.sparesAny()) {
            return sweep(List.copyOf(nodes));
        }
        if (!capped) {
            return index.best(this, () -> sweep(List.copyOf(nodes)));
        }
        // Under a cap any victim may help any node. None cost less than the most junior alone, on its own node.
        Instance junior = claim.reason() == Reason.PREEMPTED ? index.mostJunior(this) : null;
        Victims alone = junior == null ? null : victimsOn(junior.node(), null);
        return alone != null && alone.unusedKinds() == 0 && alone.instances().equals(List.of(junior))
                ? alone
                : sweep(List.copyOf(nodes));
    }

    private @Nullable Victims sweep(List<Node> nodes) {
        Victims best = null;
        VictimCostBound bound = null;
        // In name order each node's instances are often younger than the last's, and none could be ruled out.
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(NodeTable.scattered(i, nodes.size()));
            Victims victims = bound == null || bound.mayBeBeatenOn(node) ? victimsOn(node, null) : null;
            if (victims != null && (best == null || Victims.BEST_FIRST.compare(victims, best) < 0)) {
                best = victims;
                bound = capped || apart != null || best.anyFirm()
                        ? null
                        : new VictimCostBound(claim, newcomer.workload().demand(), best);
            }
        }
        return best;
    }

    private Collection<Node> nodesToTry(@Nullable Collection<Node> among) {
        return among != null ? among : candidacy.nodesToTry();
    }

    public boolean mayTake(Instance instance) {
        return claim.victimGroupOf(instance.workload()) != null && protection.of(instance) == null;
    }

    public Protection protection() {
        return protection;
    }

    @Nullable
    Victims victimsOn(Node node, @Nullable DemandRange range) {
        if (!candidacy.fitsOnceVacated(node.slot())) {
            return null;
        }
        List<Instance> rivals = apart == null ? List.of() : apart.rivalsAt(node.slot());
        if (!Iterables.all(rivals, this::mayTake)) {
            return null;
        }
        Map<Claim.VictimGroup, List<Instance>> here = byVictimGroup(node.residents());
        if (here.isEmpty() && rivals.isEmpty() && !capped) {
            return null;
        }
        Function<@Nullable DeviceShortage, @Nullable Victims> search = devices -> new VictimSearch(
                        claim, new Shortage(newcomer, node, caps(), range, devices), node, unusedKindsOn(node))
                .run(rivals, here, this::anywhere);
        Demand demand = newcomer.workload().demand();
        return node.devices() == null || !demand.drawsOnDevices()
                ? search.apply(null)
                : DeviceShortage.ways(node, demand, ImmutableList.copyOf(Iterables.concat(here.values()))).stream()
                        .flatMap(way -> Stream.ofNullable(search.apply(way)))
                        .min(Victims.BEST_FIRST)
                        .orElse(null);
    }

    /** Whether the newcomer would have its room on the node if all that may be taken there were gone. */
    public boolean wouldDoWithAllOn(Node node) {
        List<Instance> all = node.residents().stream().filter(this::mayTake).toList();
        Demand demand = newcomer.workload().demand();
        Shortage shortage = new Shortage(newcomer, node, caps(), null, null);
        shortage.free(all, 1);
        return !all.isEmpty()
                && shortage.isMet()
                && candidacy.fitsOnceVacated(node.slot())
                && (apart == null || all.containsAll(apart.rivalsAt(node.slot())))
                && (node.devices() == null
                        || !DeviceShortage.ways(node, demand, all).isEmpty());
    }

    private @Nullable CapShortage caps() {
        Charge charge = newcomer.workload().charge();
        return capped ? new CapShortage(charge, pool.ledger().capsOf(charge.group())) : null;
    }

    private Map<Claim.VictimGroup, List<Instance>> anywhere() {
        if (anywhere == null) {
            anywhere = byVictimGroup(
                    Iterables.concat(Iterables.transform(pool.nodes().inNameOrder(), Node::residents)));
        }
        return anywhere;
    }

    private Map<Claim.VictimGroup, List<Instance>> byVictimGroup(Iterable<Instance> instances) {
        Map<Claim.VictimGroup, List<Instance>> possible = new LinkedHashMap<>();
        for (Instance instance : instances) {
            if (mayTake(instance)) {
                possible.computeIfAbsent(
                                requireNonNull(claim.victimGroupOf(instance.workload())),
                                victimGroup -> new ArrayList<>())
                        .add(instance);
            }
        }
        possible.values().forEach(victims -> victims.sort(claim.order()));
        return possible;
    }
}
