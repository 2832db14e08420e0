package dev.berth.core.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Reason;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.RoleApartRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Of two instances that have come to break a hard {@code apart}, takes off the lower priority, then the younger. */
public final class AntiAffinityEnforcer extends Duty {
    private final Pool pool;
    private final Agenda<Workload> suspects = Agenda.ofWorkloads();

    public AntiAffinityEnforcer(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.LINKS;
    }

    /** No placement breaks the rule, so only a new definition, a new label or an adoption can. A role drives others out wherever it goes. */
    @Override
    public void notice(Changes changes) {
        for (Workload shifted : changes.shifted()) {
            if (Iterables.any(shifted.selectedBy(), Selector::isOfRole)) {
                Links.pointingAt(shifted, RoleApartRule::isOne).forEach(link -> suspects.add(link.owner()));
            }
        }

        if (changes.rechecked().any(AntiAffinityEnforcer::mayClash)) {
            suspects.addIf(changes.rechecked(), AntiAffinityEnforcer::mayClash);
            suspects.addIf(changes.neighbours().rivals(), AntiAffinityEnforcer::mayClash);
        }
    }

    private static boolean mayClash(Workload workload) {
        return workload.hasLinks() && workload.placedCount() > 0;
    }

    @Override
    public boolean step() {
        return suspects.step(workload -> {
            if (yieldToRoles(workload)) {
                return true;
            }
            Contest contest = new Contest();
            Map<Instance, Workload> leaving = new LinkedHashMap<>();
            for (Instance instance : workload.placed()) {
                Optional<Instance> winner = leaving.size() < BATCH ? contest.winnerOver(instance) : Optional.empty();
                winner.ifPresent(rival -> leaving.put(instance, rival.workload()));
            }
            leaving.forEach((instance, rival) -> Reseating.force(pool, instance, Reason.INELIGIBLE, rival.name()));
            return !leaving.isEmpty();
        });
    }

    private boolean yieldToRoles(Workload workload) {
        RoleApartRule rule = RoleApartRule.prepare(pool, workload);
        for (Instance instance : rule == null ? List.<Instance>of() : workload.placed()) {
            Link broken = instance.isFixed()
                    ? null
                    : requireNonNull(rule).brokenAt(instance.node().slot());
            if (broken != null) {
                Reseating.force(pool, instance, Reason.INELIGIBLE, broken.rule().workload());
                return true;
            }
        }
        return false;
    }

    private final class Contest {
        private final Map<Workload, Optional<ApartRule>> rules = new HashMap<>();
        private final Map<Instance, Optional<Instance>> winners = new HashMap<>();

        /** A rival that outranks it and stays. One that must leave anyway drives nobody out. */
        Optional<Instance> winnerOver(Instance instance) {
            Optional<Instance> winner = winners.get(instance);
            if (winner == null) {
                winner = Lists.reverse(rivalsOf(instance)).stream()
                        .filter(rival -> rival.isFixed()
                                || (Instance.JUNIOR_FIRST.compare(rival, instance) > 0
                                        && winnerOver(rival).isEmpty()))
                        .findFirst();
                winners.put(instance, winner);
            }
            return winner;
        }

        private List<Instance> rivalsOf(Instance instance) {
            Optional<ApartRule> rule = rules.computeIfAbsent(
                    instance.workload(), workload -> Optional.ofNullable(ApartRule.prepare(pool, workload)));
            return instance.isFixed() || rule.isEmpty()
                    ? List.of()
                    : rule.get().rivalsAt(instance.node().slot());
        }
    }
}
