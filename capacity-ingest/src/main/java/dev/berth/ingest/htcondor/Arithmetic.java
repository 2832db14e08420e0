package dev.berth.ingest.htcondor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out the expressions that requests are made of: sums, products and {@code ifThenElse(X isnt undefined, ..)}. */
final class Arithmetic {
    private static final Pattern TOKEN = Pattern.compile("[\\w.]+|=[!?]=|\\S");
    private static final double UNDEFINED = Double.NaN;

    /** Ends an attribute that refers to itself. */
    private static final int MAX_STEPS = 200;

    private final ClassAd ad;
    private int steps;

    /** HTCondor divides whole numbers without a remainder. */
    private boolean real;

    private Arithmetic(ClassAd ad) {
        this.ad = ad;
    }

    /** Empty if the attribute is undefined, or needs more than this class knows. */
    static Optional<Double> of(ClassAd ad, String name) {
        try {
            return Optional.of(new Arithmetic(ad).attribute(name)).filter(Double::isFinite);
        } catch (IllegalArgumentException beyondArithmetic) {
            return Optional.empty();
        }
    }

    private double attribute(String name) {
        Optional<String> expression = ad.expression(name);
        if (expression.isEmpty()) {
            return ad.has(name) ? literal(ad.text(name)) : UNDEFINED;
        }
        Deque<String> tokens = TOKEN.matcher(expression.get())
                .results()
                .map(token -> token.group().toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(ArrayDeque::new));
        double value = sum(tokens);
        require(tokens.isEmpty());
        return value;
    }

    private double sum(Deque<String> tokens) {
        double value = product(tokens);
        while ("+".equals(tokens.peek()) || "-".equals(tokens.peek())) {
            value += tokens.remove().equals("+") ? product(tokens) : -product(tokens);
        }
        return value;
    }

    private double product(Deque<String> tokens) {
        double value = factor(tokens);
        while ("*".equals(tokens.peek()) || "/".equals(tokens.peek())) {
            if (tokens.remove().equals("*")) {
                value *= factor(tokens);
            } else {
                value /= factor(tokens);
                value = real ? value : Math.floor(value);
            }
        }
        return value;
    }

    private double factor(Deque<String> tokens) {
        require(++steps < MAX_STEPS && !tokens.isEmpty());
        String token = tokens.remove();
        if (token.equals("(")) {
            return sumUpTo(")", tokens);
        }
        if (token.equals("ifthenelse")) {
            require("(".equals(tokens.poll()));
            boolean undefined = Double.isNaN(sum(tokens));
            String test = String.valueOf(tokens.poll());
            require(test.matches("is|isnt|=[!?]=") && "undefined".equals(tokens.poll()) && ",".equals(tokens.poll()));
            double yes = sumUpTo(",", tokens);
            double no = sumUpTo(")", tokens);
            return undefined == test.matches("is|=\\?=") ? yes : no;
        }
        return token.matches("[a-z_].*") ? attribute(token.replaceFirst("^my\\.", "")) : literal(token);
    }

    private double sumUpTo(String end, Deque<String> tokens) {
        double value = sum(tokens);
        require(end.equals(tokens.poll()));
        return value;
    }

    private double literal(String text) {
        real |= text.contains(".");
        return Double.parseDouble(text);
    }

    private static void require(boolean understood) {
        if (!understood) {
            throw new IllegalArgumentException();
        }
    }
}
