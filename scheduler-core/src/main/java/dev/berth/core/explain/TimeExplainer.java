package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejected;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.JobSize;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.state.HoldTable;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the {@link TimeFindings} of a wait or a start. */
record TimeExplainer(Pool pool) {

    List<Finding> ofWait(Instance instance, @Nullable WaitReason reason, List<Rejected> rejected) {
        Workload workload = instance.workload();
        if (workload.state().deferred()) {
            return List.of(new TimeFindings.Deferred(
                    requireNonNull(workload.spec().notBefore()).toEpochMilli()));
        }
        List<Finding> findings = new ArrayList<>();
        Hold hold = holdOf(workload);
        if (hold != null) {
            findings.add(new TimeFindings.Holding(
                    hold.nodes().stream().distinct().sorted().toList(),
                    hold.fromMs(),
                    pool.ledger().tree().hasGroups() && HoldRule.borrows(pool, hold),
                    false));
        } else if (JobSize.orders(pool, instance)
                && reason != WaitReason.DEPENDENCY
                && reason != WaitReason.NO_NODE
                && reason != WaitReason.RESERVED) {
            passed(instance).ifPresent(findings::add);
        }
        if (reason == WaitReason.RESERVED && workload.isJob()) {
            noGap(workload, rejected).ifPresent(findings::add);
        }
        Set<String> holders = new HashSet<>();
        for (Rejected one : rejected) {
            if (one.rejection() instanceof HoldRule.Held held && holders.add(held.workload())) {
                Workload holder = requireNonNull(pool.workload(held.workload()));
                findings.add(new TimeFindings.NoBackfill(
                        one.node(),
                        held.workload(),
                        held.fromMs(),
                        endMs(workload),
                        held.fromMs() == null && waitsOnUnlimited(requireNonNull(holdOf(holder))),
                        beside(workload, pool.nodes().get(one.node()), holder)));
            }
        }
        return findings;
    }

    /** For the pool just before the instance is placed on the node. Work that passed a hold by its rank did not backfill. */
    List<Finding> ofStart(Instance instance, Node node) {
        Workload workload = instance.workload();
        Long endMs = endMs(workload);
        List<Finding> findings = new ArrayList<>();
        for (HoldTable.Part part : pool.holds().on(node).stream()
                .sorted(Comparator.comparingLong(it -> it.hold().sinceSeq()))
                .toList()) {
            Hold hold = part.hold();
            boolean inTime = endMs != null && hold.fromMs() != null && endMs <= hold.fromMs();
            if (!hold.holder().workload().equals(workload.name()) && (inTime || endsOrFitsBeside(workload, node))) {
                findings.add(new TimeFindings.Backfilled(
                        node.name(), hold.holder().workload(), hold.fromMs(), inTime ? endMs : null));
            }
        }
        return findings;
    }

    /** Not by its group, as release 0.1.0 kept a hold under none. */
    private @Nullable Hold holdOf(Workload workload) {
        return Iterables.tryFind(
                        pool.holds().all(), hold -> hold.holder().workload().equals(workload.name()))
                .orNull();
    }

    private boolean waitsOnUnlimited(Hold hold) {
        return pool.holds().nodesOf(hold).stream()
                .flatMap(node -> node.residents().stream())
                .map(Instance::workload)
                .anyMatch(other -> other.isJob() && other.spec().limit() == null);
    }

    private Optional<Finding> noGap(Workload job, List<Rejected> rejected) {
        Set<String> reservations = new TreeSet<>();
        for (Rejected one : rejected) {
            if (one.rejection() instanceof ReservationRule.Reserved) {
                Node node = pool.nodes().get(one.node());
                if (ReservationRule.firstOpenMs(node, job, pool.timeMs()) != Timers.NEVER) {
                    return Optional.empty();
                }
                node.reservations().stream()
                        .filter(it -> it.spec().every() != null && !it.spec().isFor(job.spec()))
                        .forEach(it -> reservations.add(it.name()));
            }
        }
        return reservations.isEmpty()
                ? Optional.empty()
                : Optional.of(new TimeFindings.NoGap(
                        List.copyOf(reservations), job.spec().limit()));
    }

    private @Nullable Long endMs(Workload workload) {
        return workload.hasLimit() ? pool.timeMs() + workload.limitMs() : null;
    }

    private boolean endsOrFitsBeside(Workload workload, Node node) {
        return HoldRule.endsBy(
                pool, workload.limitMs(), HoldRule.openUntilMs(pool, node.slot(), workload.demand(), false));
    }

    private TimeFindings.Beside beside(Workload workload, Node node, Workload holder) {
        if (workload == holder) {
            return TimeFindings.Beside.SIBLING;
        }
        if (HoldRule.areRivals(workload, holder)) {
            return TimeFindings.Beside.APART;
        }
        return endsOrFitsBeside(workload, node) ? TimeFindings.Beside.NO_SHARE : TimeFindings.Beside.NO_ROOM;
    }

    private Optional<Finding> passed(Instance instance) {
        Workload own = instance.workload();
        List<String> by = pool.nodes().inNameOrder().stream()
                .flatMap(node -> node.residents().stream())
                .filter(other -> other.arrival() > instance.arrival()
                        && other.state().seat().sinceSeq()
                                > instance.state().seat().sinceSeq())
                .map(Instance::workload)
                .filter(other -> other.spec().timeLimit() != null
                        && other.charge().account() == own.charge().account()
                        && other.priority() == own.priority()
                        && JobSize.of(other) < JobSize.of(own))
                .distinct()
                .sorted(Workload.STABLE_ORDER)
                .map(Workload::name)
                .toList();
        return by.isEmpty()
                ? Optional.empty()
                : Optional.of(new TimeFindings.Passed(
                        by,
                        instance.waitsSinceMs() + (pool.timeMs() - JobSize.agedSinceMs(pool)),
                        Candidacy.quotaObstacle(
                                                pool,
                                                instance,
                                                instance.workload().together())
                                        != null
                                ? null
                                : instance.waitsSinceMs()
                                        + pool.policy().holdAfter().toMillis()));
    }
}
