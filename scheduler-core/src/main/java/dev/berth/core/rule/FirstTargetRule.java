package dev.berth.core.rule;

import com.google.common.collect.Iterables;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Link;
import dev.berth.core.state.LinkGroup;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code with} on labels binds once its first target is placed. If that target needs the rule's owner, it goes beside
 * the owner. Anywhere else it could drive out what it needs, lose its own place for that, and so on for ever.
 */
public record FirstTargetRule(List<Owner> owners) implements NodeRule {
    record Owner(Workload workload, Domains domains, BitSet occupied) {
        boolean isBeside(int slot) {
            return occupied.get(domains.of(slot));
        }
    }

    public record OwnerElsewhere(String owner) implements Rejection {
        @Override
        public String rule() {
            return "with";
        }

        @Override
        public String detail() {
            return "it needs " + owner + ", which must run with it and is not there";
        }
    }

    static final RuleKind KIND = RuleKind.relative((pool, workload) -> mayBind(workload), FirstTargetRule::prepare);

    /** Whether it does bind turns on workloads that are no neighbours of this one. */
    public static boolean mayBind(Workload workload) {
        return Links.hasNeeds(workload)
                && workload.selectedBy().stream().anyMatch(selector -> !selector.isByName() && selector.hasFollowers());
    }

    private static @Nullable NodeRule prepare(Pool pool, Workload workload) {
        List<Owner> owners = new ArrayList<>(0);
        for (LinkGroup group : Links.groupsPointingAt(
                workload,
                rule -> rule.isHard(Link.Kind.WITH)
                        && !rule.isByName()
                        && !rule.isOfRole()
                        && !rule.selector().crowd().severalArePlaced())) {
            Link rule = group.first();
            Domains domains = pool.nodes().domains(rule.rule().by());
            for (Workload owner : group.owners().placed()) {
                if (owner != workload && !rule.selector().crowd().anyPlaced(owner) && needs(workload, owner)) {
                    owners.add(new Owner(owner, domains, group.owners().own(owner, domains)));
                }
            }
        }
        owners.sort(Comparator.comparing(Owner::workload, Workload.STABLE_ORDER));
        return owners.isEmpty() ? null : new FirstTargetRule(owners);
    }

    private static boolean needs(Workload workload, Workload other) {
        return Iterables.any(workload.links(), link -> link.isNeed() && link.targets(other))
                || Links.allNeededBy(List.of(workload)).contains(other);
    }

    @Override
    public boolean allows(int slot) {
        return Iterables.all(owners, owner -> owner.isBeside(slot));
    }

    @Override
    public Rejection reject(int slot) {
        return new OwnerElsewhere(owners.stream()
                .filter(owner -> !owner.isBeside(slot))
                .findFirst()
                .orElseThrow()
                .workload
                .name());
    }
}
