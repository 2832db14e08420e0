package dev.berth.client.steps;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.Excerpts;
import dev.berth.core.model.Patch;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Setting;
import dev.berth.core.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value at a place in a step. Reading it as the wrong type refuses the step, with that place. */
final class YamlValue {

    private final Tree tree;
    private final @Nullable YamlValue parent;
    private final String key;
    private final int index;

    private YamlValue(Tree tree, @Nullable YamlValue parent, String key, int index) {
        this.tree = tree;
        this.parent = parent;
        this.key = key;
        this.index = index;
    }

    static YamlValue root(Tree tree) {
        return new YamlValue(tree, null, "", -1);
    }

    YamlValue member(String name, Tree value) {
        return new YamlValue(value, this, name, -1);
    }

    /** Itself, unless its aliases make it too large to walk. */
    YamlValue withinWeight() {
        if (tree.weight() > YamlDocuments.MAX_WEIGHT) {
            throw refusal("with its aliases written out, " + StepReader.TOO_LARGE);
        }
        return this;
    }

    boolean isNull() {
        return tree instanceof Tree.Null;
    }

    boolean isMap() {
        return tree instanceof Tree.Mapping;
    }

    boolean isList() {
        return tree instanceof Tree.Sequence;
    }

    String text() {
        if (tree instanceof Tree.Scalar scalar) {
            return scalar.text();
        }
        throw wrongType("a single value");
    }

    boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw refusal(quote(text()) + " is not true or false");
        };
    }

    int integer() {
        return parsed(text -> (int) Quantities.whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE));
    }

    int count() {
        return parsed(text -> (int) Quantities.whole(text, 0, Integer.MAX_VALUE));
    }

    long sequenceNumber() {
        return parsed(text -> Quantities.whole(text, 0, Long.MAX_VALUE));
    }

    double number() {
        return parsed(Quantities::number);
    }

    double measurement() {
        return parsed(Quantities::measurement);
    }

    long thousandths() {
        return parsed(Quantities::thousandths);
    }

    Duration duration() {
        return parsed(Quantities::duration);
    }

    Instant time() {
        return parsed(Quantities::time);
    }

    <E extends Enum<E>> E word(Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        List<String> words = constants.stream().map(Words::of).toList();
        return constants.get(words.indexOf(oneOf(words)));
    }

    String oneOf(List<String> words) {
        String word = text().toLowerCase(Locale.ROOT);
        if (!words.contains(word)) {
            throw refusal(quote(text()) + " is not one of " + String.join(", ", words)
                    + Spelling.suggest(word, words).map(hint -> ". " + hint).orElse(""));
        }
        return word;
    }

    <T> List<T> list(Function<YamlValue, T> read) {
        if (!(tree instanceof Tree.Sequence sequence)) {
            throw wrongType("a list, [...]");
        }
        List<T> values = new ArrayList<>(sequence.items().size());
        for (Tree item : sequence.items()) {
            values.add(read.apply(new YamlValue(item, this, "", values.size())));
        }
        return values;
    }

    List<String> texts() {
        return list(YamlValue::text);
    }

    /** A map whose keys the user chooses, in the order written, without the keys that are null. */
    <T> Map<String, T> map(Function<YamlValue, T> read) {
        Map<String, T> values = new LinkedHashMap<>();
        members().forEach((name, value) -> {
            if (!value.isNull()) {
                values.put(name, read.apply(value));
            }
        });
        return values;
    }

    Map<String, YamlValue> members() {
        Map<String, YamlValue> values = new LinkedHashMap<>();
        mapping().members().forEach((name, member) -> values.put(name, member(name, member.value())));
        return values;
    }

    Amounts amounts() {
        return new Amounts(map(YamlValue::thousandths));
    }

    Map<String, String> labels() {
        return map(YamlValue::text);
    }

    /** A map that may have only these keys. */
    YamlFields fields(List<String> keys) {
        Tree.Mapping mapping = mapping();
        mapping.members().forEach((name, member) -> {
            if (!keys.contains(name)) {
                String hint = Spelling.suggest(name, keys).orElseGet(() -> "The keys are " + String.join(", ", keys));
                throw refusal(member.line(), "unknown key " + quote(name) + ". " + hint);
            }
        });
        return new YamlFields(this, mapping.members());
    }

    RefusedException refusal(String problem) {
        return refusal(tree.line(), problem);
    }

    static String quote(String text) {
        return "\"" + Excerpts.value(text) + "\"";
    }

    private Tree.Mapping mapping() {
        if (!(tree instanceof Tree.Mapping mapping)) {
            throw wrongType("a map, {key: value}");
        }
        Tree.Flaw flaw = mapping.flaw();
        if (flaw != null) {
            throw refusal(flaw.line(), flaw.problem());
        }
        return mapping;
    }

    private <T> T parsed(Function<String, T> parse) {
        String text = text();
        try {
            return parse.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw refusal(quote(text) + " is " + e.getMessage());
        }
    }

    private RefusedException wrongType(String wanted) {
        if (tree instanceof Tree.Flaw flaw) {
            return refusal(flaw.problem());
        }
        String found = tree instanceof Tree.Scalar scalar
                ? quote(scalar.text())
                : isNull() ? "null" : isMap() ? "a map" : "a list";
        return refusal("expected " + wanted + ", but found " + found);
    }

    private RefusedException refusal(int line, String problem) {
        return new RefusedException("line " + line + ": " + (parent == null ? "" : path() + ": ") + problem);
    }

    private String path() {
        if (parent == null) {
            return "";
        }
        String above = parent.path();
        if (index < 0) {
            return (above.isEmpty() ? "" : above + ".") + Excerpts.value(key);
        }
        // An entry is easier to find by its name than by its number.
        Tree.Member name = tree instanceof Tree.Mapping entry ? entry.members().get("name") : null;
        return above + "["
                + (name != null && name.value() instanceof Tree.Scalar scalar
                        ? Excerpts.value(scalar.text())
                        : String.valueOf(index))
                + "]";
    }

    static <T> Patch<T> patch(@Nullable YamlValue map, Function<YamlValue, T> read) {
        if (map == null) {
            return Patch.none();
        }
        if (map.isNull()) {
            throw map.refusal("null could mean all of its keys or none. Write {key: null} to delete one, or {}");
        }
        Map<String, T> set = map.map(read);
        Set<String> deleted = new HashSet<>(map.members().keySet());
        deleted.removeAll(set.keySet());
        return new Patch<>(set, deleted);
    }

    static <T> @Nullable Setting<T> setting(@Nullable YamlValue value, Function<YamlValue, T> read) {
        return value == null ? null : new Setting<>(value.isNull() ? null : read.apply(value));
    }
}
