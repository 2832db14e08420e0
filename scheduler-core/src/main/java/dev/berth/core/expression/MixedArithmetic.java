package dev.berth.core.expression;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.Immutable;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import java.util.List;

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
        builder.addFunctionBindings(CelFunctionBinding.fromOverloads(
                "_%_", overload(builder, "_%_", Double.class, Double.class, (a, b) -> a % b)));
        for (List<CelType> pair : List.<List<CelType>>of(
                List.of(SimpleType.DOUBLE, SimpleType.INT), List.of(SimpleType.INT, SimpleType.DOUBLE))) {
            declare(builder, "_==_", SimpleType.BOOL, pair);
            declare(builder, "_!=_", SimpleType.BOOL, pair);
            declare(builder, "_?_:_", SimpleType.DYN, List.of(SimpleType.BOOL, pair.get(0), pair.get(1)));
        }
    }

    private static void mixed(CelBuilder builder, String operator, Operation operation) {
        // A field's type is known only when it is read, and the runtime then looks for overloads under the operator's
        // name.
        builder.addFunctionBindings(CelFunctionBinding.fromOverloads(
                operator,
                overload(builder, operator, Double.class, Long.class, operation),
                overload(builder, operator, Long.class, Double.class, operation)));
    }

    private static <A extends Number, B extends Number> CelFunctionBinding overload(
            CelBuilder builder, String operator, Class<A> left, Class<B> right, Operation operation) {
        String id = declare(builder, operator, SimpleType.DOUBLE, List.of(typeOf(left), typeOf(right)));
        return CelFunctionBinding.from(id, left, right, (a, b) -> operation.apply(a.doubleValue(), b.doubleValue()));
    }

    /** Gives the overload's id. */
    @CanIgnoreReturnValue
    private static String declare(CelBuilder builder, String operator, CelType result, List<CelType> arguments) {
        String id = operator + arguments.stream().map(CelType::name).toList();
        builder.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                operator, CelOverloadDecl.newGlobalOverload(id, result, arguments)));
        return id;
    }

    private static CelType typeOf(Class<? extends Number> type) {
        return type == Long.class ? SimpleType.INT : SimpleType.DOUBLE;
    }
}
