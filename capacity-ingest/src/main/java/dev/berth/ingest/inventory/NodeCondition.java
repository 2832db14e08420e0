package dev.berth.ingest.inventory;

import com.google.common.primitives.Doubles;
import dev.berth.core.model.Limits;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A condition on nodes in two forms: CEL for the step file, and a test that tells now what the CEL will say. */
public record NodeCondition(String cel, Predicate<ImportedNode> test) {
    public static final NodeCondition NEVER = new NodeCondition("false", node -> false);
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,15}(\\.\\d+)?");

    private static final Pattern STRING_OR_LABELS = Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|node\\.labels");

    public enum Comparison {
        EQ("=="),
        NE("!="),
        LT("<"),
        LTE("<="),
        GT(">"),
        GTE(">=");

        private final String symbol;

        Comparison(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }

        /** Whether it holds, given what {@code compareTo} said. */
        public boolean holds(int order) {
            return switch (this) {
                case EQ -> order == 0;
                case NE -> order != 0;
                case LT -> order < 0;
                case LTE -> order <= 0;
                case GT -> order > 0;
                case GTE -> order >= 0;
            };
        }
    }

    public static NodeCondition hasLabel(String key) {
        return new NodeCondition(
                quote(key) + " in node.labels", node -> node.labels().containsKey(key));
    }

    public static NodeCondition labelIn(String key, List<String> values) {
        return new NodeCondition(
                hasLabel(key).cel + " && " + oneOf(label(key), values),
                node -> node.labels().containsKey(key)
                        && values.contains(node.labels().get(key)));
    }

    public static NodeCondition nameIn(List<String> names) {
        return new NodeCondition(oneOf("node.name", names), node -> names.contains(node.name()));
    }

    /** False where the label is missing or is no number. Empty if the bound is no number. */
    public static Optional<NodeCondition> compare(String key, Comparison comparison, String bound) {
        if (!NUMBER.matcher(bound).matches()) {
            return Optional.empty();
        }
        return Optional.of(new NodeCondition(
                hasLabel(key).cel + " && double(" + label(key) + ") " + comparison.symbol + " " + bound
                        + (bound.contains(".") ? "" : ".0"),
                node -> {
                    Double value = Doubles.tryParse(node.labels().getOrDefault(key, ""));
                    return value != null && comparison.holds(Double.compare(value, Double.parseDouble(bound)));
                }));
    }

    public NodeCondition and(NodeCondition other) {
        return new NodeCondition(grouped() + " && " + other.grouped(), test.and(other.test));
    }

    public NodeCondition or(NodeCondition other) {
        return new NodeCondition(cel + " || " + other.cel, test.or(other.test));
    }

    public NodeCondition negate() {
        return new NodeCondition("!(" + cel + ")", test.negate());
    }

    /** The same test of a device's labels, for {@code requireDevice}. */
    public String celForDevices() {
        return STRING_OR_LABELS
                .matcher(cel)
                .replaceAll(match -> match.group().startsWith("'") ? "$0" : "device.labels");
    }

    public boolean holdsOn(ImportedNode node) {
        return test.test(node);
    }

    public boolean fitsTheLimit() {
        return cel.length() <= Limits.EXPRESSION_LENGTH;
    }

    /** A CEL string literal. */
    public static String quote(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "\\'")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r") + "'";
    }

    private String grouped() {
        return cel.contains("||") ? "(" + cel + ")" : cel;
    }

    private static String label(String key) {
        return "node.labels[" + quote(key) + "]";
    }

    private static String oneOf(String subject, List<String> values) {
        return values.size() == 1
                ? subject + " == " + quote(values.get(0))
                : values.stream().map(NodeCondition::quote).collect(Collectors.joining(", ", subject + " in [", "]"));
    }
}
