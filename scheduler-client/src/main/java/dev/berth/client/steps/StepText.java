package dev.berth.client.steps;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Lays a step out as a person would: an entry of a list on one line where it fits, else a line for each of its keys. */
public final class StepText {
    private static final int WIDTH = 116;

    /** What every YAML reader takes for text: names, and amounts or durations with their units. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:null|true|false|yes|no|on|off|y|n)$)[A-Za-z_][\\w./-]*|\\d+([KMGTP]i|ms|[smhd])");

    private StepText() {}

    public static List<String> lines(ObjectNode step) {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, JsonNode> field : step.properties()) {
            JsonNode value = field.getValue();
            if (value.isArray() && value.path(0).isObject()) {
                lines.add(field.getKey() + ":");
                value.forEach(entry -> lines.addAll(item(entry)));
            } else if (value.isObject() && pair(field).length() > WIDTH) {
                lines.add(field.getKey() + ":");
                value.properties().forEach(member -> lines.add("  " + pair(member)));
            } else {
                lines.add(pair(field));
            }
        }
        return lines.isEmpty() ? List.of("{}") : lines;
    }

    private static List<String> item(JsonNode entry) {
        String line = flow(entry);
        if (line.length() <= WIDTH) {
            return List.of("  - " + line);
        }
        List<String> lines = new ArrayList<>();
        entry.properties().forEach(field -> lines.add((lines.isEmpty() ? "  - " : "    ") + pair(field)));
        return lines;
    }

    private static String pair(Map.Entry<String, JsonNode> field) {
        return text(field.getKey()) + ": " + flow(field.getValue());
    }

    /** A value on one line. */
    public static String flow(JsonNode value) {
        if (value.isObject()) {
            return value.properties().stream().map(StepText::pair).collect(joining(", ", "{", "}"));
        }
        if (value.isArray()) {
            return value.valueStream().map(StepText::flow).collect(joining(", ", "[", "]"));
        }
        return value.isTextual() ? text(value.textValue()) : value.asText();
    }

    private static String text(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || c == 0xfeff || c >= 0xfffe) {
                quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
