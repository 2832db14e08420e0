package dev.berth.ingest.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Lays out a step as a person would: an entry on one line where it fits, else a line for each of its keys. */
public final class StepYaml {
    private static final int WIDTH = 116;

    /** What every YAML reader takes for text: names, and amounts or durations with their units. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:null|true|false|yes|no|on|off|y|n)$)[A-Za-z_][\\w./-]*|[1-9]\\d*([KMGTP]i|[sd])");

    /** What YAML takes only as an escape, and JSON also as it is. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

    private StepYaml() {}

    /** Begins with {@code ---}, so that the output of several imports can be joined. */
    public static void write(ObjectNode step, Consumer<String> lines) {
        lines.accept("---");
        for (Map.Entry<String, JsonNode> field : step.properties()) {
            if (field.getValue().isArray()) {
                lines.accept(field.getKey() + ":");
                field.getValue().forEach(entry -> writeEntry(entry, lines));
            } else {
                lines.accept(pair(field));
            }
        }
    }

    private static void writeEntry(JsonNode entry, Consumer<String> lines) {
        List<String> pairs = entry.properties().stream().map(StepYaml::pair).toList();
        String line = "{" + String.join(", ", pairs) + "}";
        if (line.length() <= WIDTH) {
            lines.accept("  - " + line);
            return;
        }
        for (int i = 0; i < pairs.size(); i++) {
            lines.accept((i == 0 ? "  - " : "    ") + pairs.get(i));
        }
    }

    private static String pair(Map.Entry<String, JsonNode> field) {
        return text(field.getKey()) + ": " + flow(field.getValue());
    }

    private static String flow(JsonNode value) {
        if (value.isObject()) {
            return value.properties().stream().map(StepYaml::pair).collect(Collectors.joining(", ", "{", "}"));
        }
        if (value.isArray()) {
            return value.valueStream().map(StepYaml::flow).collect(Collectors.joining(", ", "[", "]"));
        }
        return value.isTextual() ? text(value.textValue()) : value.asText();
    }

    private static String text(String text) {
        return PLAIN.matcher(text).matches()
                ? text
                : UNPRINTABLE
                        .matcher(JsonNodeFactory.instance.textNode(text).toString())
                        .replaceAll(found -> String.format(
                                Locale.ROOT, "\\\\u%04x", (int) found.group().charAt(0)));
    }
}
