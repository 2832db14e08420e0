package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.berth.client.steps.Mapping;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.explain.DepartureFindings;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.report.Finding;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.RoomRule;
import dev.berth.replay.cause.CauseLink;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The single changes that are worth trying. Each list holds ways to one end, the smallest first. */
final class Proposals {
    /** {@code set} is as {@code berth what-if --set} takes it. */
    record Proposal(String set, @Nullable Double breakEven) {}

    private static final int DIGITS = 4;
    private static final int LIMITS_TRIED = 3;
    private static final int NODES_MENDED = 3;

    private final List<Entity> state;
    private final List<List<Proposal>> proposals = new ArrayList<>();

    private Proposals(List<Entity> state) {
        this.state = state;
    }

    /** To keep an instance where it was. Every departure that led to its own in the same pass counts. */
    static List<List<Proposal>> toStay(CauseLink departure, List<Finding> findings) {
        Proposals ways = new Proposals(List.of());
        for (CauseLink link : departure.chain()) {
            if (link.passSeq() == departure.passSeq() && link.event() instanceof InstanceFact.Unplaced left) {
                ways.against(left, link.seq() == departure.seq() ? findings : List.of());
            }
        }
        return ways.proposals.stream().distinct().toList();
    }

    /** To have the runner-up win. With {@code smallestOnly}, the multipliers count as ways to one end. */
    static List<List<Proposal>> toOvertake(
            ScoreLead lead, Explanation.Scored winner, Policy policy, boolean smallestOnly) {
        Proposals ways = new Proposals(List.of());
        if (policy.weighers() == null) {
            ways.add("strategy=" + Words.of(policy.strategy() == Strategy.PACK ? Strategy.SPREAD : Strategy.PACK));
        }
        List<Proposal> multipliers = lead.breakEvens().stream()
                .filter(ScoreLead.BreakEven::wins)
                .sorted(Comparator.comparingDouble(it -> Math.abs(it.multiplier()
                        - requireNonNull(winner.weighers().get(it.weigher())).multiplier())))
                .map(it -> new Proposal(weigh(it, winner, policy), it.multiplier()))
                .toList();
        ways.proposals.addAll(smallestOnly ? List.of(multipliers) : Lists.partition(multipliers, 1));
        return ways.proposals;
    }

    /** To let a waiting workload start. */
    static List<List<Proposal>> toStart(
            String workload, WaitEvidence wait, List<Entity> state, List<GroupUse> groups, long nowMs) {
        Proposals ways = new Proposals(state);
        Policy policy = policyOf(state);
        WorkloadSpec spec = requireNonNull(ways.specs().get(workload));
        int needed = spec.gang() ? wait.waiting() : 1;
        if (policy.paused()) {
            ways.add("paused=false");
        }
        if (wait.reason() == WaitReason.NOT_BEFORE) {
            ways.add("workloads." + workload + ".notBefore=null");
        }
        if (wait.reason() == WaitReason.NO_NODE
                || wait.reason() == WaitReason.NO_ROOM
                || wait.reason() == WaitReason.GANG) {
            ways.devices(spec, wait);
        }
        if (wait.reason() == WaitReason.NOT_BEFORE
                || wait.reason() == WaitReason.DEPENDENCY
                || wait.reason() == WaitReason.NO_NODE) {
            return ways.proposals;
        }
        ways.limits(spec, wait, nowMs);
        ways.counters(spec, needed, policy);
        ways.caps(spec, needed, policy, groups);
        if (!policy.repack()) {
            ways.add("repack=true");
        }
        if (!policy.reclaim() && !groups.isEmpty()) {
            ways.add("reclaim=true");
        }
        if (!policy.preemption()) {
            ways.add("preemption=true");
        }
        return ways.proposals;
    }

    /** The workload's group and those above it, where they are past their quotas. The nearest comes first. */
    static List<GroupUse> borrowers(String workload, List<Entity> state, List<GroupUse> groups) {
        WorkloadSpec spec = new Proposals(state).specs().get(workload);
        return groups.stream()
                .filter(group -> spec != null
                        && Iterables.any(group.dimensions(), in -> in.borrowed() > 0)
                        && isUnder(spec, group))
                .sorted(Comparator.comparingInt(group -> -group.name().length()))
                .toList();
    }

    private static boolean isUnder(WorkloadSpec spec, GroupUse group) {
        return GroupTree.fold(Objects.requireNonNullElse(spec.group(), "") + ".")
                .startsWith(GroupTree.fold(group.name()) + ".");
    }

    static Policy policyOf(List<Entity> state) {
        for (Entity entity : state) {
            if (entity instanceof PolicyState set) {
                return set.policy();
            }
        }
        return Policy.DEFAULT;
    }

    private void against(InstanceFact.Unplaced left, List<Finding> findings) {
        String own = "workloads." + left.instance().workload() + ".";
        if (left.reason().makesWay()) {
            add(
                    switch (left.reason()) {
                        case PREEMPTED -> "preemption=false";
                        case RECLAIMED -> "reclaim=false";
                        default -> "repack=false";
                    });
            add(own + "preemptible=false");
        }
        if (left.reason().isEviction()) {
            add("repack=true");
        }
        if (left.reason().isOptional()) {
            List<Proposal> sticky = new ArrayList<>();
            for (Finding finding : findings) {
                double gain = gain(finding);
                if (gain > 0 && Double.isFinite(gain)) {
                    String value = past(gain, ScoreLead.Side.ABOVE, false);
                    sticky.add(new Proposal("stickiness=" + value, gain));
                    sticky.add(new Proposal(own + "stickiness=" + value, gain));
                }
            }
            sticky.add(new Proposal(own + "stickiness=INFINITY", null));
            proposals.add(sticky);
        }
    }

    /** The stickiness that matches what a move gained, or 0 if the finding tells of no gain. */
    private static double gain(Finding finding) {
        if (finding instanceof DepartureFindings.Lured it) {
            return (it.there() - it.here()) / Math.max(1, it.unit().size());
        }
        return finding instanceof DepartureFindings.Outscored it ? it.there() - it.here() - it.margin() : 0;
    }

    /** Weighers replace a strategy, so under one, all of its own must be given. */
    private static String weigh(ScoreLead.BreakEven turn, Explanation.Scored winner, Policy policy) {
        String value = past(turn.multiplier(), turn.side(), true);
        if (policy.weighers() != null) {
            return "weighers." + turn.weigher() + "=" + value;
        }
        return winner.weighers().entrySet().stream()
                .map(it -> it.getKey() + ": "
                        + (it.getKey().equals(turn.weigher())
                                ? value
                                : Figures.number(it.getValue().multiplier())))
                .collect(Collectors.joining(", ", "weighers={", "}"));
    }

    /** The nearest number of a few digits on that side of the value. */
    private static String past(double value, ScoreLead.Side side, boolean strictly) {
        boolean up = side == ScoreLead.Side.ABOVE;
        BigDecimal exact = Math.abs(value) <= ScoreLead.TIE
                ? BigDecimal.ZERO
                : BigDecimal.valueOf(value).round(new MathContext(12));
        BigDecimal near = exact.round(new MathContext(DIGITS, up ? RoundingMode.CEILING : RoundingMode.FLOOR));
        if (strictly && near.compareTo(exact) == 0) {
            BigDecimal step = BigDecimal.ONE.scaleByPowerOfTen(near.precision() - near.scale() - DIGITS);
            near = up ? near.add(step) : near.subtract(step);
        }
        return near.stripTrailingZeros().toPlainString();
    }

    /** Those with which a job would end before a hold or a window, the longest first. */
    private void limits(WorkloadSpec spec, WaitEvidence wait, long nowMs) {
        Duration own = spec.limit();
        proposals.add(wait.rejected().stream()
                .flatMap(it -> Stream.ofNullable(
                        it.rejection() instanceof HoldRule.Held held
                                ? held.fromMs()
                                : it.rejection() instanceof ReservationRule.Reserved window
                                        ? Long.valueOf(window.fromMs())
                                        : null))
                .map(untilMs -> Duration.ofMillis(untilMs - nowMs))
                .map(gap -> gap.truncatedTo(gap.toMinutes() > 0 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS))
                .filter(gap -> spec.kind() == WorkloadKind.JOB
                        && gap.toSeconds() > 0
                        && (own == null || gap.compareTo(own) < 0))
                .distinct()
                .sorted(Comparator.reverseOrder())
                .limit(LIMITS_TRIED)
                .map(gap -> new Proposal(
                        "workloads." + spec.name() + ".timeLimit="
                                + new Mapping()
                                        .put("gap", gap)
                                        .build()
                                        .path("gap")
                                        .asText(),
                        null))
                .toList());
    }

    /** To ask less of devices and racks, or to have an operator's broken marks taken off one node. */
    private void devices(WorkloadSpec spec, WaitEvidence wait) {
        Set<String> cramped = wait.rejected().stream()
                .filter(it -> it.rejection() instanceof RoomRule.NoRoom)
                .map(Rejected::node)
                .collect(Collectors.toSet());
        proposals.add(Streams.stream(Iterables.filter(state, NodeState.class))
                .filter(node -> !node.spec().brokenDevices().isEmpty()
                        && cramped.contains(node.spec().name()))
                .map(NodeState::effective)
                .filter(node -> node.eachDevice().stream()
                        .anyMatch(device -> node.brokenDevices().contains(device.id())
                                && !Collections.disjoint(
                                        device.capacity().dimensions(),
                                        spec.demand().dimensions())))
                .map(NodeSpec::name)
                .sorted()
                .limit(NODES_MENDED)
                .map(name -> new Proposal("nodes." + name + ".brokenDevices=[]", null))
                .toList());
        if (!spec.requireDevice().isEmpty()) {
            add("workloads." + spec.name() + ".requireDevice=null");
        }
        if (spec.within() != null) {
            add("workloads." + spec.name() + ".within=null");
        }
    }

    private void counters(WorkloadSpec spec, int needed, Policy policy) {
        Map<String, WorkloadSpec> specs = specs();
        spec.counters().thousandths().forEach((counter, each) -> {
            double wanted = (double) each * needed;
            for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
                if (instance.seat().stage() == InstanceState.Stage.PLACED) {
                    wanted += (double) requireNonNull(specs.get(instance.id().workload()))
                            .counters()
                            .of(counter);
                }
            }
            if (wanted > (double) policy.counters().of(counter)) {
                add("counters." + counter + "=" + Figures.amount(wanted));
            }
        });
    }

    private void caps(WorkloadSpec spec, int needed, Policy policy, List<GroupUse> groups) {
        for (GroupUse group : Iterables.filter(groups, it -> isUnder(spec, it))) {
            Map<String, Long> pastQuota = new TreeMap<>();
            Map<String, Long> pastLimit = new TreeMap<>();
            for (GroupUse.InDimension in :
                    Iterables.filter(group.dimensions(), it -> spec.demand().of(it.dimension()) > 0)) {
                double wanted = in.subtreeUse() + needed * (spec.demand().of(in.dimension()) / 1000.0);
                if (group.capped() && in.promised() && wanted > in.subtreeQuota()) {
                    pastQuota.put(in.dimension(), Math.round(wanted * 1000));
                }
                if (in.limit() != null && wanted > in.limit()) {
                    pastLimit.put(in.dimension(), Math.round(wanted * 1000));
                }
            }
            GroupSettings settings = new GroupSettings(policy, group);
            if (!pastQuota.isEmpty()) {
                add("groups." + group.name() + ".acceptSurplus=true");
                proposals.add(List.of(settings.quota(pastQuota)));
            }
            if (!pastLimit.isEmpty()) {
                proposals.add(List.of(settings.limit(pastLimit)));
            }
        }
    }

    private Map<String, WorkloadSpec> specs() {
        Map<String, WorkloadSpec> specs = new HashMap<>();
        Iterables.filter(state, WorkloadState.class)
                .forEach(it -> specs.put(it.spec().name(), it.spec()));
        return specs;
    }

    private void add(String set) {
        proposals.add(List.of(new Proposal(set, null)));
    }
}
