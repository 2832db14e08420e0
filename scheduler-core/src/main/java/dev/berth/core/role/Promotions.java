package dev.berth.core.role;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Role;
import dev.berth.core.placement.Chooser;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Chooses primaries. It runs twice in a pass: before the queue is served, so that followers see where the role has gone,
 * and after, for a workload whose instances were all still waiting.
 */
public final class Promotions extends Duty {
    private final Pool pool;
    private final Switchovers switchovers;
    private final boolean early;
    private final Agenda<Workload> agenda = Agenda.ofWorkloads();

    /** Those with a better candidate, to which something cannot follow. */
    private final Set<Workload> blocked = new LinkedHashSet<>();

    private Promotions(Pool pool, Chooser chooser, boolean early) {
        this.pool = pool;
        this.switchovers = new Switchovers(pool, chooser);
        this.early = early;
    }

    public static Promotions beforeServing(Pool pool, Chooser chooser) {
        return new Promotions(pool, chooser, true);
    }

    public static Promotions afterServing(Pool pool, Chooser chooser) {
        return new Promotions(pool, chooser, false);
    }

    @Override
    public Concern concern() {
        return Concern.ROLES;
    }

    @Override
    public void notice(Changes changes) {
        Set<Selector> seen = new HashSet<>();
        changes.workloads().forEach(workload -> consider(workload, seen));
        changes.nodes().forEach(node -> node.residents().forEach(resident -> consider(resident.workload(), seen)));
        changes.neighbours()
                .unneeded()
                .forEach(selector -> selector.members().forEach(member -> consider(member, seen)));
        changes.instances().stream().filter(Instance::isChosen).forEach(instance -> agenda.add(instance.workload()));
        agenda.addIf(changes.neighbours().dependents(), Workload::hasRoles);
        if (!blocked.isEmpty() && (changes.anyShift() || changes.workloads().any(Workload::hasRoles))) {
            blocked.forEach(agenda::add);
            blocked.clear();
        }
    }

    /** The workload, and those whose choice it bears on. */
    private void consider(Workload workload, Set<Selector> seen) {
        if (workload.hasRoles()) {
            agenda.add(workload);
        }

        for (Link link : workload.links()) {
            if (Election.pulls(link) && seen.add(link.selector())) {
                link.selector().members().forEach(target -> consider(target, seen));
            }
        }
    }

    @Override
    public boolean step() {
        return agenda.step(
                workload -> !workload.isGone() && (workload.hasRoles() ? elect(workload) : endRoles(workload)));
    }

    private boolean endRoles(Workload workload) {
        List<Instance> primaries = workload.instances()
                .filter(instance -> instance.isChosen() && !instance.isFixed())
                .toList();
        primaries.forEach(instance -> Reseating.choose(pool, instance, Role.UNPROMOTED, Reason.REQUESTED));
        return !primaries.isEmpty();
    }

    /** Makes one change, if any is due. */
    private boolean elect(Workload workload) {
        if (early
                && workload.waitingCount() > 0
                && workload.instances().allMatch(instance -> instance.copy() == null && !instance.isChosen())) {
            return false;
        }
        Election election = new Election(pool, workload);
        List<Contender> chosen = Lists.reverse(election.contenders().stream()
                .filter(contender -> contender.instance().isChosen())
                .toList());
        for (Contender primary : chosen) {
            if (primary.bar() != null
                    && !(primary.isIncumbent() && primary.instance().isFixed())) {
                return choose(primary, Role.UNPROMOTED, reasonOfLoss(primary));
            }
        }
        List<Contender> loose = chosen.stream()
                .filter(primary -> !primary.instance().isFixed())
                .sorted(Comparator.comparing(Contender::isPinned))
                .toList();
        for (Contender primary : loose) {
            if (chosen.size() > election.count() || primary.sharesNodeWithPrimary()) {
                return choose(primary, Role.UNPROMOTED, Reason.REQUESTED);
            }
        }
        List<Contender> others = election.replicas().stream()
                .filter(contender -> contender.bar() == null && !contender.sharesNodeWithPrimary())
                .toList();
        if (others.isEmpty()) {
            return false;
        }
        if (chosen.size() < election.count()) {
            InstanceState.Cause loss = workload.lastLossOfRole();
            return choose(others.get(0), Role.PROMOTED, loss == null ? Reason.REQUESTED : loss.reason());
        }
        for (Contender primary : loose) {
            if (primary.isIncumbent()
                    ? !early && challenge(election, primary, others)
                    : reconsider(election, primary, others)) {
                return true;
            }
        }
        return false;
    }

    /** A choice that no host has heard of yet costs nothing to change. */
    private boolean reconsider(Election election, Contender chosen, List<Contender> others) {
        Contender best = others.stream()
                .filter(other -> other.isIncumbent() || !(other.hasFailed() || isSwitchover(chosen)))
                .findFirst()
                .orElse(null);
        if (best == null
                || chosen.isPinned()
                || election.contenders().indexOf(best) > election.contenders().indexOf(chosen)) {
            return false;
        }
        Reason reason = requireNonNull(chosen.instance().role().cause()).reason();
        return choose(chosen, Role.UNPROMOTED, reason) && choose(best, Role.PROMOTED, reason);
    }

    /** The gate has found that all can follow to this one, which may not be true of a better one. */
    private static boolean isSwitchover(Contender chosen) {
        return chosen.instance()
                .workload()
                .instances()
                .anyMatch(other -> !other.isChosen() && other.role().step().isToldPromoted() && Election.runs(other));
    }

    private boolean challenge(Election election, Contender primary, List<Contender> others) {
        for (Contender challenger : others) {
            boolean leaves = primary.isOnEvacuatingNode();
            if ((leaves ? challenger.isUp() : challenger.isProven())
                    && !challenger.isOnEvacuatingNode()
                    && (leaves || (!primary.isPinned() && election.beats(challenger, primary)))) {
                if (switchovers.attempt(election, primary.instance(), challenger.instance(), primary.reasonToGiveWay())
                        == null) {
                    return true;
                }
                blocked.add(primary.instance().workload());
            }
        }
        return false;
    }

    private static Reason reasonOfLoss(Contender primary) {
        InstanceState.Cause stop = primary.instance().causeOfStop();
        return stop != null
                ? stop.reason()
                : primary.instance().isStuck()
                        ? Reason.FAILED
                        : primary.bar() == Contender.Bar.NEEDS ? Reason.DEPENDENCY : Reason.INELIGIBLE;
    }

    /** Always true, as a change has been made. */
    private boolean choose(Contender contender, Role role, Reason reason) {
        Reseating.choose(pool, contender.instance(), role, reason);
        return true;
    }
}
