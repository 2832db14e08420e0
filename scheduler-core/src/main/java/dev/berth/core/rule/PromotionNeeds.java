package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Role;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;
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

    private static Stream<Instance> placed(Pool pool, String name) {
        return Stream.ofNullable(pool.workload(name)).flatMap(target -> Streams.stream(target.placed()));
    }
}
