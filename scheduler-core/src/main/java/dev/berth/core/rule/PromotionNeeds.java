package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Value;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Role;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a primary needs and a replica does not: a score, and the {@code with} and {@code after} inside {@code promote}. */
public final class PromotionNeeds {
    /** Whether a target's instance counts, for a rule with this role. */
    public interface Counts {
        boolean test(Instance instance, @Nullable Role role);
    }

    private static final Value UNREPORTED = new Value(0, "its host has reported no score");

    private PromotionNeeds() {}

    /** Of a placed instance. */
    public static Value scoreOf(Pool pool, Instance instance) {
        Workload workload = instance.workload();
        String score = requireNonNull(workload.spec().promote()).score();
        if (score != null) {
            return pool.evaluations()
                    .of(score, Usage.NUMBER, workload)
                    .at(instance.node().slot());
        }
        Double reported = instance.node().spec().metrics().get(Promotion.scoreName(workload.name()));
        return reported == null ? UNREPORTED : new Value(reported, null);
    }

    /** Whether a primary lacks what it needs, and its role could not follow that to a replica. */
    public static boolean isStranded(Pool pool, Instance primary) {
        Workload workload = primary.workload();
        return !unmet(pool, primary, Instance::isToBe).isEmpty()
                && (primary.isFixed()
                        || Double.isInfinite(workload.stickiness(pool.policy()))
                        || !Iterables.any(workload.placed(), other -> couldTakeOver(pool, other)));
    }

    private static boolean couldTakeOver(Pool pool, Instance replica) {
        Value score = scoreOf(pool, replica);
        return !replica.isChosen()
                && replica.staysPut()
                && replica.runsThroughout()
                && pool.nodes().isActive(replica.node().slot())
                && score.failure() == null
                && score.number() >= 0
                && unmet(pool, replica, Instance::isToBe).isEmpty();
    }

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
