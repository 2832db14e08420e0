package dev.berth.client.steps;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.core.model.Patch;
import dev.berth.core.model.RunPatch;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadPatch;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The entries of {@code patch} that do what one patch does. A map merges there, so setting it whole takes a null first. */
final class PatchTree {
    private PatchTree() {}

    static List<Mapping> of(WorkloadPatch patch) {
        Mapping resets = named(patch);
        Mapping values = named(patch).put("stopped", patch.stopped());
        ObjectNode given = WorkloadTree.of(WorkloadChange.of(patch.values())).build();
        for (WorkloadKey key : patch.keys()) {
            String word = key == WorkloadKey.INSTANCES && given.has("perNode") ? "perNode" : Words.key(key);
            if (PatchReader.MERGED.contains(word) && given.has(word)) {
                resets.always(word, null);
            }
            values.always(word, given.get(word));
        }
        Mapping merges = named(patch)
                .put("demand", Mapping.of(patch.demand(), Mapping::amount))
                .put("labels", Mapping.of(patch.labels(), text -> text))
                .put("counters", Mapping.of(patch.counters(), Mapping::amount))
                .put("perNode", Mapping.of(patch.perNode(), count -> count))
                .put("run", run(patch.run()));
        List<Mapping> entries = Stream.of(resets, values, merges)
                .filter(entry -> entry.build().size() > 1)
                .toList();
        return entries.isEmpty() ? List.of(values) : entries;
    }

    private static Mapping named(WorkloadPatch patch) {
        return new Mapping().put("name", patch.name());
    }

    private static Mapping run(RunPatch run) {

        Mapping tree = new Mapping()
                .put("ocf", run.ocf())
                .put("params", Mapping.of(run.params(), text -> text))
                .put("timeouts", times(run.timeouts()))
                .put("intervals", times(run.intervals()))
                .put("systemd", run.systemd())
                .put("env", Mapping.of(run.env(), text -> text));
        if (run.command() != null) {
            tree.always("command", run.command());
        }
        return run.cwd() == null ? tree : tree.always("cwd", run.cwd().value());
    }

    private static Mapping times(Patch<Duration> patch) {
        Mapping times = new Mapping();
        patch.deleted().forEach(action -> times.always(action, null));
        patch.set().forEach(times::put);
        return times;
    }
}
