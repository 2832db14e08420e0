package dev.berth.ingest.htcondor;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import dev.berth.ingest.htcondor.AdValue.Bool;
import dev.berth.ingest.htcondor.AdValue.Items;
import dev.berth.ingest.htcondor.AdValue.Missing;
import dev.berth.ingest.htcondor.AdValue.Nested;
import dev.berth.ingest.htcondor.AdValue.Real;
import dev.berth.ingest.htcondor.AdValue.Text;
import dev.berth.ingest.htcondor.AdValue.Whole;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out an ad's attributes. Expressions have no effects, so each is evaluated as it is parsed, untaken branches too. */
final class Evaluator {
    private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']++'"
            + "|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?|\\w++|=[!?]=|>>>|[=!<>]=|<<|>>|&&|\\|\\||\\?:|\\S");
    private static final Pattern NUMBER = Pattern.compile("\\.?\\d.*");
    private static final Pattern NAME = Pattern.compile("[a-z_]\\w*|'.+'");
    private static final int MAX_DEPTH = 200;

    private final ClassAd ad;
    private final Function<String, AdValue> target;
    private final Map<String, AdValue> known = new HashMap<>();
    private int depth;

    /** {@code target} gives the attributes of the ad that this one is matched with. */
    Evaluator(ClassAd ad, Function<String, AdValue> target) {
        this.ad = ad;
        this.target = target;
    }

    AdValue attribute(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        // An attribute that refers to itself finds this mark.
        AdValue value = known.putIfAbsent(key, Missing.UNKNOWN);
        if (value == null) {
            value = ad.json(name).map(this::value).orElse(Missing.UNDEFINED);
            known.put(key, value);
        }
        return value;
    }

    private AdValue value(JsonNode json) {
        return switch (json.getNodeType()) {
            case NUMBER -> json.isIntegralNumber() ? number(json.asText()) : new Real(json.doubleValue());
            case BOOLEAN -> new Bool(json.booleanValue());
            case ARRAY -> new Items(json.valueStream().map(this::value).toList());
            case OBJECT -> new Nested(ad.within(json));
            case STRING -> ClassAd.expression(json).map(this::evaluate).orElseGet(() -> new Text(json.asText()));
            default -> Missing.UNDEFINED;
        };
    }

    private AdValue evaluate(String expression) {
        try {
            return new Parser(expression).whole();
        } catch (IllegalArgumentException notUnderstood) {
            return Missing.UNKNOWN;
        }
    }

    private static AdValue number(String text) {
        Long whole = Longs.tryParse(text);
        return whole == null ? new Real(Double.parseDouble(text)) : new Whole(whole);
    }

    private static void require(boolean understood) {
        if (!understood) {
            throw new IllegalArgumentException();
        }
    }

    /** Its methods go from the loosest binding to the tightest. */
    private final class Parser {
        private final Deque<String> tokens;

        Parser(String expression) {
            tokens = TOKEN.matcher(expression)
                    .results()
                    .map(MatchResult::group)
                    .map(token -> token.startsWith("\"") ? token : token.toLowerCase(Locale.ROOT))
                    .collect(Collectors.toCollection(ArrayDeque::new));
        }

        AdValue whole() {
            return upTo("");
        }

        private AdValue upTo(String end) {
            AdValue value = conditional();
            require(next().equals(end));
            return value;
        }

        private AdValue conditional() {
            return deeper(() -> {
                AdValue test = binary(0);
                if (!take("?")) {
                    return test;
                }
                return take(":") ? orElse(test, conditional()) : test.choose(upTo(":"), conditional());
            });
        }

        private AdValue binary(int above) {
            AdValue value = unary();
            for (Operator operator = Operator.of(peek());
                    operator != null && operator.precedence > above;
                    operator = Operator.of(peek())) {
                next();
                value = operator.apply(value, binary(operator.precedence));
            }
            return value;
        }

        private AdValue unary() {
            if (take("-")) {
                return Operator.MINUS.apply(new Whole(0), deeper(this::unary));
            }
            if (take("~")) {
                return Operator.BIT_XOR.apply(new Whole(-1), deeper(this::unary));
            }
            if (take("!")) {
                return deeper(this::unary).choose(new Bool(false), new Bool(true));
            }
            return take("+") ? deeper(this::unary) : postfix();
        }

        /** Written without a space, {@code ?:} binds more tightly than arithmetic. */
        private AdValue postfix() {
            AdValue value = primary();
            while (true) {
                if (take("[")) {
                    value = item(value, upTo("]"));
                } else if (take(".")) {
                    value = field(value, name(next()));
                } else {
                    return take("?:") ? orElse(value, deeper(this::unary)) : value;
                }
            }
        }

        private AdValue primary() {
            String token = next();
            if (NUMBER.matcher(token).matches()) {
                return number(token);
            }
            if (token.startsWith("\"") && token.length() > 1) {
                return token.contains("\\") ? Missing.UNKNOWN : new Text(token.substring(1, token.length() - 1));
            }
            return switch (token) {
                case "(" -> upTo(")");
                case "{" -> new Items(listUpTo("}"));
                case "true", "false" -> new Bool(token.equals("true"));
                case "undefined" -> Missing.UNDEFINED;
                case "error" -> Missing.ERROR;
                default -> take("(") ? Functions.call(name(token), listUpTo(")")) : reference(name(token));
            };
        }

        private AdValue reference(String name) {
            if (name.equals("my") && take(".")) {
                return attribute(name(next()));
            }
            if (name.equals("target") && take(".")) {
                return target.apply(name(next()));
            }
            if (name.equals("currenttime")) {
                return Missing.UNKNOWN;
            }
            return ad.has(name) ? attribute(name) : target.apply(name);
        }

        private List<AdValue> listUpTo(String end) {
            List<AdValue> values = new ArrayList<>();
            while (!take(end)) {
                require(values.isEmpty() || take(","));
                values.add(conditional());
            }
            return values;
        }

        private AdValue deeper(Supplier<AdValue> part) {
            require(depth < MAX_DEPTH);
            depth++;
            try {
                return part.get();
            } finally {
                depth--;
            }
        }

        private boolean take(String token) {
            return peek().equals(token) && !next().isEmpty();
        }

        private String peek() {
            return requireNonNullElse(tokens.peek(), "");
        }

        private String next() {
            return requireNonNullElse(tokens.poll(), "");
        }
    }

    private static String name(String token) {
        require(NAME.matcher(token).matches());
        return token.replace("'", "");
    }

    private static AdValue orElse(AdValue value, AdValue fallback) {
        return value.equals(Missing.UNDEFINED) ? fallback : value;
    }

    private static AdValue item(AdValue list, AdValue index) {
        if (list instanceof Items items && index instanceof Whole at) {
            return at.value() >= 0 && at.value() < items.values().size()
                    ? items.values().get((int) at.value())
                    : Missing.ERROR;
        }
        return AdValue.missing(List.of(list, index)).orElse(Missing.UNKNOWN);
    }

    /** An expression in a nested ad has scopes of its own, so only constants are read. */
    private AdValue field(AdValue record, String name) {
        if (!(record instanceof Nested nested)) {
            return record instanceof Missing ? record : Missing.UNKNOWN;
        }
        Optional<JsonNode> json = nested.ad().json(name);
        return json.isEmpty() || nested.ad().expression(name).isPresent() ? Missing.UNKNOWN : value(json.get());
    }
}
