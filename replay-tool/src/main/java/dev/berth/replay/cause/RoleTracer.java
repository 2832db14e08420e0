package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Role;
import dev.berth.replay.cause.TracedDecision.Departure;
import dev.berth.replay.journal.Pass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files the facts of one pass that are about roles. */
record RoleTracer(Pass pass, DirectCauses why) {

    void chosen(Entry entry, InstanceFact.RoleChosen fact, WorkloadTrace workload) {
        InstanceTrace trace = workload.instance(fact.instance());
        if (fact.role() == Role.PROMOTED) {
            trace.role.predecessor = fill(workload, fact.reason());
            trace.role.choice = CauseLink.fact(pass, entry, why.chosen(workload, trace, fact.reason()));
            workload.roleChanged = trace.role.choice;
            return;
        }
        Departure leaving = trace.leaving();
        // The role of one that is to stop goes for the same reason, which says more.
        lose(
                workload,
                trace,
                leaving != null && leaving.reason() == fact.reason()
                        ? leaving
                        : new Departure(
                                CauseLink.fact(pass, entry, why.deposed(workload, trace, fact.reason())),
                                fact.instance(),
                                requireNonNull(trace.seat),
                                fact.reason(),
                                null,
                                null,
                                false,
                                List.of()));
    }

    /** The vacancy that a choice fills. One that a request made is filled by no later request. */
    private static @Nullable Departure fill(WorkloadTrace workload, Reason reason) {
        Departure vacancy = workload.vacancies.pollLast();
        return vacancy == null
                        || reason == Reason.ADOPTED
                        || (reason == Reason.REQUESTED && vacancy.link().seq() < workload.changed.seq())
                ? null
                : vacancy;
    }

    /** A choice that no host has heard of leaves the vacancy that it was to fill. */
    void lose(WorkloadTrace workload, InstanceTrace trace, Departure loss) {
        RoleTrace role = trace.role;
        if (role.choice == null) {
            return;
        }
        Departure vacancy = role.primary ? loss : role.predecessor;
        if (vacancy != null) {
            workload.vacancies.add(vacancy);
        }
        role.loss = loss;
        role.choice = null;
        role.predecessor = null;
        workload.roleChanged = loss.link();
    }

    TracedDecision changed(Entry entry, Decision.RoleChange change, InstanceTrace trace) {
        RoleTrace role = trace.role;
        if (change.role() == Role.PROMOTED) {
            return role.promote(
                    CauseLink.fact(pass, entry, why.through(role.primary ? null : role.choice, trace, change.node())),
                    trace.asked);
        }
        Departure loss = role.choice != null ? trace.leaving() : role.loss;
        return role.demote(
                CauseLink.fact(pass, entry, why.through(loss == null ? null : loss.link(), trace, change.node())),
                loss);
    }

    void confirmed(Entry entry, HostFact.RoleConfirmed fact, InstanceTrace trace) {
        why.confirmed(entry, trace, trace.role.latest, fact.node());
        trace.role.primary = fact.role() == Role.PROMOTED;
    }
}
