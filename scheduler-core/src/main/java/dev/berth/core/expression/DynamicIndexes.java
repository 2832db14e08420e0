package dev.berth.core.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExprConverter;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import java.util.List;

/** The checker would take {@code node.capacity['gpu'] > 1} to compare integers, which fails on every node. */
final class DynamicIndexes {
    private DynamicIndexes() {}

    /** Wraps each index in {@code dyn}, so that the value decides which overload applies. */
    static CelAbstractSyntaxTree in(CelAbstractSyntaxTree parsed) {
        CelMutableExpr root = CelMutableExprConverter.fromCelExpr(parsed.getExpr());
        List<CelMutableExpr> all = CelNavigableMutableExpr.fromExpr(root)
                .allNodes()
                .map(CelNavigableMutableExpr::expr)
                .toList();
        long lastId = CelNavigableMutableExpr.fromExpr(root).maxId();
        for (CelMutableExpr expr : all) {
            if (expr.getKind() == Kind.CALL && expr.call().function().equals("_[_]")) {
                expr.setCall(CelMutableCall.create("dyn", CelMutableExpr.ofCall(++lastId, expr.call())));
            }
        }
        return CelAbstractSyntaxTree.newParsedAst(CelMutableExprConverter.fromMutableExpr(root), parsed.getSource());
    }
}
