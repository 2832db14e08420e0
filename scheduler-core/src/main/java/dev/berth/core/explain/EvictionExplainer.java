package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.eviction.Borrowers;
import dev.berth.core.eviction.Claim;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.eviction.Protection;
import dev.berth.core.eviction.Victims;
import dev.berth.core.explain.EvictionFindings.Blocked;
import dev.berth.core.explain.EvictionFindings.Cheapest;
import dev.berth.core.explain.EvictionFindings.Chosen;
import dev.berth.core.explain.EvictionFindings.Cost;
import dev.berth.core.explain.EvictionFindings.NoVictims;
import dev.berth.core.explain.EvictionFindings.NothingToReclaim;
import dev.berth.core.explain.EvictionFindings.Outranked;
import dev.berth.core.explain.EvictionFindings.TakenBack;
import dev.berth.core.explain.EvictionFindings.TooLittleBorrowed;
import dev.berth.core.explain.EvictionFindings.Unsheltered;
import dev.berth.core.explain.EvictionFindings.WouldBorrow;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.quota.Portion;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejection;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Why an eviction took this victim, or why none helps a waiting instance. */
public final class EvictionExplainer {
    private static final int NODES_SHOWN = 3;

    private final Pool pool;

    EvictionExplainer(Pool pool) {
        this.pool = pool;
    }

    /** Puts back the victims that the same eviction took first, and searches again. */
    List<Finding> whyTaken(Instance victim, InstanceFact.Unplaced fact, Instance newcomer) {
        try (Reseating supposed = new Reseating(pool, new Chooser(pool), Change.FORCED)) {
            takenJustBefore(fact)
                    .forEach(earlier -> supposed.putBack(earlier, pool.nodes().get(earlier.home())));
            return search(victim, fact.reason(), newcomer);
        }
    }

    private List<Instance> takenJustBefore(InstanceFact.Unplaced fact) {
        Map<Long, Instance> waiting = new HashMap<>();
        pool.workloads()
                .forEach(workload -> workload.waiting()
                        .forEach(instance -> waiting.put(instance.state().seat().sinceSeq(), instance)));
        List<Instance> taken = new ArrayList<>();
        for (Instance next = waiting.get(pool.seq()); next != null; next = waiting.get(pool.seq() - taken.size())) {
            InstanceState.Cause cause = next.state().departure();
            if (cause == null || cause.reason() != fact.reason() || !Objects.equals(cause.workload(), fact.cause())) {
                break;
            }
            taken.add(next);
        }
        return taken;
    }

    private List<Finding> search(Instance victim, Reason reason, Instance newcomer) {
        List<Finding> findings = new ArrayList<>();
        Eviction eviction = Eviction.of(pool, newcomer, reason, Round.SURPLUS);
        if (eviction != null && (!eviction.mayTake(victim) || eviction.best(null) == null)) {
            eviction = widest(eviction);
        }
        Claim.VictimGroup victimGroup =
                eviction == null ? null : eviction.claim().victimGroupOf(victim.workload());
        if (eviction == null || victimGroup == null) {
            return findings;
        }
        String name = newcomer.workload().name();
        findings.add(
                reason == Reason.PREEMPTED
                        ? new Outranked(name, newcomer.priority(), victim.priority())
                        : takenBack(victim, victimGroup, newcomer));
        if (!victim.workload().spec().preemptible()) {
            Branch branch = victimGroup.branch();
            int d = furthest(victim, victimGroup, at -> branch.firmUse(at) - branch.fullQuota(at));
            findings.add(new Unsheltered(
                    branch.group().name(), branch.firmUse(d) / 1000, branch.fullQuota(d) / 1000, dimension(d)));
        }
        findings.addAll(obstacles(newcomer, victim.node()));

        List<Victims> options =
                eviction.options(null).sorted(Victims.BEST_FIRST).toList();
        Victims chosen = options.stream()
                .filter(option -> option.instances().contains(victim))
                .findFirst()
                .orElse(new Victims(
                        victim.node(), List.of(victim), victimGroup.over(), eviction.unusedKindsOn(victim.node())));
        List<Instance> possible = victim.node().residents().stream()
                .filter(eviction::mayTake)
                .sorted(eviction.claim().order())
                .toList();
        ApartRule apart = ApartRule.prepare(pool, newcomer.workload());
        findings.add(new Chosen(
                reason,
                victim.priority(),
                possible.indexOf(victim) + 1,
                possible.size(),
                (int) possible.stream()
                        .filter(other -> other.priority() == victim.priority())
                        .count(),
                (int) possible.stream()
                        .filter(other -> other.workload().spec().preemptible()
                                == victim.workload().spec().preemptible())
                        .count(),
                apart != null && apart.rivalsAt(chosen.node().slot()).contains(victim),
                victim.workload().spec().gang() && victim.workload().placedCount() > 1,
                names(chosen.instances())));
        findings.addAll(DeviceExplainer.vacated(victim.node(), chosen.instances(), newcomer.workload()));
        options.stream()
                .filter(option -> !option.instances().equals(chosen.instances()))
                .findFirst()
                .ifPresent(next -> findings.add(new Cheapest(
                        cost(chosen),
                        cost(next),
                        options.size(),
                        chosen.over() > next.over(),
                        !chosen.anyFirm() && next.anyFirm(),
                        chosen.unusedKinds() < next.unusedKinds())));
        return findings;
    }

    private static Eviction widest(Eviction eviction) {
        return Objects.requireNonNullElse(eviction.lastResort(), eviction);
    }

    private TakenBack takenBack(Instance victim, Claim.VictimGroup victimGroup, Instance newcomer) {
        Portion borrowed = requireNonNull(victimGroup.borrowed());
        boolean holdsSome = victimGroup.covers(victim.workload());
        int d = holdsSome ? furthest(victim, victimGroup, borrowed::in) : furthest(victimGroup);
        return new TakenBack(
                newcomer.workload().name(),
                newcomer.workload().charge().group().name(),
                victimGroup.branch().group().name(),
                borrowed.in(d) / 1000,
                dimension(d),
                !holdsSome);
    }

    /** The dimension in which it borrows most. */
    private int furthest(Claim.VictimGroup victimGroup) {
        GroupTree tree = pool.ledger().tree();
        return IntStream.range(0, tree.divided())
                .boxed()
                .max(Comparator.comparingDouble(d ->
                        tree.weigh(d, requireNonNull(victimGroup.borrowed()).in(d))))
                .orElseThrow();
    }

    /** Of the dimensions in which the victim holds some of what is borrowed, the one with the largest amount. */
    private int furthest(Instance victim, Claim.VictimGroup victimGroup, IntToDoubleFunction amount) {
        GroupTree tree = pool.ledger().tree();
        return IntStream.range(0, tree.divided())
                .filter(d -> requireNonNull(victimGroup.borrowed()).has(d)
                        && victimGroup
                                .branch()
                                .counts(victim.workload().charge().portion(), d))
                .boxed()
                .max(Comparator.comparingDouble(d -> tree.weigh(d, amount.applyAsDouble(d))))
                .orElseThrow();
    }

    private String dimension(int index) {
        return pool.ledger().tree().dimensions().get(index);
    }

    /** What kept the newcomer from starting without a cost to anyone: its cap, and the nodes that came nearest. */
    List<Finding> obstacles(Instance newcomer, Node first) {
        List<Finding> findings = new ArrayList<>(new ShareExplainer(pool).obstaclesTo(newcomer));
        findings.removeIf(finding -> !(finding instanceof ShareExplainer.AtCap));
        Candidacy candidacy = Candidacy.of(pool, newcomer);
        pool.nodes().inNameOrder().stream()
                .filter(node -> candidacy.fitsOnceVacated(node.slot()))
                .sorted(Comparator.comparing((Node node) -> node != first)
                        .thenComparingDouble(
                                node -> newcomer.workload().demand().shortfall(node.slot(), 0)))
                .limit(NODES_SHOWN)
                .forEach(node -> {
                    Rejection obstacle = candidacy.rejectionBy(node);
                    if (obstacle != null) {
                        findings.add(new Blocked(
                                node.name(),
                                obstacle.detail(),
                                names(node.residents().stream()
                                        .sorted(Instance.STABLE_ORDER)
                                        .toList())));
                    }
                });
        findings.addAll(new DeviceExplainer(pool).occupancy(first, newcomer.workload()));
        return findings;
    }

    List<Finding> whyNone(Instance waiting, @Nullable WaitReason reason) {
        if (reason != WaitReason.NO_ROOM && reason != WaitReason.QUOTA) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        Charge charge = waiting.workload().charge();
        // Where nobody borrows, that nothing is reclaimed needs no telling.
        if (!Borrowers.from(pool, charge.group(), charge.portion().times(0))
                .groups()
                .isEmpty()) {
            Eviction reclaim = Eviction.of(pool, waiting, Reason.RECLAIMED, Round.SURPLUS);
            if (reclaim == null) {
                wouldBorrow(waiting.workload()).ifPresent(findings::add);
            } else {
                Eviction widest = widest(reclaim);
                NoVictims none = noVictims(widest);
                findings.add(new NothingToReclaim(
                        none.lower(), none.notLower(), none.shielded(), tooLittleBorrowed(widest)));
            }
        }
        Eviction preemption = Eviction.of(pool, waiting, Reason.PREEMPTED, Round.SURPLUS);
        if (preemption != null) {
            findings.add(noVictims(preemption));
        }
        return findings;
    }

    private @Nullable TooLittleBorrowed tooLittleBorrowed(Eviction reclaim) {
        Node node = Iterables.tryFind(pool.nodes().inNameOrder(), reclaim::wouldDoWithAllOn)
                .orNull();
        if (node == null || reclaim.best(null) != null) {
            return null;
        }
        Claim.VictimGroup victimGroup = node.residents().stream()
                .filter(reclaim::mayTake)
                .sorted(Instance.STABLE_ORDER)
                .map(victim -> requireNonNull(reclaim.claim().victimGroupOf(victim.workload())))
                .max(Comparator.comparingDouble(Claim.VictimGroup::over))
                .orElseThrow();
        int d = furthest(victimGroup);
        return new TooLittleBorrowed(
                node.name(),
                victimGroup.branch().group().name(),
                victimGroup.branch().borrowed(d) / 1000,
                dimension(d));
    }

    private Optional<WouldBorrow> wouldBorrow(Workload workload) {
        Branch own = workload.charge().group().own();
        Portion demand = workload.charge().portion().times(workload.together());
        return IntStream.range(0, demand.size())
                .filter(d -> own.counts(demand, d) && !own.fits(d, demand.in(d)))
                .mapToObj(d -> new WouldBorrow(
                        own.group().name(), own.use(d) / 1000, own.quota(d) / 1000, demand.in(d) / 1000, dimension(d)))
                .findFirst();
    }

    private NoVictims noVictims(Eviction eviction) {
        Candidacy candidacy = Candidacy.of(pool, eviction.newcomer());
        List<Instance> residents = pool.nodes().inNameOrder().stream()
                .filter(node -> candidacy.fitsOnceVacated(node.slot()))
                .flatMap(node -> node.residents().stream())
                .toList();
        List<Instance> lower = residents.stream()
                .filter(resident -> eviction.claim().victimGroupOf(resident.workload()) != null)
                .toList();
        Map<Protection.Ground, Integer> shielded = new EnumMap<>(Protection.Ground.class);
        lower.stream()
                .map(eviction.protection()::of)
                .filter(Objects::nonNull)
                .forEach(ground -> shielded.merge(ground, 1, Integer::sum));
        return new NoVictims(
                (int) lower.stream().filter(eviction::mayTake).count(), residents.size() - lower.size(), shielded);
    }

    private static Cost cost(Victims victims) {
        return new Cost(victims.node().name(), victims.highestPriority(), names(victims.instances()));
    }

    private static List<String> names(List<Instance> instances) {
        return instances.stream().map(Instance::toString).toList();
    }
}
