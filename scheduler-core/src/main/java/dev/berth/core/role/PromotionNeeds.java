package dev.berth.core.role;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Role;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code with} and {@code after} inside {@code promote}, which hold of a primary and not of a replica. */
public final class PromotionNeeds {
    /** Whether a target's instance counts, for a rule with this role. */
    public interface Counts {
        boolean test(Instance instance, @Nullable Role role);
    }

    private PromotionNeeds() {}

    /** The workloads that the rules name which do not hold for a placed instance. */
    public static List<String> unmet(Pool pool, Instance instance, Counts counts) {
        Promotion promote = requireNonNull(instance.workload().spec().promote());
        List<String> unmet = new ArrayList<>(0);
        for (Affinity rule : promote.with()) {
            String name = requireNonNull(rule.workload());
            if (placed(pool, name)
                    .noneMatch(other -> counts.test(other, rule.role())
                            && pool.nodes().share(rule.by(), other.node(), instance.node()))) {
                unmet.add(name);
            }
        }
        for (Dependency entry : promote.after()) {
            boolean binds = !(entry.startOnly() && instance.role().step().isToldPromoted());
            if (binds
                    && entry.workloads().stream()
                                    .distinct()
                                    .flatMap(name -> placed(pool, name))
                                    .filter(other -> counts.test(other, entry.role()))
                                    .count()
                            < entry.count()) {
                unmet.addAll(entry.workloads());
            }
        }
        return unmet;
    }

    /** Refuses a promotion that needs what itself turns on that role: none could come first, or each would chase the other. */
    public static void checkCycles(Pool pool) {
        for (String name : new TreeSet<>(pool.counts().promotedOnlyWith().values())) {
            Workload workload = requireNonNull(pool.workload(name));
            for (Workload needed : Traverser.<Workload>forGraph(it -> namedBy(pool, it, it == workload))
                    .breadthFirst(workload)) {
                if (Iterables.any(needed.links(), link -> link.isOfRole() && link.targets(workload))
                        || promotionTargets(needed).anyMatch(name::equals)) {
                    throw new RefusedException("workload " + name + ": promote needs " + needed.name()
                            + ", which has a rule on the role of " + name + ", so none could come first");
                }
            }
        }
    }

    private static List<Workload> namedBy(Pool pool, Workload workload, boolean onlyInPromote) {
        return Stream.concat(
                        promotionTargets(workload).flatMap(name -> Stream.ofNullable(pool.workload(name))),
                        onlyInPromote
                                ? Stream.empty()
                                : workload.links().stream().flatMap(link -> Streams.stream(link.targets())))
                .toList();
    }

    private static Stream<String> promotionTargets(Workload workload) {
        return Stream.ofNullable(workload.spec().promote()).flatMap(Promotion::targets);
    }

    private static Stream<Instance> placed(Pool pool, String name) {
        return Stream.ofNullable(pool.workload(name)).flatMap(target -> Streams.stream(target.placed()));
    }
}
