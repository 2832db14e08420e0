package dev.berth.ingest.htcondor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A slot's or a job's attributes, whose names ignore case. */
final class ClassAd {
    private static final Pattern EXPRESSION = Pattern.compile("(?si)/Expr\\((.*)\\)/");

    private final Source source;
    private final Map<String, JsonNode> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    ClassAd(Source source, JsonNode object) {
        this.source = source;
        object.forEachEntry(attributes::put);
        attributes.values().removeIf(JsonNode::isNull);
    }

    Set<String> names() {
        return attributes.keySet();
    }

    boolean has(String name) {
        return attributes.containsKey(name);
    }

    /** Empty for an attribute that is missing, an expression, a list or a record. */
    String text(String name) {
        JsonNode value = attributes.get(name);
        return value == null || expression(name).isPresent()
                ? ""
                : value.asText("").strip();
    }

    /** Empty unless the attribute is a record. */
    Optional<ClassAd> nested(String name) {
        return json(name).filter(JsonNode::isObject).map(this::within);
    }

    ClassAd within(JsonNode object) {
        return new ClassAd(source, object);
    }

    Optional<JsonNode> json(String name) {
        return Optional.ofNullable(attributes.get(name));
    }

    /** The words of a text such as {@code "a, b"}, or of a list. */
    List<String> words(String name) {
        JsonNode value = attributes.get(name);
        return value != null && value.isArray()
                ? value.valueStream().map(JsonNode::asText).toList()
                : Splitter.onPattern("[ ,]").omitEmptyStrings().splitToList(text(name));
    }

    boolean isTrue(String name) {
        return text(name).equalsIgnoreCase("true");
    }

    Optional<String> expression(String name) {
        return json(name).flatMap(ClassAd::expression);
    }

    static Optional<String> expression(JsonNode value) {
        return Optional.of(EXPRESSION.matcher(value.asText("")))
                .filter(Matcher::matches)
                .map(match -> match.group(1));
    }

    /** A number, or what an expression over this ad gives. */
    Optional<Double> number(String name) {
        return number(name, ClassAd::noTarget);
    }

    private Optional<Double> number(String name, Function<String, AdValue> target) {
        AdValue value = new Evaluator(this, target).attribute(name);
        Optional<Double> number = value instanceof AdValue.Numeric numeric
                ? Optional.of(numeric.real())
                : Optional.ofNullable(Doubles.tryParse(text(name)));
        return number.filter(Double::isFinite);
    }

    Optional<Long> amount(String name, String resource) {
        return amount(name, resource, ClassAd::noTarget);
    }

    /** In thousandths, for a resource such as {@code Memory}, whose unit HTCondor fixes. */
    Optional<Long> amount(String name, String resource, Function<String, AdValue> target) {
        long unit = resource.equalsIgnoreCase("Memory") ? 1 << 20 : resource.equalsIgnoreCase("Disk") ? 1 << 10 : 1;
        return number(name, target)
                .filter(value -> value >= 0 && value * unit <= 1e15)
                .map(value -> Math.round(value * 1000) * unit);
    }

    private static AdValue noTarget(String name) {
        return AdValue.Missing.UNDEFINED;
    }

    ImportException error(String cause) {
        return source.error(cause);
    }

    /** The warning for an attribute that gives no number, or one out of range. */
    static String leftOut(String attribute) {
        return "its " + attribute + " cannot be worked out, and is left out";
    }

    static String dimension(String resource) {
        String name = resource.toLowerCase(Locale.ROOT);
        return name.equals("cpus") || name.equals("gpus") ? name.substring(0, 3) : name;
    }
}
