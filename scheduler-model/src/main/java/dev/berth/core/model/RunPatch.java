package dev.berth.core.model;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Booleans;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes parts of a {@link Run}. What is null or not patched stays, unless the run becomes one of another kind. */
public record RunPatch(
        @Nullable List<String> command,
        Patch<String> env,
        @Nullable Setting<String> cwd,
        @Nullable String ocf,
        Patch<String> params,
        Patch<Duration> timeouts,
        Patch<Duration> intervals,
        @Nullable String systemd) {

    public static final RunPatch NONE =
            new RunPatch(null, Patch.none(), null, null, Patch.none(), Patch.none(), Patch.none(), null);

    public RunPatch {
        command = command == null ? null : List.copyOf(command);
    }

    @Nullable
    Run applyTo(@Nullable Run old, Field workload) {
        boolean ofCommand = command != null || !env.isEmpty() || cwd != null;
        boolean ofOcf = ocf != null || !params.isEmpty() || !timeouts.isEmpty() || !intervals.isEmpty();
        workload.require(Booleans.countTrue(ofCommand, ofOcf, systemd != null) <= 1, Run.EITHER_KIND);
        if (ofCommand) {
            workload.require(
                    command != null || old instanceof Run.Command, "it has no command, so env and cwd need one too");
            Run.Command base = old instanceof Run.Command had ? had : new Run.Command(List.of());
            return new Run.Command(
                    requireNonNullElse(command, base.argv()),
                    env.applyTo(base.env()),
                    cwd == null ? base.cwd() : cwd.value());
        }
        if (ofOcf) {
            workload.require(
                    ocf != null || old instanceof Run.Ocf,
                    "it has no ocf, so params, timeouts and intervals need one too");
            Run.Ocf base = old instanceof Run.Ocf had ? had : new Run.Ocf("", Map.of());
            return new Run.Ocf(
                    requireNonNullElse(ocf, base.agent()),
                    params.applyTo(base.params()),
                    merged(base.timeouts(), timeouts),
                    merged(base.intervals(), intervals));
        }
        return systemd != null ? new Run.Systemd(systemd) : old;
    }

    private static Map<Run.OcfAction, Duration> merged(Map<Run.OcfAction, Duration> old, Patch<Duration> patch) {
        Map<Run.OcfAction, Duration> merged = new HashMap<>(old);
        patch.deleted().forEach(action -> merged.remove(Run.OcfAction.named(action)));
        patch.set().forEach((action, time) -> merged.put(Run.OcfAction.named(action), time));
        return merged;
    }
}
