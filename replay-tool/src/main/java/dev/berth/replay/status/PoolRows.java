package dev.berth.replay.status;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.berth.client.json.ReservationView;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.DeviceUse;
import dev.berth.core.report.Forecast;
import dev.berth.core.report.InstanceSummary;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PhaseCounts;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.definitions.Definitions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each workload, node or pool. */
public final class PoolRows {
    /** The one that most needs an operator is a workload's state. */
    private static final List<Phase> MOST_TELLING = List.of(
            Phase.STUCK,
            Phase.UNKNOWN,
            Phase.BACKING_OFF,
            Phase.UNSTABLE,
            Phase.STOPPING,
            Phase.STARTING,
            Phase.WITHHELD,
            Phase.WAITING,
            Phase.RUNNING);

    public static final List<String> WORKLOAD_STATES = Stream.concat(
                    Stream.of(Phase.values()).map(Words::of), Stream.of("timed-out", "stopped", "removing"))
            .toList();
    public static final List<String> DEVICE_STATES =
            Stream.of(DeviceUse.State.values()).map(Words::of).toList();

    public static final List<String> INSTANCE_STATES =
            Stream.of(Phase.values()).map(Words::of).toList();

    public static final List<String> NODE_STATES = Stream.concat(
                    Stream.of(NodeMode.values()).map(Words::of), Stream.of("reserved", "silent", "lost", "removing"))
            .toList();

    /**
     * One line of {@code berth get workloads}.
     *
     * @param state one of {@link #WORKLOAD_STATES}
     * @param nodes those that have an instance, each once
     * @param promoted those of its confirmed primaries, or null if it has no roles */
    public record WorkloadRow(
            String name,
            WorkloadKind kind,
            String state,
            PhaseCounts states,
            @Nullable WaitReason waitReason,
            List<String> nodes,
            @Nullable List<String> promoted,
            @Nullable String user,
            @Nullable String group,
            Map<String, String> labels,
            Map<String, String> attributes,
            List<InstanceSummary.OnDevices> devices,
            @Nullable Forecast forecast) {
        @JsonProperty
        public @Nullable Instant expectedStart() {
            return forecast == null ? null : forecast.start();
        }

        private WorkloadRow with(@Nullable Forecast found) {
            return new WorkloadRow(
                    name,
                    kind,
                    state,
                    states,
                    waitReason,
                    nodes,
                    promoted,
                    user,
                    group,
                    labels,
                    attributes,
                    devices,
                    found);
        }

        /** It is also in the state of each of its instances. */
        public boolean isIn(String wanted) {
            return state.equals(wanted) || states.byWord().getOrDefault(wanted, 0) > 0;
        }
    }

    /** It is {@code reservedBy} the reservations whose windows are open on it. */
    public record NodeRow(
            String name,
            String state,
            NodeMode mode,
            Liveness liveness,
            List<String> reservedBy,
            int instances,
            Amounts used,
            Amounts limit,
            Map<String, String> labels,
            Map<String, String> attributes,
            List<DeviceUse> devices) {
        public boolean isIn(String wanted) {
            return state.equals(wanted)
                    || Words.of(mode).equals(wanted)
                    || (wanted.equals("reserved") && !reservedBy.isEmpty());
        }
    }

    public record DeviceRow(
            String node,
            String nodeState,
            DeviceUse.State state,
            @JsonUnwrapped DeviceUse use,
            Map<String, String> labels) {}

    /** The {@code node} and the {@code devices} are those of its copy, or else of its place. */
    public record InstanceRow(
            String workload,
            int instance,
            Phase state,
            @Nullable String node,
            List<String> devices) {}

    public record PoolRow(String name, boolean paused, int nodes, int workloads, PhaseCounts states) {}

    private PoolRows() {}

    /** In name order, with the finished jobs that are still remembered. */
    public static List<WorkloadRow> workloads(Engine engine, Definitions pool) {
        Stream<WorkloadRow> present = engine.status().workloads().stream()
                .filter(use -> !pool.finished().containsKey(use.workload()))
                .map(use -> row(use, requireNonNull(pool.workloads().get(use.workload()))));
        return Stream.concat(present, pool.finished().values().stream().map(PoolRows::row))
                .sorted(Comparator.comparing(WorkloadRow::name))
                .toList();
    }

    /** The same rows, each of those that wait with its forecast. */
    public static List<WorkloadRow> withForecasts(List<WorkloadRow> rows, FoldedPool pool, long presentMs) {
        List<String> waiting = rows.stream()
                .filter(row -> row.waitReason() != null || row.states().of(Phase.WAITING) > 0)
                .map(WorkloadRow::name)
                .toList();
        Map<String, Forecast> found = waiting.isEmpty()
                ? Map.of()
                : ExpectedStarts.of(pool, waiting, presentMs).workloads();
        return rows.stream().map(row -> row.with(found.get(row.name()))).toList();
    }

    private static WorkloadRow row(WorkloadUse use, WorkloadState workload) {
        WorkloadSpec spec = workload.spec();
        List<String> nodes = Stream.concat(
                        use.running().stream(), use.notRunning().stream().map(InstanceSummary.NotRunning::node))
                .distinct()
                .sorted()
                .toList();
        return new WorkloadRow(
                spec.name(),
                spec.kind(),
                state(use, workload.outcome()),
                use.states(),
                use.waitReason(),
                nodes,
                use.promoted(),
                spec.user(),
                spec.group(),
                spec.labels(),
                use.attributes(),
                use.devices(),
                null);
    }

    private static String state(WorkloadUse use, @Nullable EndOutcome outcome) {
        if (use.status() == WorkloadStatus.LEAVING) {
            return "removing";
        }
        return outcome != null
                ? Words.of(outcome)
                : MOST_TELLING.stream()
                        .filter(phase -> use.states().of(phase) > 0)
                        .findFirst()
                        .map(Words::of)
                        .orElse("stopped");
    }

    private static WorkloadRow row(FinishedJob job) {
        WorkloadSpec spec = job.spec();
        PhaseCounts states = new PhaseCounts(ImmutableMultiset.<Phase>builder()
                .addCopies(Phase.FINISHED, job.instances())
                .build());
        return new WorkloadRow(
                spec.name(),
                spec.kind(),
                Words.of(Phase.FINISHED),
                states,
                null,
                List.of(),
                null,
                spec.user(),
                spec.group(),
                spec.labels(),
                Map.of(),
                List.of(),
                null);
    }

    public static List<NodeRow> nodes(Engine engine, Definitions pool) {
        ListMultimap<String, String> reserved =
                ReservationView.openByNode(Lists.transform(engine.reservations(), ReservationView::of));
        return engine.status().nodes().stream()
                .map(use -> {
                    NodeState node = requireNonNull(pool.nodes().get(use.node()));
                    String state = use.liveness() != Liveness.LIVE
                            ? Words.of(use.liveness())
                            : !Definitions.stays(node)
                                    ? "removing"
                                    : use.mode() == NodeMode.ACTIVE && reserved.containsKey(use.node())
                                            ? "reserved"
                                            : Words.of(use.mode());
                    return new NodeRow(
                            use.node(),
                            state,
                            use.mode(),
                            use.liveness(),
                            List.copyOf(reserved.get(use.node())),
                            use.instances(),
                            use.used(),
                            use.limit(),
                            node.effective().labels(),
                            use.attributes(),
                            use.devices());
                })
                .toList();
    }

    /** In their own order. */
    public static List<DeviceRow> devices(NodeRow node, Definitions pool) {
        return Streams.zip(
                        node.devices().stream(),
                        requireNonNull(pool.nodes().get(node.name())).effective().eachDevice().stream(),
                        (use, spec) -> new DeviceRow(node.name(), node.state(), use.state(), use, spec.labels()))
                .toList();
    }

    /** By their workloads' names, in the order of their numbers. */
    public static ListMultimap<String, InstanceRow> instances(Engine engine, Definitions pool) {
        ListMultimap<String, InstanceRow> rows = ArrayListMultimap.create();
        Streams.stream(Iterables.filter(engine.entities(), InstanceState.class))
                .sorted(Comparator.comparingInt(it -> it.id().number()))
                .forEach(it -> {
                    Phase phase = Phase.of(
                            it,
                            node -> Phase.Host.of(requireNonNull(pool.nodes().get(node))));
                    String node = Phase.nodeOf(it);
                    if (phase != null) {
                        rows.put(
                                it.id().workload(),
                                new InstanceRow(
                                        it.id().workload(),
                                        it.id().number(),
                                        phase,
                                        node,
                                        node == null ? List.of() : InstanceSummary.devicesOf(it)));
                    }
                });
        return rows;
    }

    public static PoolRow pool(FoldedPool pool) {
        StatusReport status = StatusReport.of(pool);
        return new PoolRow(
                pool.name(),
                status.paused(),
                status.nodes().size(),
                status.workloads().size(),
                status.states());
    }
}
