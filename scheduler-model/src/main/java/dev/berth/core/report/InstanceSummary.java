package dev.berth.core.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.RoleState;
import dev.berth.core.model.WorkloadKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a workload's instances say of it, whether they come from an engine or from the stores. See {@link WorkloadUse}. */
public record InstanceSummary(
        PhaseCounts states,
        List<String> running,
        List<String> promoted,
        List<NotRunning> notRunning,
        int withheld,
        int finished,
        @Nullable LastFailure lastFailure,
        List<OnDevices> devices) {
    /** The devices of an instance's copy, or else of its place. */
    public record OnDevices(int instance, String node, List<String> ids) {}

    /** An instance that has a copy or a place on the node. */
    public record NotRunning(int instance, String node, Phase state) {}

    /**
     * A failure, or a stop that got stuck. The cause and the output are users' text.
     *
     * @param stuck whether the instance is stuck now
     * @param failures of that instance, as is {@code inARow}
     */
    public record LastFailure(
            int instance,
            String node,
            Instant time,
            boolean stuck,
            int failures,
            int inARow,
            @Nullable String cause,
            @Nullable String output) {}

    /** One that is over says less than an older one that still has effects. */
    private static final Comparator<InstanceState> MOST_TELLING = Comparator.comparing(InstanceState::isStuck)
            .thenComparing(instance -> instance.seat().stage().isFailure()
                    || (instance.past().failures().inARow() > 0
                            && instance.seat().stage() != Stage.FINISHED))
            .thenComparingLong(instance -> {
                FailureRecord.Incident last = instance.past().failures().last();
                return last == null ? 0 : last.timeMs();
            });

    /**
     * Walks the instances once.
     *
     * @param instances in the order of their numbers
     * @param waits false if those without a place are not wanted, as on nodes that an {@code all} workload's links rule out
     */
    public static InstanceSummary of(
            WorkloadKind kind, Iterable<InstanceState> instances, boolean waits, Function<String, Phase.Host> hosts) {
        Multiset<Phase> phases = EnumMultiset.create(Phase.class);
        List<String> running = new ArrayList<>();
        List<String> promoted = new ArrayList<>();
        List<NotRunning> notRunning = new ArrayList<>();
        List<OnDevices> devices = new ArrayList<>();
        int withheld = 0;
        int finished = 0;
        InstanceState failed = null;
        for (InstanceState instance : instances) {
            Phase phase = Phase.of(instance, hosts);
            if (phase == null || (phase == Phase.WAITING && !waits)) {
                continue;
            }
            phases.add(phase);
            String node = Phase.nodeOf(instance);
            if (node != null && phase == Phase.RUNNING) {
                running.add(node);
            } else if (node != null) {
                notRunning.add(new NotRunning(instance.id().number(), node, phase));
            }
            if (node != null && !devicesOf(instance).isEmpty()) {
                devices.add(new OnDevices(instance.id().number(), node, devicesOf(instance)));
            }
            if (node != null && instance.role().step() == RoleState.Step.PROMOTED) {
                promoted.add(node);
            }
            Stage stage = instance.seat().stage();
            withheld += stage == Stage.PLACED && instance.copy() == null && phase != Phase.BACKING_OFF ? 1 : 0;
            finished += stage == Stage.FINISHED && kind == WorkloadKind.JOB ? 1 : 0;
            if (instance.past().failures().last() != null
                    && (failed == null || MOST_TELLING.compare(instance, failed) > 0)) {
                failed = instance;
            }
        }
        return new InstanceSummary(
                new PhaseCounts(phases),
                List.copyOf(running),
                List.copyOf(promoted),
                List.copyOf(notRunning),
                withheld,
                finished,
                failed == null ? null : lastFailureOf(failed),
                List.copyOf(devices));
    }

    /** Those on the node that {@link Phase#nodeOf} gives. */
    public static List<String> devicesOf(InstanceState instance) {
        return (instance.copy() != null
                        ? instance.copy().allocation()
                        : instance.stoppingCopy() != null
                                ? instance.stoppingCopy().allocation()
                                : instance.seat().allocation())
                .devices();
    }

    private static LastFailure lastFailureOf(InstanceState instance) {
        FailureRecord failures = instance.past().failures();
        FailureRecord.Incident last = requireNonNull(failures.last());
        return new LastFailure(
                instance.id().number(),
                last.node(),
                Instant.ofEpochMilli(last.timeMs()),
                instance.isStuck(),
                failures.count(),
                failures.inARow(),
                last.diagnosis().cause(),
                last.diagnosis().output());
    }
}
