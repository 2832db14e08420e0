package dev.berth.replay.minimize;

import dev.berth.core.expression.Variable;
import dev.berth.core.model.Words;
import dev.berth.replay.minimize.Pseudonyms.Role;
import dev.cel.checker.CelStandardDeclarations.StandardIdentifier;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelValidationException;
import dev.cel.common.Operator;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableIdent;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelUnparserFactory;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replaces the names in a CEL expression, and drops its comments. */
final class ExpressionRenamer {
    /** With no macros, {@code has} and {@code exists} stay the calls that they were written as. */
    private static final CelParser PARSER =
            CelParserFactory.standardCelParserBuilder().build();

    private final Pseudonyms names;

    ExpressionRenamer(Pseudonyms names) {
        this.names = names;
    }

    String rename(String expression) {
        CelMutableAst tree;
        try {
            tree = CelMutableAst.fromCelAst(PARSER.parse(expression).getAst());
        } catch (CelValidationException e) {
            return names.of(Role.VALUE, expression);
        }
        rename(tree.expr());
        return CelUnparserFactory.newUnparser().unparse(tree.toParsedAst());
    }

    private void rename(CelMutableExpr expr) {
        switch (expr.getKind()) {
            case CONSTANT -> expr.setConstant(renamed(expr.constant()));
            case IDENT -> {
                if (!isOwnVariable(expr) && !isType(expr.ident().name())) {
                    expr.setIdent(CelMutableIdent.create(
                            names.of(Role.VARIABLE, expr.ident().name())));
                }
            }
            case SELECT -> {
                if (!isOwnVariable(expr.select().operand())) {
                    expr.select().setField(names.of(Role.LABEL, expr.select().field()));
                    rename(expr.select().operand());
                }
            }
            case CALL -> renameCall(expr.call());
            default ->
                CelNavigableMutableExpr.fromExpr(expr).children().toList().forEach(child -> rename(child.expr()));
        }
    }

    private void renameCall(CelMutableCall call) {
        List<CelMutableExpr> args = call.args();
        if (call.function().equals(Operator.INDEX.getFunction()) && isOwnVariable(args.get(0)) && isText(args.get(1))) {
            return;
        }
        call.target().ifPresent(target -> rename(target));
        Optional<Predicate<String>> test = textTest(call);
        args.subList(0, args.size() - (test.isPresent() ? 1 : 0)).forEach(arg -> rename(arg));
        // Pseudonyms share no prefix or pattern with the names, so the test becomes a list of those that pass.
        test.ifPresent(passes -> {
            String any = names.ofThose(passes).collect(Collectors.joining("|"));
            call.setFunction("matches");
            args.get(args.size() - 1).setConstant(CelConstant.ofValue("^(" + (any.isEmpty() ? "none" : any) + ")$"));
        });
    }

    private CelConstant renamed(CelConstant constant) {
        return switch (constant.getKind()) {
            case STRING_VALUE -> CelConstant.ofValue(names.of(Role.VALUE, constant.stringValue()));
            case BYTES_VALUE ->
                CelConstant.ofValue(CelByteString.copyFromUtf8(
                        names.of(Role.VALUE, constant.bytesValue().toStringUtf8())));
            default -> constant;
        };
    }

    /** Such as {@code node}, whose fields are Berth's. */
    private static boolean isOwnVariable(CelMutableExpr expr) {
        return expr.getKind() == Kind.IDENT
                && Stream.of(Variable.values())
                        .map(Words::of)
                        .anyMatch(expr.ident().name()::equals);
    }

    private static boolean isType(String name) {
        return Stream.of(StandardIdentifier.values())
                .anyMatch(type -> type.identDecl().name().equals(name));
    }

    private static boolean isText(CelMutableExpr expr) {
        return expr.getKind() == Kind.CONSTANT && expr.constant().getKind() == CelConstant.Kind.STRING_VALUE;
    }

    /** What a call such as {@code name.startsWith('gpu-')} asks of a text. */
    private static Optional<Predicate<String>> textTest(CelMutableCall call) {
        if (call.args().isEmpty() || !isText(call.args().get(call.args().size() - 1))) {
            return Optional.empty();
        }
        String argument = call.args().get(call.args().size() - 1).constant().stringValue();
        return switch (call.function()) {
            case "startsWith" -> Optional.of(name -> name.startsWith(argument));
            case "endsWith" -> Optional.of(name -> name.endsWith(argument));
            case "contains" -> Optional.of(name -> name.contains(argument));
            case "matches" -> Optional.of(regex(argument));
            default -> Optional.empty();
        };
    }

    /** With the library that CEL itself uses. */
    private static Predicate<String> regex(String source) {
        try {
            com.google.re2j.Pattern pattern = com.google.re2j.Pattern.compile(source);
            return name -> pattern.matcher(name).find();
        } catch (com.google.re2j.PatternSyntaxException e) {
            return name -> false;
        }
    }
}
