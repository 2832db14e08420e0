package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import org.jspecify.annotations.Nullable;

/** The one check of a value that needs the compiler. {@link Field} has the others. */
final class ExpressionChecks {
    private ExpressionChecks() {}

    static void check(Field part, String key, @Nullable String source, Usage usage, Expressions expressions) {
        if (source != null) {
            part.text(key, source, Limits.EXPRESSION_LENGTH);
            String error = expressions.compile(source, usage).compileError();
            if (error != null) {
                throw part.refusal(key + " (" + source + ") does not compile: " + error);
            }
        }
    }
}
