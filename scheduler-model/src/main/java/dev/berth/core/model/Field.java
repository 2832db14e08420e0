package dev.berth.core.model;

import com.google.common.base.CharMatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the values of one part of a request. A refusal names the part, the key and the value. */
public record Field(String part, String name) {
    public static final Field STEP = new Field("step", "");
    public static final Field POLICY = new Field("policy", "");
    public static final Field POOL = new Field("the pool", "");

    /** Checks the name before any message repeats it. */
    public static Field named(String part, String name) {
        new Field(part, "").name("name", name);
        return new Field(part, name);
    }

    public RefusedException refusal(String cause) {
        return new RefusedException(part + (name.isEmpty() ? "" : " " + name) + ": " + cause);
    }

    public void require(boolean holds, String cause) {
        if (!holds) {
            throw refusal(cause);
        }
    }

    public void atMost(String what, long count, long limit) {
        if (count > limit) {
            throw refusal(count + " " + what + " are past the limit of " + limit);
        }
    }

    public void atLeast(String key, @Nullable Integer value, int least) {
        if (value != null && value < least) {
            throw refusal(key + " is " + value + ", and must be at least " + least);
        }
    }

    public void name(String key, @Nullable String value) {
        reference(key, value);
        if (value != null && CharMatcher.javaIsoControl().matchesAnyOf(value)) {
            String shown = value.chars()
                    .mapToObj(c -> Character.isISOControl(c) ? String.format("\\x%02x", c) : Character.toString(c))
                    .collect(Collectors.joining());
            throw refusal(key + " " + shown + " has a control character");
        }
    }

    /** The name of something that the pool has. It may hold any character, so that whatever is stored can be removed. */
    public void reference(String key, @Nullable String value) {
        if (value != null) {
            if (value.isEmpty()) {
                throw refusal(key + " has an empty name");
            }
            text(key, value, Limits.NAME_LENGTH);
        }
    }

    public void references(String key, List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            reference(key, values.get(i));
        }
    }

    public void names(String key, Collection<String> values) {
        if (!values.isEmpty()) {
            values.forEach(value -> name(key, value));
        }
    }

    public void text(String key, String value, int limit) {
        int length = value.length() <= limit ? 0 : value.codePointCount(0, value.length());
        if (length > limit) {
            throw refusal(
                    key + " " + Excerpts.value(value) + " has " + length + " characters, past the limit of " + limit);
        }
    }

    public void unique(String what, Stream<String> names) {
        Set<String> seen = new HashSet<>();
        names.filter(value -> !seen.add(value)).findFirst().ifPresent(twice -> {
            throw refusal("duplicate " + what + " " + twice);
        });
    }

    public void amounts(String key, Map<String, Long> thousandths) {
        thousandths.forEach((dimension, amount) -> {
            name(key, dimension);
            if (amount < 0 || amount > Limits.AMOUNT_THOUSANDTHS) {
                throw refusal(key + " of " + dimension + " is " + Figures.amount(amount)
                        + (amount < 0 ? ", and an amount cannot be negative" : ", past the limit of 10^15"));
            }
        });
    }

    public void labels(String key, Map<String, String> labels) {
        atMost(key, labels.size(), Limits.LABELS);
        labels.forEach((label, value) -> {
            name(key, label);
            text(key, value, Limits.LABEL_VALUE_LENGTH);
        });
    }

    public void number(String key, @Nullable Double value) {
        if (value != null && (value.isNaN() || Math.abs(value) > Limits.NUMBER)) {
            throw refusal(key + " is " + Figures.number(value) + ", and must be a number within "
                    + Figures.number(Limits.NUMBER) + " of 0");
        }
    }

    public void stickiness(@Nullable Double value) {
        if (value != null && (value.isNaN() || value < 0)) {
            throw refusal("stickiness is " + Figures.number(value) + ", and must be 0 or more, or INFINITY");
        }
    }

    public void duration(String key, @Nullable Duration value, long leastMs) {
        if (value != null
                && (value.compareTo(Duration.ofMillis(leastMs)) < 0 || value.compareTo(Limits.DURATION) > 0)) {
            throw refusal(key + " must be between " + leastMs + "ms and " + Figures.duration(Limits.DURATION));
        }
    }

    public void time(String key, @Nullable Instant value) {
        if (value != null && (value.isBefore(Instant.EPOCH) || value.isAfter(Limits.LATEST_TIME))) {
            throw refusal(key + " must be in the years 1970 to 9999");
        }
    }

    public void metrics(Map<String, Double> metrics) {
        atMost("metrics", metrics.size(), Limits.LABELS);
        metrics.forEach((metric, value) -> {
            name("metrics", metric);
            number("metric " + metric, value);
        });
    }
}
