package dev.berth.client.steps;

import dev.berth.core.model.RunPatch;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadPatch;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Reads an entry of {@code patch}: maps and {@code run} merge by key, and null brings back a field's default. */
final class PatchReader {
    private static final List<String> KEYS = WorkloadReader.KEYS.stream()
            .filter(key -> !key.equals("runningOn") && !key.equals("promotedOn"))
            .toList();
    static final List<String> MERGED = List.of("demand", "labels", "counters", "perNode", "run");

    private PatchReader() {}

    static WorkloadPatch read(YamlValue value) {
        YamlFields entry = value.fields(KEYS);
        entry.forbidBoth("instances", "perNode");
        Set<WorkloadKey> keys = EnumSet.allOf(WorkloadKey.class);
        keys.removeIf(key -> !isSetWhole(entry, Words.key(key)));
        if (isSetWhole(entry, "perNode")) {
            keys.add(WorkloadKey.INSTANCES);
        }
        WorkloadChange values = WorkloadReader.read(entry.without(MERGED));
        return new WorkloadPatch(
                values.spec(),
                keys,
                values.stopped(),
                entry.patch("demand", YamlValue::thousandths),
                entry.patch("labels", YamlValue::text),
                entry.patch("counters", YamlValue::thousandths),
                entry.patch("perNode", YamlValue::integer),
                entry.or("run", PatchReader::run, RunPatch.NONE));
    }

    private static boolean isSetWhole(YamlFields entry, String key) {
        return entry.written(key) != null && !(MERGED.contains(key) && entry.has(key));
    }

    private static RunPatch run(YamlValue value) {
        YamlFields run = value.fields(WorkloadReader.RUN_KEYS);
        return new RunPatch(
                run.written("command") == null ? null : run.required("command").texts(),
                YamlValue.patch(run.written("env"), YamlValue::text),
                YamlValue.setting(run.written("cwd"), YamlValue::text),
                run.written("ocf") == null ? null : run.required("ocf").text(),
                YamlValue.patch(run.written("params"), YamlValue::text),
                YamlValue.patch(run.written("timeouts"), YamlValue::duration),
                YamlValue.patch(run.written("intervals"), YamlValue::duration),
                run.written("systemd") == null ? null : run.required("systemd").text());
    }
}
