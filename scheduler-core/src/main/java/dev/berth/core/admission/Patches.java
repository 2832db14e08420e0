package dev.berth.core.admission;

import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.state.Pool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Works out the definitions that a request's patches lead to, so that they are checked like any other. */
final class Patches {
    private Patches() {}

    /** By workload, each in the order given. */
    static Map<String, List<WorkloadPatch>> of(Request request) {
        return request.patches().isEmpty()
                ? Map.of()
                : request.patches().stream()
                        .collect(Collectors.groupingBy(WorkloadPatch::name, LinkedHashMap::new, Collectors.toList()));
    }

    static WorkloadChange apply(List<WorkloadPatch> patches, WorkloadChange old) {
        WorkloadChange change = old;
        for (WorkloadPatch patch : patches) {
            change = patch.applyTo(change);
        }
        return change;
    }

    /**
     * The request with whole entries in place of its patches. For the pool as it is before the request.
     *
     * @throws RefusedException if one cannot be applied
     */
    static Request resolve(Pool pool, Request request) {
        if (request.patches().isEmpty()) {
            return request;
        }
        Map<String, WorkloadChange> entries = new LinkedHashMap<>();
        request.workloads().forEach(change -> entries.put(change.spec().name(), change));
        of(request).forEach((name, patches) -> {
            Field.STEP.name("patch", name);
            // Each one copies the definition.
            Field.STEP.atMost("patches of " + name, patches.size(), Limits.PATCHES_OF_A_WORKLOAD);
            WorkloadChange sent = entries.get(name);
            entries.put(
                    name,
                    apply(
                            patches,
                            sent != null
                                    ? sent
                                    : WorkloadChange.of(WorkloadEdits.known(pool, "patch", name)
                                            .spec())));
        });
        return request.toBuilder()
                .workloads(List.copyOf(entries.values()))
                .patches(List.of())
                .build();
    }
}
