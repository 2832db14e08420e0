package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.eachValue;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.berth.core.model.Patch;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.RunPatch;
import dev.berth.core.model.Setting;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadPatch;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Changes to some fields of a workload. */
final class PatchWire {
    private PatchWire() {}

    static dev.berth.schemas.avro.WorkloadPatch toAvro(WorkloadPatch patch) {
        RunPatch run = patch.run();
        return new dev.berth.schemas.avro.WorkloadPatch(
                WorkloadWire.toAvro(new WorkloadChange(patch.values(), patch.stopped(), List.of())),
                each(List.copyOf(patch.keys()), key -> symbol(key, dev.berth.schemas.avro.WorkloadKey.class)),
                WireFields.withNulls(patch.demand()),
                WireFields.withNulls(patch.labels()),
                WireFields.withNulls(patch.counters()),
                WireFields.withNulls(patch.perNode()),
                new dev.berth.schemas.avro.RunPatch(
                        run.command(),
                        WireFields.withNulls(run.env()),
                        run.cwd() == null ? null : requireNonNullElse(run.cwd().value(), ""),
                        run.ocf(),
                        WireFields.withNulls(run.params()),
                        WireFields.withNulls(convert(run.timeouts(), Duration::toMillis)),
                        WireFields.withNulls(convert(run.intervals(), Duration::toMillis)),
                        run.systemd()));
    }

    static WorkloadPatch patch(dev.berth.schemas.avro.WorkloadPatch avro) {
        WorkloadChange values = WorkloadWire.change(avro.getValues());
        if (!values.runningOn().isEmpty() || !values.promotedOn().isEmpty()) {
            throw new RefusedException("runningOn is for a new workload, and not for a patch");
        }
        Set<WorkloadKey> keys = Set.copyOf(each(avro.getFields(), key -> symbol(key, WorkloadKey.class)));
        WorkloadPatch patch = new WorkloadPatch(
                values.spec(),
                keys,
                values.stopped(),
                WireFields.patch(avro.getDemand()),
                WireFields.patch(avro.getLabels()),
                WireFields.patch(avro.getCounters()),
                WireFields.patch(avro.getPerNode()),
                avro.getRun() == null ? RunPatch.NONE : run(avro.getRun()));
        if (!patch.values().equals(values.spec())) {
            throw new RefusedException("values has a field that fields does not list, so it would have no effect");
        }
        return patch;
    }

    private static RunPatch run(dev.berth.schemas.avro.RunPatch avro) {
        return new RunPatch(
                avro.getCommand(),
                WireFields.patch(avro.getEnv()),
                ifPresent(avro.getCwd(), cwd -> new Setting<>(Strings.emptyToNull(cwd))),
                avro.getOcf(),
                WireFields.patch(avro.getParams()),
                convert(WireFields.patch(avro.getTimeoutsMs()), Duration::ofMillis),
                convert(WireFields.patch(avro.getIntervalsMs()), Duration::ofMillis),
                avro.getSystemd());
    }

    private static <A, B> Patch<B> convert(Patch<A> patch, Function<A, B> mapper) {
        return new Patch<>(eachValue(patch.set(), mapper), patch.deleted());
    }
}
