package dev.berth.ingest.htcondor;

import com.google.common.base.Splitter;
import dev.berth.ingest.htcondor.AdValue.Bool;
import dev.berth.ingest.htcondor.AdValue.Items;
import dev.berth.ingest.htcondor.AdValue.Missing;
import dev.berth.ingest.htcondor.AdValue.Numeric;
import dev.berth.ingest.htcondor.AdValue.Real;
import dev.berth.ingest.htcondor.AdValue.Text;
import dev.berth.ingest.htcondor.AdValue.Whole;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ClassAd functions that requests are made of. Each treats undefined as HTCondor 25.7 does, which is not alike for all. */
final class Functions {
    private static final Pattern LEADING_NUMBER = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
    private static final AdValue TRUE = new Bool(true);

    private Functions() {}

    /** The name is in lower case. */
    static AdValue call(String name, List<AdValue> arguments) {
        if (name.equals("ifthenelse") && arguments.size() == 3) {
            return arguments.get(0).choose(arguments.get(1), arguments.get(2));
        }
        if (arguments.contains(Missing.UNKNOWN)) {
            return Missing.UNKNOWN;
        }
        return switch (arguments.size()) {
            case 1 -> ofOne(name, arguments.get(0));
            case 2 -> ofTwo(name, arguments.get(0), arguments.get(1));
            default -> Missing.UNKNOWN;
        };
    }

    private static AdValue ofOne(String name, AdValue value) {
        return switch (name) {
            case "isundefined" -> new Bool(value.equals(Missing.UNDEFINED));
            case "iserror" -> new Bool(value.equals(Missing.ERROR));
            case "isinteger" -> new Bool(value instanceof Whole);
            case "isreal" -> new Bool(value instanceof Real);
            case "isboolean" -> new Bool(value instanceof Bool);
            case "isstring" -> new Bool(value instanceof Text);
            case "islist" -> new Bool(value instanceof Items);
            case "bool" -> value instanceof Text ? Missing.UNKNOWN : value.truth();
            case "real" -> real(value);
            case "int" -> value instanceof Missing ? value : whole(value, DoubleUnaryOperator.identity());
            case "floor" -> whole(value, Math::floor);
            case "ceil", "ceiling" -> whole(value, Math::ceil);
            case "round" -> whole(value, Math::rint);
            case "max" -> ofNumbers(value, numbers -> extreme(numbers, Operator.MORE));
            case "min" -> ofNumbers(value, numbers -> extreme(numbers, Operator.LESS));
            case "sum" -> ofNumbers(value, Functions::sum);
            case "avg" ->
                ofNumbers(value, numbers -> Operator.DIVIDE.apply(sum(numbers), new Real(Math.max(1, numbers.size()))));
            case "size" -> size(value);
            case "tolower" -> ofText(value, text -> text.toLowerCase(Locale.ROOT));
            case "toupper" -> ofText(value, text -> text.toUpperCase(Locale.ROOT));
            default -> Missing.UNKNOWN;
        };
    }

    private static AdValue ofTwo(String name, AdValue first, AdValue second) {
        return switch (name) {
            case "pow" -> first instanceof Numeric a && second instanceof Numeric b ? pow(a, b) : Missing.ERROR;
            case "quantize" -> first instanceof Numeric number ? quantize(number, second) : Missing.ERROR;
            case "member" -> AdValue.missing(List.of(first, second)).orElseGet(() -> member(first, second));
            case "stringlistmember" -> amongWords(first, second, String::equals);
            case "stringlistimember" -> amongWords(first, second, String::equalsIgnoreCase);
            default -> Missing.UNKNOWN;
        };
    }

    private static AdValue real(AdValue value) {
        if (value instanceof Text text) {
            Matcher number = LEADING_NUMBER.matcher(text.value());
            return number.lookingAt() ? new Real(Double.parseDouble(number.group())) : Missing.ERROR;
        }
        if (value instanceof Numeric number) {
            return new Real(number.real());
        }
        return value instanceof Missing ? value : Missing.ERROR;
    }

    private static AdValue whole(AdValue value, DoubleUnaryOperator rounding) {
        return real(value) instanceof Real number
                ? new Whole((long) rounding.applyAsDouble(number.real()))
                : Missing.ERROR;
    }

    /** What is undefined in the list is skipped. */
    private static AdValue ofNumbers(AdValue list, Function<List<AdValue>, AdValue> function) {
        if (!(list instanceof Items items)) {
            return list instanceof Missing ? list : Missing.ERROR;
        }
        List<AdValue> defined = items.values().stream()
                .filter(item -> !item.equals(Missing.UNDEFINED))
                .toList();
        return defined.stream().allMatch(Numeric.class::isInstance)
                ? function.apply(defined)
                : AdValue.missing(defined).orElse(Missing.ERROR);
    }

    private static AdValue sum(List<AdValue> numbers) {
        return numbers.stream().reduce(new Whole(0), Operator.PLUS::apply);
    }

    /** One real in the list makes the result real. */
    private static AdValue extreme(List<AdValue> numbers, Operator beats) {
        AdValue zero = numbers.stream().anyMatch(Real.class::isInstance) ? new Real(0) : new Whole(0);
        return numbers.stream()
                .reduce((best, next) -> beats.apply(next, best).choose(next, best))
                .map(best -> Operator.PLUS.apply(best, zero))
                .orElse(Missing.UNDEFINED);
    }

    private static AdValue pow(Numeric base, Numeric exponent) {
        double power = Math.pow(base.real(), exponent.real());
        return base instanceof Whole && exponent instanceof Whole && exponent.real() >= 0
                ? new Whole((long) power)
                : new Real(power);
    }

    /** The first of a list's steps that is large enough, or else a multiple of the last. */
    private static AdValue quantize(Numeric number, AdValue steps) {
        if (steps instanceof Items list) {
            AdValue last = new Whole(0);
            for (AdValue step : list.values()) {
                if (!(step instanceof Numeric size)) {
                    return step.equals(Missing.UNKNOWN) ? step : Missing.ERROR;
                }
                if (size.real() >= number.real()) {
                    return step;
                }
                last = step;
            }
            return quantize(number, last);
        }
        if (!(steps instanceof Numeric step) || step.real() < 0) {
            return Missing.ERROR;
        }
        if (step.real() == 0) {
            return number;
        }
        double multiple = Math.ceil(number.real() / step.real()) * step.real();
        return number instanceof Real || step instanceof Real ? new Real(multiple) : new Whole((long) multiple);
    }

    private static AdValue size(AdValue value) {
        if (value instanceof Items list) {
            return new Whole(list.values().size());
        }
        if (value instanceof Text text) {
            return new Whole(text.value().length());
        }
        return value instanceof Missing ? value : Missing.UNKNOWN;
    }

    private static AdValue ofText(AdValue value, UnaryOperator<String> change) {
        if (value instanceof Text text) {
            return new Text(change.apply(text.value()));
        }
        return value instanceof Missing ? value : Missing.UNKNOWN;
    }

    private static AdValue member(AdValue wanted, AdValue list) {
        if (!(list instanceof Items items)) {
            return Missing.ERROR;
        }
        boolean found = items.values().stream()
                .anyMatch(item -> Operator.EQUAL.apply(wanted, item).equals(TRUE));
        return !found && items.values().contains(Missing.UNKNOWN) ? Missing.UNKNOWN : new Bool(found);
    }

    private static AdValue amongWords(AdValue wanted, AdValue list, BiPredicate<String, String> same) {
        if (!(list instanceof Text words)) {
            return Missing.UNKNOWN;
        }
        if (!(wanted instanceof Text word)) {
            return wanted.equals(Missing.UNDEFINED) ? new Bool(false) : Missing.ERROR;
        }
        return new Bool(Splitter.onPattern("[ ,]")
                .omitEmptyStrings()
                .splitToStream(words.value())
                .anyMatch(each -> same.test(each, word.value())));
    }
}
