package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.Hold;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejected;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.state.HoldTable;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the {@link TimeFindings} of a wait or a start. */
record TimeExplainer(Pool pool) {
    /** No quota has room for this, so that asking with it leaves only time and room to pass a hold by. */
    private static final long BEYOND_ANY_QUOTA = Long.MAX_VALUE / 4;

    List<Finding> ofWait(Instance instance, List<Rejected> rejected) {
        Workload workload = instance.workload();
        if (workload.state().deferred()) {
            return List.of(new TimeFindings.Deferred(
                    requireNonNull(workload.spec().notBefore()).toEpochMilli()));
        }
        List<Finding> findings = new ArrayList<>();
        Hold hold = pool.holds().of(workload.charge().group().key());
        if (hold != null && hold.holder().workload().equals(workload.name())) {
            findings.add(
                    new TimeFindings.Holding(hold.nodes().stream().distinct().toList(), hold.fromMs()));
        } else if (workload.spec().timeLimit() != null) {
            passed(instance).ifPresent(findings::add);
        }
        Set<String> holders = new HashSet<>();
        for (Rejected one : rejected) {
            if (one.rejection() instanceof HoldRule.Held held && holders.add(held.workload())) {
                findings.add(new TimeFindings.NoBackfill(
                        one.node(),
                        held.workload(),
                        held.fromMs(),
                        endMs(workload),
                        beside(
                                workload,
                                pool.nodes().get(one.node()),
                                requireNonNull(pool.workload(held.workload())))));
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

    private @Nullable Long endMs(Workload workload) {
        return workload.hasLimit() ? pool.timeMs() + workload.limitMs() : null;
    }

    private boolean endsOrFitsBeside(Workload workload, Node node) {
        return HoldRule.mayAllow(
                pool,
                node.slot(),
                workload.charge().group(),
                Integer.MIN_VALUE,
                workload.demand(),
                BEYOND_ANY_QUOTA,
                workload.limitMs());
    }

    private TimeFindings.Beside beside(Workload workload, Node node, Workload holder) {
        if (workload == holder) {
            return TimeFindings.Beside.SIBLING;
        }
        if (shuns(workload, holder) || shuns(holder, workload)) {
            return TimeFindings.Beside.APART;
        }
        return endsOrFitsBeside(workload, node) ? TimeFindings.Beside.NO_SHARE : TimeFindings.Beside.NO_ROOM;
    }

    private static boolean shuns(Workload one, Workload other) {
        return Iterables.any(one.links(), link -> link.isHard(Link.Kind.APART) && link.targets(other));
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
                        && size(other) < size(own))
                .distinct()
                .sorted(Workload.STABLE_ORDER)
                .map(Workload::name)
                .toList();
        return by.isEmpty()
                ? Optional.empty()
                : Optional.of(new TimeFindings.Passed(
                        by, instance.waitsSinceMs() + pool.policy().holdAfter().toMillis()));
    }

    private static double size(Workload job) {
        double amount = job.charge().amount() > 0
                ? job.charge().amount()
                : job.demand().size() > 0 ? job.demand().amount(0) : 1;
        return amount
                * (double) job.limitMs()
                * (job.spec().gang() && job.spec().instances() instanceof InstanceCount.Fixed fixed
                        ? fixed.count()
                        : 1);
    }
}
