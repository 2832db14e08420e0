package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Policy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.placement.Weighers;
import java.util.List;
import java.util.Objects;

/** The values of a policy. */
final class PolicyChecks {
    private static final Field POLICY = Field.POLICY;

    private PolicyChecks() {}

    static void check(Policy policy, Expressions expressions) {
        POLICY.stickiness(policy.stickiness());
        POLICY.atMost("dimensions", policy.overcommit().dimensions().size(), Limits.DIMENSIONS);
        POLICY.amounts("overcommit", policy.overcommit().thousandths());
        POLICY.duration("holdAfter", policy.holdAfter(), 0);
        POLICY.duration("ackTimeout", policy.ackTimeout(), 1);
        POLICY.require(
                policy.maxLostShare() >= 0 && policy.maxLostShare() <= 1, "maxLostShare must be between 0 and 1");
        checkWeighers(Objects.requireNonNullElse(policy.weighers(), List.of()), expressions);
        GroupChecks.check(policy, expressions);
    }

    private static void checkWeighers(List<WeigherSpec> weighers, Expressions expressions) {
        POLICY.atMost("weighers", weighers.size(), Limits.WEIGHERS);
        for (WeigherSpec spec : weighers) {
            Field weigher = Field.named("weigher", spec.name());
            weigher.number("multiplier", spec.multiplier());
            if (Weighers.isBuiltIn(spec.name())) {
                weigher.require(spec.expr() == null, "a built-in weigher takes no expr; give yours another name");
            } else {
                weigher.require(
                        spec.expr() != null,
                        "it is not free/DIMENSION, usage/DIMENSION, metric/NAME, instances, fit/loss or fit/order, so it needs an expr");
                ExpressionChecks.check(weigher, "expr", spec.expr(), Usage.NUMBER, expressions);
            }
        }
        POLICY.unique("weigher", weighers.stream().map(WeigherSpec::name));
    }
}
