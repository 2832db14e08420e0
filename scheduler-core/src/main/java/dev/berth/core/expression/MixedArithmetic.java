package dev.berth.core.expression;

import com.google.errorprone.annotations.Immutable;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;

/** Amounts are doubles, and plain CEL would fail on {@code node.capacity.cpu * 2} for want of a decimal point. */
final class MixedArithmetic {
    @Immutable
    private interface Operation {
        double apply(double left, double right);
    }

    private MixedArithmetic() {}

    static void addTo(CelBuilder builder) {
        mixed(builder, "_+_", (a, b) -> a + b);
        mixed(builder, "_-_", (a, b) -> a - b);
        mixed(builder, "_*_", (a, b) -> a * b);
        mixed(builder, "_/_", (a, b) -> a / b);
        mixed(builder, "_%_", (a, b) -> a % b);
        overload(builder, "_%_", Double.class, Double.class, (a, b) -> a % b);
    }

    private static void mixed(CelBuilder builder, String operator, Operation operation) {
        overload(builder, operator, Double.class, Long.class, operation);
        overload(builder, operator, Long.class, Double.class, operation);
    }

    private static <A extends Number, B extends Number> void overload(
            CelBuilder builder, String operator, Class<A> left, Class<B> right, Operation operation) {
        String id = left.getSimpleName() + operator + right.getSimpleName();
        builder.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                operator, CelOverloadDecl.newGlobalOverload(id, SimpleType.DOUBLE, typeOf(left), typeOf(right))));
        builder.addFunctionBindings(
                CelFunctionBinding.from(id, left, right, (a, b) -> operation.apply(a.doubleValue(), b.doubleValue())));
    }

    private static CelType typeOf(Class<? extends Number> type) {
        return type == Long.class ? SimpleType.INT : SimpleType.DOUBLE;
    }
}
