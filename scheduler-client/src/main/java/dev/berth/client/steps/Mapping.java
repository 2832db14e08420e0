package dev.berth.client.steps;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Words;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds one map of a step file, with values in the words and units that step files use. */
public final class Mapping {
    private final ObjectNode node;

    /** A text that Berth chose, such as a symbol or a duration. Any other text in a tree is a user's. */
    public static final class Word extends TextNode {
        Word(String text) {
            super(text);
        }
    }

    /** A map whose keys a user chose, such as labels. The keys of any other are those of step files. */
    @SuppressWarnings("unchecked") // ObjectNode narrows the generic deepCopy of JsonNode.
    public static final class UserKeyed extends ObjectNode {
        UserKeyed() {
            super(JsonNodeFactory.instance);
        }

        @Override
        public ObjectNode deepCopy() {
            return new UserKeyed().setAll(super.deepCopy());
        }
    }

    public Mapping() {
        this(JsonNodeFactory.instance.objectNode());
    }

    private Mapping(ObjectNode node) {
        this.node = node;
    }

    static Mapping userKeyed() {
        return new Mapping(new UserKeyed());
    }

    public ObjectNode build() {
        return node;
    }

    /** Leaves out a value that is null, or an empty list or map. */
    @CanIgnoreReturnValue
    public Mapping put(String key, @Nullable Object value) {
        JsonNode tree = tree(value);
        return tree.isNull() || (tree.isContainerNode() && tree.isEmpty()) ? this : always(key, tree);
    }

    @CanIgnoreReturnValue
    public Mapping unless(String key, Object value, Object usual) {
        return Objects.equals(value, usual) ? this : put(key, value);
    }

    @CanIgnoreReturnValue
    Mapping always(String key, @Nullable Object value) {
        node.set(key, tree(value));
        return this;
    }

    static <V> Mapping of(Patch<V> patch, Function<V, Object> form) {
        Mapping mapping = userKeyed();
        patch.set().forEach((key, value) -> mapping.always(key, form.apply(value)));
        patch.deleted().forEach(key -> mapping.always(key, null));
        return mapping;
    }

    static JsonNode amount(long thousandths) {
        String figure = Figures.amount(thousandths);
        return figure.endsWith("i") ? new Word(figure) : DecimalNode.valueOf(Figures.units(thousandths));
    }

    private static JsonNode tree(@Nullable Object value) {
        if (value == null) {
            return NullNode.getInstance();
        }
        if (value instanceof JsonNode tree) {
            return tree;
        }
        if (value instanceof Mapping mapping) {
            return mapping.node;
        }
        if (value instanceof Amounts amounts) {
            return of(Patch.setting(amounts.thousandths()), Mapping::amount).node;
        }
        if (value instanceof Map<?, ?> map) {
            Mapping mapping = userKeyed();
            map.forEach((key, member) -> mapping.always(key.toString(), member));
            return mapping.node;
        }
        if (value instanceof Collection<?> items) {
            ArrayNode list = JsonNodeFactory.instance.arrayNode();
            items.forEach(item -> list.add(tree(item)));
            return list;
        }
        return scalar(value);
    }

    private static JsonNode scalar(Object value) {
        if (value instanceof Boolean flag) {
            return JsonNodeFactory.instance.booleanNode(flag);
        }
        if (value instanceof Double number && number.isInfinite()) {
            return new Word(Figures.number(number));
        }
        if (value instanceof Number number) {
            BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
            return DecimalNode.valueOf(exact.scale() < 0 && exact.scale() > -16 ? exact.setScale(0) : exact);
        }
        if (value instanceof Instant time) {
            return new Word(time.toString());
        }
        if (value instanceof Duration duration) {
            return new Word(duration(duration));
        }
        return value instanceof Enum<?> constant ? new Word(Words.of(constant)) : TextNode.valueOf((String) value);
    }

    private static String duration(Duration duration) {
        if (duration.toMillisPart() != 0) {
            return duration.toMillis() + "ms";
        }
        if (duration.toSecondsPart() != 0 || duration.isZero()) {
            return duration.toSeconds() + "s";
        }
        if (duration.toMinutesPart() != 0) {
            return duration.toMinutes() + "m";
        }
        return duration.toHoursPart() != 0 ? duration.toHours() + "h" : duration.toDays() + "d";
    }
}
