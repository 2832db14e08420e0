package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Allowance;
import dev.berth.core.model.Figures;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.report.GroupUse;
import dev.berth.replay.why.Proposals.Proposal;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a change to some dimensions of a group's quota or limit as an assignment that keeps the others. */
record GroupSettings(Policy policy, GroupUse group) {
    Proposal quota(Map<String, Long> changed) {
        Allowance old = spec().quota();
        Map<String, Long> kept = new TreeMap<>();
        if (old != null) {
            kept.putAll(old.amounts(policy.plainDimension()).thousandths());
        } else {
            // What a share gave it.
            group.dimensions().stream()
                    .filter(GroupUse.InDimension::promised)
                    .forEach(in -> kept.put(in.dimension(), (long) (in.subtreeQuota() * 1000)));
        }
        return set("quota", kept, changed);
    }

    Proposal limit(Map<String, Long> changed) {
        return set(
                "limit",
                requireNonNull(spec().limit()).amounts(policy.plainDimension()).thousandths(),
                changed);
    }

    private GroupSpec spec() {
        return policy.groups().stream()
                .filter(spec -> spec.name().equals(group.name()))
                .findFirst()
                .orElseThrow();
    }

    private Proposal set(String field, Map<String, Long> kept, Map<String, Long> changed) {
        Map<String, Long> amounts = new TreeMap<>(kept);
        amounts.putAll(changed);
        String value = amounts.keySet().equals(Set.of(policy.plainDimension()))
                ? Figures.amount(requireNonNull(amounts.get(policy.plainDimension())))
                : amounts.entrySet().stream()
                        .map(it -> key(it.getKey()) + ": " + Figures.amount(it.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
        return new Proposal("groups." + group.name() + "." + field + "=" + value, null);
    }

    private static String key(String dimension) {
        return dimension.matches("\\w[\\w./-]*") ? dimension : "'" + dimension.replace("'", "''") + "'";
    }
}
