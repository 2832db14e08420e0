package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import dev.berth.core.model.RefusedException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the values of one part of a request. A refusal names the part, the key and the value. */
record Field(String part, String name) {
    static final Field STEP = new Field("step", "");
    static final Field POLICY = new Field("policy", "");
    static final Field POOL = new Field("the pool", "");

    private static final int QUOTED = 60;

    /** Checks the name before any message repeats it. */
    static Field named(String part, String name) {
        new Field(part, "").name("name", name);
        return new Field(part, name);
    }

    RefusedException refusal(String cause) {
        return new RefusedException(part + (name.isEmpty() ? "" : " " + name) + ": " + cause);
    }

    void require(boolean holds, String cause) {
        if (!holds) {
            throw refusal(cause);
        }
    }

    void atMost(String what, long count, long limit) {
        if (count > limit) {
            throw refusal(count + " " + what + " are past the limit of " + limit);
        }
    }

    void atLeast(String key, @Nullable Integer value, int least) {
        if (value != null && value < least) {
            throw refusal(key + " is " + value + ", and must be at least " + least);
        }
    }

    void name(String key, @Nullable String value) {
        if (value != null) {
            if (value.isEmpty()) {
                throw refusal(key + " has an empty name");
            }
            text(key, value, Limits.NAME_LENGTH);
        }
    }

    void names(String key, Collection<String> values) {
        if (!values.isEmpty()) {
            values.forEach(value -> name(key, value));
        }
    }

    void text(String key, String value, int limit) {
        int length = value.length() <= limit ? 0 : value.codePointCount(0, value.length());
        if (length > limit) {
            throw refusal(key + " " + value.substring(0, value.offsetByCodePoints(0, QUOTED)) + "... has " + length
                    + " characters, past the limit of " + limit);
        }
    }

    void unique(String what, Stream<String> names) {
        Set<String> seen = new HashSet<>();
        names.filter(value -> !seen.add(value)).findFirst().ifPresent(twice -> {
            throw refusal("duplicate " + what + " " + twice);
        });
    }

    void amounts(String key, Map<String, Long> thousandths) {
        thousandths.forEach((dimension, amount) -> {
            name(key, dimension);
            if (amount < 0 || amount > Limits.AMOUNT_THOUSANDTHS) {
                throw refusal(key + " of " + dimension + " is " + Figures.amount(amount)
                        + (amount < 0 ? ", and an amount cannot be negative" : ", past the limit of 10^15"));
            }
        });
    }

    void labels(String key, Map<String, String> labels) {
        atMost(key, labels.size(), Limits.LABELS);
        labels.forEach((label, value) -> {
            name(key, label);
            text(key, value, Limits.LABEL_VALUE_LENGTH);
        });
    }

    void number(String key, @Nullable Double value) {
        if (value != null && (value.isNaN() || Math.abs(value) > Limits.NUMBER)) {
            throw refusal(key + " is " + Figures.number(value) + ", and must be a number within "
                    + Figures.number(Limits.NUMBER) + " of 0");
        }
    }

    void stickiness(@Nullable Double value) {
        if (value != null && (value.isNaN() || value < 0)) {
            throw refusal("stickiness is " + Figures.number(value) + ", and must be 0 or more, or INFINITY");
        }
    }

    void duration(String key, @Nullable Duration value, long leastMs) {
        if (value != null
                && (value.compareTo(Duration.ofMillis(leastMs)) < 0 || value.compareTo(Limits.DURATION) > 0)) {
            throw refusal(key + " must be between " + leastMs + "ms and " + Figures.duration(Limits.DURATION));
        }
    }

    void expression(String key, @Nullable String source, Usage usage, Expressions expressions) {
        if (source != null) {
            text(key, source, Limits.EXPRESSION_LENGTH);
            String error = expressions.compile(source, usage).compileError();
            if (error != null) {
                throw refusal(key + " (" + source + ") does not compile: " + error);
            }
        }
    }
}
