package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Excerpts;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The one check of a value that needs the compiler. {@link Field} has the others. */
public final class ExpressionChecks {
    private ExpressionChecks() {}

    /**
     * Does ahead the compiling that checking the request will ask for, which may take seconds. False if the time was up
     * first, and another call is to go on.
     */
    public static boolean compileAhead(Request request, Expressions expressions, BooleanSupplier timeIsUp) {
        List<@Nullable String> sources = new ArrayList<>();
        for (NodeChange node : request.nodes()) {
            sources.add(node.accepts() == null ? null : node.accepts().value());
        }
        for (WorkloadChange change : request.workloads()) {
            addSources(change.spec(), sources);
        }
        request.patches().forEach(patch -> addSources(patch.values(), sources));
        for (String source : sources) {
            if (source != null && !expressions.isKnownToCompile(source, Usage.CONDITION)) {
                // The request is refused here at the latest.
                if (source.length() > 2 * Limits.EXPRESSION_LENGTH
                        || expressions.compileError(source, Usage.CONDITION) != null) {
                    return true;
                }
                if (timeIsUp.getAsBoolean()) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void addSources(WorkloadSpec spec, List<@Nullable String> sources) {
        sources.add(spec.require());
        spec.prefer().forEach(entry -> sources.add(entry.where()));
    }

    static void check(Field part, String key, @Nullable String source, Usage usage, Expressions expressions) {
        if (source != null) {
            part.text(key, source, Limits.EXPRESSION_LENGTH);
            String error = expressions.compileError(source, usage);
            if (error != null) {
                throw part.refusal(key + " (" + Excerpts.value(source) + ") does not compile: " + error
                        + (usage == Usage.DEVICE_CONDITION
                                ? ". It may read device.id, device.labels and device.capacity"
                                : ""));
            }
        }
    }
}
