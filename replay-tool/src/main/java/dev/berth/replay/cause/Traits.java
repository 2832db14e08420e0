package dev.berth.replay.cause;

import dev.berth.core.entity.Allocation;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * As much of a workload's definition as its causes depend on.
 *
 * @param needs the workloads that must run, or have finished, before it can
 * @param heedsRoles whether one of its rules names a role
 * @param promotionNeeds the workloads that its {@code promote} names
 * @param topGroup the first part of its group's name, in lower case
 */
record Traits(
        String name,
        boolean job,
        boolean gang,
        boolean allNodes,
        List<String> needs,
        List<String> counters,
        @Nullable String topGroup,
        int maxFailures,
        long revision,
        Amounts demand,
        boolean heedsRoles,
        List<String> promotionNeeds) {
    static Traits of(WorkloadSpec spec) {
        List<String> needs = new ArrayList<>();
        spec.after().forEach(entry -> needs.addAll(entry.workloads()));
        for (Affinity with : spec.with()) {
            if (with.isHard() && with.workload() != null) {
                needs.add(with.workload());
            }
        }
        String group = spec.group();
        return new Traits(
                spec.name(),
                spec.kind() == WorkloadKind.JOB,
                spec.runsAsGang(),
                spec.instances() instanceof InstanceCount.All,
                List.copyOf(needs),
                List.copyOf(spec.counters().dimensions()),
                group == null
                        ? null
                        : group.substring(0, (group + ".").indexOf('.')).toLowerCase(Locale.ROOT),
                spec.recovery().maxFailures(),
                Allocation.of(spec).revision(),
                spec.demand(),
                Stream.concat(spec.with().stream(), spec.apart().stream()).anyMatch(rule -> rule.role() != null)
                        || spec.after().stream().anyMatch(entry -> entry.role() != null),
                Stream.ofNullable(spec.promote()).flatMap(Promotion::targets).toList());
    }
}
