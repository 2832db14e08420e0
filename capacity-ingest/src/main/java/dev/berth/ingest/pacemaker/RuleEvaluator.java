package dev.berth.ingest.pacemaker;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Doubles;
import dev.berth.core.model.Words;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.NodeCondition.Comparison;
import dev.berth.ingest.inventory.Warnings;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Judges rules as Pacemaker does, and puts them into CEL where it can. */
final class RuleEvaluator {
    private static final int MAX_DEPTH = 32;

    /** What a rule may ask about: a node's attributes, a resource's agent, parameters and meta attributes, and an operation. */
    record Subject(Settings node, Settings agent, Settings params, Settings meta, Settings operation) {
        static Subject of(Settings node) {
            return new Subject(node, Settings.NONE, Settings.NONE, Settings.NONE, Settings.NONE);
        }
    }

    private final ZonedDateTime now;
    private final Warnings warnings;

    private final Set<Xml> judged = new LinkedHashSet<>();

    RuleEvaluator(ZonedDateTime now, Warnings warnings) {
        this.now = now;
        this.warnings = warnings;
    }

    Settings settings(List<Xml> sets, Subject subject) {
        sets.stream().filter(set -> !set.all("rule").isEmpty()).forEach(judged::add);
        return Settings.of(sets, rule -> {
            if (readsNode(rule)) {
                warnings.add(rule.id(), "a rule inside an attribute set is judged once, at the import");
            }
            return holds(rule, subject, name -> name, 0);
        });
    }

    /** The attribute sets and location rules that it has judged so far. */
    List<Xml> judged() {
        return List.copyOf(judged);
    }

    /** Warns of each date that it has judged, but for those in these sets. */
    void warnOfDates(Set<Xml> followed) {
        for (Xml owner : Sets.difference(judged, followed)) {
            for (Xml expression : dates(owner)) {
                warnings.add(
                        expression.id(),
                        dateHolds(expression)
                                .map(holds -> "a date rule is judged once, for " + now.toInstant() + ", and "
                                        + (holds ? "holds" : "fails") + " for good")
                                .orElse("its date cannot be read, so it counts as false"));
            }
        }
    }

    /** The date expressions in a rule or an attribute set. */
    static List<Xml> dates(Xml owner) {
        return Streams.stream(Traverser.forGraph(Xml::children).depthFirstPreOrder(owner))
                .filter(part -> part.tag().equals("date_expression"))
                .toList();
    }

    static boolean readsNode(Xml part) {
        return readsNode(part, 0);
    }

    private static boolean readsNode(Xml part, int depth) {
        return part.tag().equals("expression")
                || (depth <= MAX_DEPTH && part.children().stream().anyMatch(child -> readsNode(child, depth + 1)));
    }

    /** {@code naming} expands the references to a {@code rsc-pattern} in an attribute's name. */
    boolean holds(Xml rule, Subject subject, UnaryOperator<String> naming) {
        judged.add(rule);
        return holds(rule, subject, naming, 0);
    }

    /** Empty if some part has no form in CEL. The caller checks that it agrees with {@link #holds}. */
    static Optional<NodeCondition> condition(Xml part, UnaryOperator<String> naming) {
        if (part.tag().equals("rule")) {
            List<Optional<NodeCondition>> parts = part.children().stream()
                    .map(child -> condition(child, naming))
                    .toList();
            return parts.contains(Optional.<NodeCondition>empty())
                    ? Optional.empty()
                    : parts.stream()
                            .map(Optional::orElseThrow)
                            .reduce(isOr(part) ? NodeCondition::or : NodeCondition::and);
        }
        String name = naming.apply(part.get("attribute", ""));
        String value = part.get("value", "");
        boolean byName = name.equals("#uname");
        if (!part.tag().equals("expression")
                || !part.word("value-source", "literal").equals("literal")
                || (name.startsWith("#") && !name.startsWith("#health") && !byName)) {
            return Optional.empty();
        }
        NodeCondition equal =
                byName ? NodeCondition.nameIn(List.of(value)) : NodeCondition.labelIn(name, List.of(value));
        String operation = part.word("operation", "");
        return switch (operation) {
            case "defined" -> Optional.of(NodeCondition.hasLabel(name));
            case "not_defined" -> Optional.of(NodeCondition.hasLabel(name).negate());
            default ->
                comparison(operation).flatMap(comparison -> switch (type(part, comparison, "", value)) {
                    case "string" ->
                        comparison == Comparison.EQ
                                ? Optional.of(equal)
                                : Optional.of(equal.negate()).filter(unequal -> comparison == Comparison.NE);
                    case "version" -> Optional.empty();
                    default ->
                        comparison == Comparison.NE
                                ? NodeCondition.compare(name, Comparison.EQ, value)
                                        .map(NodeCondition::negate)
                                : NodeCondition.compare(name, comparison, value);
                });
        };
    }

    private boolean holds(Xml part, Subject subject, UnaryOperator<String> naming, int depth) {
        if (depth > MAX_DEPTH) {
            throw part.error("contains itself, or nests more than " + MAX_DEPTH + " deep. Check its id-ref.");
        }
        return switch (part.tag()) {
            case "rule" -> {
                List<Boolean> results = part.children().stream()
                        .map(child -> holds(child, subject, naming, depth + 1))
                        .toList();
                yield isOr(part) ? results.contains(true) : !results.contains(false);
            }
            case "expression" -> attributeHolds(part, subject, naming.apply(part.get("attribute", "")));
            case "date_expression" -> dateHolds(part).orElse(false);
            case "rsc_expression" ->
                Stream.of("class", "provider", "type")
                        .allMatch(key -> !part.has(key)
                                || part.get(key, "").equals(subject.agent().get(key, "")));
            case "op_expression" ->
                part.get("name", "").equals(subject.operation().get("name", ""))
                        && (!part.has("interval")
                                || CibValues.interval(part.get("interval", ""))
                                        .equals(CibValues.interval(
                                                subject.operation().get("interval", ""))));
            default -> false;
        };
    }

    /** Empty if its date cannot be read. */
    private Optional<Boolean> dateHolds(Xml expression) {
        try {
            return Optional.of(Dates.hold(expression, now));
        } catch (DateTimeException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private static boolean attributeHolds(Xml expression, Subject subject, String name) {
        String operation = expression.word("operation", "");
        String actual = subject.node().values().get(name);
        if (operation.endsWith("defined")) {
            return (actual != null) == operation.equals("defined");
        }
        String given = expression.get("value", "");
        String wanted = switch (expression.word("value-source", "literal")) {
            case "param" -> subject.params().values().get(given);
            case "meta" -> subject.meta().values().get(given);
            default -> expression.has("value") ? given : null;
        };
        if (actual == null || wanted == null) {
            return operation.equals(Objects.equals(actual, wanted) ? "eq" : "ne");
        }
        return comparison(operation)
                .filter(comparison ->
                        comparison.holds(compare(type(expression, comparison, actual, wanted), actual, wanted)))
                .isPresent();
    }

    private static int compare(String type, String a, String b) {
        Optional<Integer> order = switch (type) {
            case "integer" ->
                CibValues.integer(a).flatMap(left -> CibValues.integer(b).map(left::compareTo));
            case "number" -> number(a).flatMap(left -> number(b).map(left::compareTo));
            case "version" -> Optional.of(CibValues.compareVersions(a, b));
            default -> Optional.empty();
        };
        return order.orElseGet(() -> a.compareToIgnoreCase(b));
    }

    private static Optional<Double> number(String text) {
        return Optional.ofNullable(Doubles.tryParse(text.strip()))
                .or(() -> CibValues.integer(text).map(Long::doubleValue));
    }

    private static String type(Xml expression, Comparison comparison, String a, String b) {
        boolean equality = comparison == Comparison.EQ || comparison == Comparison.NE;
        return expression.word("type", equality ? "string" : (a + b).contains(".") ? "number" : "integer");
    }

    private static Optional<Comparison> comparison(String operation) {
        return Stream.of(Comparison.values())
                .filter(each -> Words.of(each).equals(operation))
                .findFirst();
    }

    private static boolean isOr(Xml rule) {
        return rule.word("boolean-op", "and").equals("or");
    }
}
