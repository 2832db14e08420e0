package dev.berth.core.explain;

import com.google.common.collect.ImmutableList;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.rule.BanRule;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.ModeRule;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Why a workload waits now. */
public final class WaitExplainer {
    private static final int NEAREST = 3;

    public record Halted(boolean paused) implements Finding {
        @Override
        public String topic() {
            return paused ? "Paused" : "Frozen";
        }

        @Override
        public String detail() {
            return paused
                    ? "the pool decides nothing until it is resumed"
                    : "the workload stays as it is until it is thawed";
        }
    }

    public record InQuarantine(Quarantine quarantine, long givenUpSeq) implements Finding {
        @Override
        public String topic() {
            return "Quarantine";
        }

        @Override
        public String detail() {
            return "a pass was given up at #" + givenUpSeq + ", so it is "
                    + (quarantine == Quarantine.FROZEN ? "frozen" : "neither moved by choice nor evicted")
                    + " until it is changed or cleared";
        }
    }

    public record Unready(List<String> workloads, @Nullable Role role, long counted, int needed, List<String> states)
            implements Finding {
        @Override
        public String topic() {
            return "After";
        }

        @Override
        public String detail() {
            return "it needs " + Figures.count(needed, (role == null ? "" : Words.of(role) + " ") + "instance") + " of "
                    + Figures.some(workloads) + " and has " + counted + ": " + Figures.some(states);
        }
    }

    /** The nodes that its own rules allow, and that a ban, a mode or a silence keeps it from. */
    public record Barred(List<String> banned, List<String> closed) implements Finding {
        @Override
        public String topic() {
            return "No node";
        }

        @Override
        public String detail() {
            List<String> parts = new ArrayList<>();
            if (!banned.isEmpty()) {
                parts.add("failures have banned it from " + Figures.some(banned));
            }
            if (!closed.isEmpty()) {
                parts.add(Figures.some(closed) + (closed.size() == 1 ? " takes" : " take") + " no new work");
            }
            return "of the nodes that its rules allow, " + String.join(", and ", parts);
        }
    }

    public record Total(String dimension, double needed, double free) {}

    public record Fragmented(List<Total> totals, int nodes) implements Finding {
        @Override
        public String topic() {
            return "In total";
        }

        @Override
        public String detail() {
            String free = totals.stream()
                    .map(total -> Figures.roughly(total.free * 1000) + " " + total.dimension)
                    .collect(Collectors.joining(", "));
            return "the " + nodes + " allowed nodes have enough free (" + free + "), but no one node has";
        }
    }

    public record OldCopies(List<String> instances) implements Finding {
        @Override
        public String topic() {
            return "Rollout";
        }

        @Override
        public String detail() {
            return "the old demand of " + Figures.some(instances) + " is held until each restarts with its new run";
        }
    }

    public record PartlyFits(int waiting, int fitting) implements Finding {
        @Override
        public String topic() {
            return "Gang";
        }

        @Override
        public String detail() {
            return fitting + " of its " + waiting + " waiting instances could start, and a gang starts whole";
        }
    }

    private final Pool pool;
    private final Chooser chooser;

    public WaitExplainer(Pool pool) {
        this.pool = pool;
        this.chooser = new Chooser(pool);
    }

    /** Goes by the instance of this number, or else by the first that waits. */
    public Optional<WaitEvidence> explain(Workload workload, @Nullable Integer number) {
        Instance asked = number == null ? null : workload.instance(number);
        Instance instance = asked == null ? Candidacy.firstWaiting(pool, workload) : asked.isWaiting() ? asked : null;
        boolean halted = pool.policy().paused() || workload.isFrozen();
        List<Finding> findings =
                new ArrayList<>(halted ? List.of(new Halted(pool.policy().paused())) : List.of());
        if (workload.state().quarantine() != Quarantine.NONE) {
            findings.add(new InQuarantine(workload.state().quarantine(), pool.givenUpSeq()));
        }
        int nodes = pool.nodes().inNameOrder().size();
        if (instance == null) {
            int unasked = workload.wantsInstances() && workload.spec().instances() instanceof InstanceCount.Fixed fixed
                    ? fixed.count() - workload.finishedCount() - workload.givenUpCount() - workload.wanted()
                    : 0;
            List<Finding> outstanding = new HostExplainer(pool).outstanding(workload, asked);
            findings.addAll(outstanding);
            return (halted && unasked > 0)
                            || !outstanding.isEmpty()
                            || workload.state().quarantine() != Quarantine.NONE
                    ? Optional.of(new WaitEvidence(
                            null,
                            Math.max(0, halted ? unasked : 0),
                            pool.timeMs(),
                            nodes,
                            List.of(),
                            List.of(),
                            findings))
                    : Optional.empty();
        }
        WaitReason reason = Candidacy.of(pool, instance).waitReason();
        Scoresheet sheet = new Scoresheet(pool);
        chooser.rank(Search.start(instance, null), sheet);
        List<Rejected> rejected = sheet.ruledOut();
        List<Rejected> cramped = rejected.stream()
                .filter(one -> one.rejection() instanceof RoomRule.NoRoom)
                .toList();
        findings.addAll(new HostExplainer(pool).outstanding(workload, instance));
        addUnready(workload, findings);
        findings.addAll(new RoleExplainer(pool).awaitedBy(workload));
        findings.addAll(new FailureExplainer(pool).failedJobsAwaitedBy(workload));
        if (reason == WaitReason.NO_NODE) {
            addBarred(instance, findings);
        } else if (reason == WaitReason.NO_ROOM) {
            List<Node> tooFull =
                    cramped.stream().map(one -> pool.nodes().get(one.node())).toList();
            if (tooFull.stream().anyMatch(node -> DeviceExplainer.isDrawnOn(node, workload.demand()))) {
                findings.addAll(DeviceExplainer.scattered(workload.demand(), tooFull));
            } else {
                addFragmented(workload.demand(), cramped, findings);
            }
            List<String> old = cramped.stream()
                    .flatMap(one -> pool.nodes().get(one.node()).residents().stream())
                    .filter(other -> other.hasSurplus() && !other.shedsSurplus())
                    .sorted(Instance.STABLE_ORDER)
                    .map(other -> other + " on " + other.node())
                    .toList();
            if (!old.isEmpty()) {
                findings.add(new OldCopies(old));
            }
        } else if (reason == WaitReason.GANG) {
            findings.add(new PartlyFits(workload.waitingCount(), countFitting(workload)));
        }
        boolean lacksRoom = reason == WaitReason.NO_ROOM || reason == WaitReason.GANG;
        Optional<WithinExplainer.NoneFits> unfit =
                lacksRoom ? WithinExplainer.ofWait(pool, instance) : Optional.empty();
        unfit.ifPresent(findings::add);
        List<Rejected> nearest = nearest(
                workload, cramped, unfit.map(it -> it.nearest().get(0).value()).orElse(null));
        if (lacksRoom && !nearest.isEmpty()) {
            findings.addAll(new DeviceExplainer(pool)
                    .occupancy(pool.nodes().get(nearest.get(0).node()), workload));
        }
        findings.addAll(new TimeExplainer(pool).ofWait(instance, reason, rejected));
        if (reason != WaitReason.NOT_BEFORE && reason != WaitReason.DEPENDENCY && reason != WaitReason.NO_NODE) {
            findings.addAll(new ShareExplainer(pool).obstaclesTo(instance));
            findings.addAll(new EvictionExplainer(pool).whyNone(instance, reason));
            Policy policy = pool.policy();
            if (instance.failures().restrainedUntilMs() != 0
                    && (policy.preemption() || policy.reclaim() || policy.repack())) {
                findings.add(new FailureFindings.DisplacesNobody(
                        instance.failures().nodes(), instance.failures().restrainedUntilMs()));
            }
        }
        if (workload.inheritsPriority()) {
            findings.add(Findings.inherited(workload));
        }

        return Optional.of(new WaitEvidence(
                reason,
                workload.waitingCount(),
                instance.state().seat().sinceMs(),
                nodes,
                rejected,
                nearest,
                findings));
    }

    /** For a gang, only the nodes with the nearest {@code value} of its label count. A device that is too small never comes free. */
    private List<Rejected> nearest(Workload workload, List<Rejected> cramped, @Nullable String value) {
        Demand demand = workload.demand();
        boolean byDevice = demand.drawsOnDevices();
        record Miss(Rejected node, boolean tooSmall, double shortfall) {}
        return cramped.stream()
                .filter(one -> value == null
                        || value.equals(WithinExplainer.valueOf(pool.nodes().get(one.node()), workload)))
                .map(one ->
                        new Miss(one, byDevice && !demand.couldEverFit(slotOf(one)), demand.shortfall(slotOf(one), 0)))
                .sorted(Comparator.comparing(Miss::tooSmall).thenComparingDouble(Miss::shortfall))
                .limit(NEAREST)
                .map(Miss::node)
                .toList();
    }

    private int slotOf(Rejected rejected) {
        return pool.nodes().get(rejected.node()).slot();
    }

    private void addBarred(Instance instance, List<Finding> findings) {
        List<NodeRule> own = Candidacy.of(pool, instance).filters(null).stream()
                .filter(rule -> !(rule instanceof BanRule
                        || rule instanceof ModeRule
                        || rule instanceof RoomRule
                        || rule instanceof HoldRule
                        || rule instanceof ReservationRule))
                .toList();
        List<String> banned = new ArrayList<>();
        List<String> closed = new ArrayList<>();
        for (Node node : pool.nodes().inNameOrder()) {
            if (own.stream().allMatch(rule -> rule.allows(node.slot()))) {
                (pool.nodes().isActive(node.slot()) ? banned : closed).add(node.name());
            }
        }
        if (!banned.isEmpty() || !closed.isEmpty()) {
            findings.add(new Barred(banned, closed));
        }
    }

    private void addUnready(Workload workload, List<Finding> findings) {
        for (Dependency entry : workload.after()) {
            long counted = new DependencyCount(pool, workload, entry, DependencyCount.Counting.PLACED).total();
            if (counted < entry.count()) {
                findings.add(unready(pool, workload, entry, counted));
            }
        }
    }

    static Finding unready(Pool pool, Workload dependent, Dependency entry, long counted) {
        return new Unready(
                entry.workloads(),
                entry.role(),
                counted,
                entry.count(),
                entry.workloads().stream()
                        .map(name -> stateOf(pool, dependent, name))
                        .toList());
    }

    /** How a target of the dependent stands, in a few words. */
    static String stateOf(Pool pool, Workload dependent, String name) {
        Workload target = pool.workload(name);
        if (dependent.state().sawFinish().containsKey(name)) {
            return name + " has finished";
        }
        if (target == null || target.state().status() != WorkloadStatus.ACTIVE) {
            return name
                    + (target == null
                            ? " does not exist"
                            : target.state().status() == WorkloadStatus.STOPPED ? " is stopped" : " is removed");
        }
        FailureFindings.FailedJob failed = FailureExplainer.failedJob(target);
        if (failed != null) {
            return name + " " + failed.fate();
        }
        return name
                + (target.isJob()
                        ? " is a job that has not finished"
                        : " has " + target.placedCount() + " placed and " + target.waitingCount() + " waiting");
    }

    private void addFragmented(Demand demand, List<Rejected> cramped, List<Finding> findings) {
        List<Total> totals = IntStream.range(0, demand.size())
                .mapToObj(i -> new Total(
                        demand.column(i).dimension(),
                        demand.amount(i) / 1000.0,
                        cramped.stream()
                                        .mapToDouble(one -> (double)
                                                Math.max(0, demand.column(i).free(slotOf(one))))
                                        .sum()
                                / 1000))
                .toList();
        if (cramped.size() > 1 && totals.stream().allMatch(total -> total.free >= total.needed)) {
            findings.add(new Fragmented(totals, cramped.size()));
        }
    }

    private int countFitting(Workload gang) {
        try (Reseating supposed = new Reseating(pool, chooser, Change.FORCED)) {
            int fitting = 0;
            for (Instance instance : ImmutableList.copyOf(gang.waiting())) {
                fitting += supposed.place(instance, chooser.choose(Search.start(instance, null))) ? 1 : 0;
            }
            return fitting;
        }
    }
}
