package dev.berth.core.explain;

import com.google.common.collect.ImmutableList;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.RoomRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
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

    public record Unready(List<String> workloads, long counted, int needed, List<String> states) implements Finding {
        @Override
        public String topic() {
            return "After";
        }

        @Override
        public String detail() {
            return "it needs " + Figures.count(needed, "instance") + " of " + Figures.some(workloads) + " and has "
                    + counted + ": " + Figures.some(states);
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

    public record Holding(List<String> nodes) implements Finding {
        @Override
        public String topic() {
            return "Hold";
        }

        @Override
        public String detail() {
            return Figures.some(nodes) + (nodes.size() == 1 ? " is" : " are")
                    + " held for it, until the jobs there have ended";
        }
    }

    private final Pool pool;
    private final Chooser chooser;

    public WaitExplainer(Pool pool) {
        this.pool = pool;
        this.chooser = new Chooser(pool);
    }

    /** Goes by the instance of this number if that waits, and else by the first that does. */
    public Optional<WaitEvidence> explain(Workload workload, @Nullable Integer number) {
        Instance asked = number == null ? null : workload.instance(number);
        Instance instance = asked != null && asked.isWaiting() ? asked : Candidacy.firstWaiting(pool, workload);
        boolean halted = pool.policy().paused() || workload.isFrozen();
        List<Finding> findings =
                new ArrayList<>(halted ? List.of(new Halted(pool.policy().paused())) : List.of());
        if (workload.state().quarantine() != Quarantine.NONE) {
            findings.add(new InQuarantine(workload.state().quarantine(), pool.givenUpSeq()));
        }
        int nodes = pool.nodes().inNameOrder().size();
        if (instance == null) {
            int unasked = workload.wantsInstances() && workload.spec().instances() instanceof InstanceCount.Fixed fixed
                    ? fixed.count() - workload.finishedCount() - workload.wanted()
                    : 0;
            List<Finding> outstanding = new HostExplainer(pool).outstanding(workload);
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
        findings.addAll(new HostExplainer(pool).outstanding(workload));
        addUnready(workload, findings);
        if (reason == WaitReason.NO_ROOM) {
            addFragmented(workload.demand(), cramped, findings);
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
        Hold hold = pool.hold();
        if (hold != null && hold.holder().workload().equals(workload.name())) {
            findings.add(new Holding(hold.nodes().stream().distinct().toList()));
        }
        if (reason != WaitReason.DEPENDENCY && reason != WaitReason.NO_NODE) {
            findings.addAll(new ShareExplainer(pool).obstaclesTo(instance));
            findings.addAll(new EvictionExplainer(pool).whyNone(instance, reason));
        }
        if (workload.inheritsPriority()) {
            findings.add(Findings.inherited(workload));
        }
        List<Rejected> nearest = cramped.stream()
                .sorted(Comparator.comparingDouble(one -> workload.demand().shortfall(slotOf(one), 0)))
                .limit(NEAREST)
                .toList();
        return Optional.of(new WaitEvidence(
                reason,
                workload.waitingCount(),
                instance.state().seat().sinceMs(),
                nodes,
                rejected,
                nearest,
                findings));
    }

    private int slotOf(Rejected rejected) {
        return pool.nodes().get(rejected.node()).slot();
    }

    private void addUnready(Workload workload, List<Finding> findings) {
        for (Dependency entry : workload.spec().after()) {
            long counted = new DependencyCount(pool, workload, entry, DependencyCount.Counting.PLACED).total();
            if (counted < entry.count()) {
                findings.add(new Unready(
                        entry.workloads(),
                        counted,
                        entry.count(),
                        entry.workloads().stream()
                                .map(name -> stateOf(pool, workload, name))
                                .toList()));
            }
        }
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
        if (target.givenUpCount() > 0) {
            return name
                    + (HostExplainer.inStage(target, InstanceState.Stage.GIVEN_UP)
                                    .isEmpty()
                            ? " timed out"
                            : " failed, and was given up");
        }
        return name
                + (target.isJob()
                        ? " is a job that has not finished"
                        : " has " + target.placedCount() + " running and " + target.waitingCount() + " waiting");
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
