package dev.berth.ingest.htcondor;

import dev.berth.ingest.htcondor.AdValue.Bool;
import dev.berth.ingest.htcondor.AdValue.Items;
import dev.berth.ingest.htcondor.AdValue.Missing;
import dev.berth.ingest.htcondor.AdValue.Numeric;
import dev.berth.ingest.htcondor.AdValue.Real;
import dev.berth.ingest.htcondor.AdValue.Text;
import dev.berth.ingest.htcondor.AdValue.Whole;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The binary operators of ClassAds. One of a higher precedence binds more tightly. */
enum Operator {
    OR(1, "||"),
    AND(2, "&&"),
    BIT_OR(3, "|"),
    BIT_XOR(4, "^"),
    BIT_AND(5, "&"),
    EQUAL(6, "=="),
    UNEQUAL(6, "!="),
    IS(6, "is", "=?="),
    ISNT(6, "isnt", "=!="),
    LESS(7, "<"),
    AT_MOST(7, "<="),
    MORE(7, ">"),
    AT_LEAST(7, ">="),
    SHIFT_LEFT(8, "<<"),
    SHIFT_RIGHT(8, ">>"),
    SHIFT_UNSIGNED(8, ">>>"),
    PLUS(9, "+"),
    MINUS(9, "-"),
    TIMES(10, "*"),
    DIVIDE(10, "/"),
    REMAINDER(10, "%");

    private static final Map<String, Operator> BY_SYMBOL = new HashMap<>();

    static {
        for (Operator operator : values()) {
            BY_SYMBOL.put(operator.symbol, operator);
            BY_SYMBOL.put(operator.synonym, operator);
        }
    }

    final int precedence;
    private final String symbol;
    private final String synonym;

    Operator(int precedence, String symbol) {
        this(precedence, symbol, symbol);
    }

    Operator(int precedence, String symbol, String synonym) {
        this.precedence = precedence;
        this.symbol = symbol;
        this.synonym = synonym;
    }

    static @Nullable Operator of(String symbol) {
        return BY_SYMBOL.get(symbol);
    }

    AdValue apply(AdValue left, AdValue right) {
        return switch (this) {
            case OR, AND -> logic(left.truth(), right.truth());
            case IS, ISNT -> identity(left, right);
            default -> AdValue.missing(List.of(left, right)).orElseGet(() -> strict(left, right));
        };
    }

    /** One side can settle it though the other is undefined. */
    private AdValue logic(AdValue left, AdValue right) {
        AdValue settled = new Bool(this == OR);
        if (left.equals(settled) || left.equals(Missing.ERROR)) {
            return left;
        }
        return right.equals(settled)
                ? right
                : AdValue.missing(List.of(left, right)).orElse(right);
    }

    private AdValue identity(AdValue left, AdValue right) {
        if (left.equals(Missing.UNKNOWN) || right.equals(Missing.UNKNOWN)) {
            return Missing.UNKNOWN;
        }
        return left instanceof Items && right instanceof Items
                ? Missing.ERROR
                : new Bool(left.equals(right) == (this == IS));
    }

    private AdValue strict(AdValue left, AdValue right) {
        return switch (this) {
            case EQUAL -> compare(left, right, order -> order == 0);
            case UNEQUAL -> compare(left, right, order -> order != 0);
            case LESS -> compare(left, right, order -> order < 0);
            case AT_MOST -> compare(left, right, order -> order <= 0);
            case MORE -> compare(left, right, order -> order > 0);
            case AT_LEAST -> compare(left, right, order -> order >= 0);
            default -> left instanceof Numeric a && right instanceof Numeric b ? arithmetic(a, b) : Missing.ERROR;
        };
    }

    private static AdValue compare(AdValue left, AdValue right, IntPredicate holds) {
        if (left instanceof Text a && right instanceof Text b) {
            return new Bool(holds.test(a.value().compareToIgnoreCase(b.value())));
        }
        return left instanceof Numeric a && right instanceof Numeric b
                ? new Bool(holds.test((int) Math.signum(a.real() - b.real())))
                : Missing.ERROR;
    }

    private AdValue arithmetic(Numeric left, Numeric right) {
        if ((this == DIVIDE || this == REMAINDER) && right.real() == 0) {
            return Missing.ERROR;
        }
        if (left instanceof Real || right instanceof Real) {
            return switch (this) {
                case PLUS -> new Real(left.real() + right.real());
                case MINUS -> new Real(left.real() - right.real());
                case TIMES -> new Real(left.real() * right.real());
                case DIVIDE -> new Real(left.real() / right.real());
                default -> Missing.ERROR;
            };
        }
        long a = (long) left.real();
        long b = (long) right.real();
        return switch (this) {
            case PLUS -> new Whole(a + b);
            case MINUS -> new Whole(a - b);
            case TIMES -> new Whole(a * b);
            case DIVIDE -> new Whole(a / b);
            case REMAINDER -> new Whole(a % b);
            case BIT_OR -> new Whole(a | b);
            case BIT_XOR -> new Whole(a ^ b);
            case BIT_AND -> new Whole(a & b);
            case SHIFT_LEFT -> new Whole(a << b);
            case SHIFT_RIGHT -> new Whole(a >> b);
            case SHIFT_UNSIGNED -> new Whole(a >>> b);
            default -> throw new IllegalStateException(this + " is not arithmetic");
        };
    }
}
