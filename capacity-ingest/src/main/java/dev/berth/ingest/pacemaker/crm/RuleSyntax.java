package dev.berth.ingest.pacemaker.crm;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.w3c.dom.Element;

/** {@code rule [$id=ID] [$role=ROLE] [SCORE:] EXPRESSION [and|or EXPRESSION]..} */
record RuleSyntax(CibTree tree, WordQueue words) {
    private static final Pattern ATTRIBUTE = Pattern.compile("[#%\\w][^=\\s]*");
    private static final Pattern COMPARISON =
            Pattern.compile("(?:(string|version|number|integer):)?(lt|gt|lte|gte|eq|ne)");
    private static final Pattern SOURCED = Pattern.compile("(literal|param|meta)\\{(.+)}");
    private static final List<String> DATE_OPERATIONS = List.of("lt", "gt", "in", "in_range", "spec", "date_spec");
    private static final Set<String> DATE_FIELDS = Set.of(
            "years",
            "months",
            "weeks",
            "days",
            "hours",
            "minutes",
            "seconds",
            "monthdays",
            "weekdays",
            "yeardays",
            "yearsdays",
            "weekyears",
            "moon");

    /** Reads the rules that come next, if any. */
    void addTo(Element owner) {
        while (words.nextIs(word -> word.is("rule"))) {
            read(tree.add(owner, "rule", words.take("rule").line()));
        }
    }

    private void read(Element rule) {
        words.option("$id").ifPresent(id -> rule.setAttribute("id", id.value()));
        words.option("$id-ref").ifPresent(id -> rule.setAttribute("id-ref", id.value()));
        words.option("$role", "role")
                .ifPresent(role -> rule.setAttribute("role", Values.oneOf(role, role.value(), Values.ROLES)));
        if (rule.hasAttribute("id-ref")) {
            return;
        }
        Optional<Word> label = words.takeIf(Word::isLabel);
        Optional<String> score = label.isEmpty() ? Optional.of("INFINITY") : Values.score(label.get());
        if (score.isPresent()) {
            rule.setAttribute("score", score.get());
        } else if (isAttribute(label.get())
                && !Character.isDigit(label.get().text().charAt(0))) {
            rule.setAttribute("score-attribute", label.get().label());
        } else {
            throw label.get().error("is neither a score nor the name of an attribute.");
        }
        expression(rule);
        while (words.nextIs(word -> word.is("and") || word.is("or"))) {
            Word operator = words.take("and or or");
            if (rule.hasAttribute("boolean-op") && !operator.is(rule.getAttribute("boolean-op"))) {
                throw operator.error("mixes and with or in one rule, which has no meaning in crm's syntax.");
            }
            rule.setAttribute("boolean-op", operator.keyword());
            expression(rule);
        }
    }

    private void expression(Element rule) {
        if (words.skip("date")) {
            date(CibTree.add(rule, "date_expression"));
            return;
        }
        Element expression = CibTree.add(rule, "expression");
        Optional<Word> unary = words.takeIf(word -> word.is("defined") || word.is("not_defined"));
        expression.setAttribute(
                "attribute",
                words.take("a node attribute", RuleSyntax::isAttribute).text());
        if (unary.isPresent()) {
            expression.setAttribute("operation", unary.get().keyword());
            return;
        }
        Word operator = words.take("a comparison");
        Matcher comparison = COMPARISON.matcher(operator.keyword());
        if (!comparison.matches()) {
            throw operator.error("stands where a comparison should, such as eq, ne or number:lte.");
        }
        expression.setAttribute("operation", comparison.group(2));
        if (comparison.group(1) != null) {
            expression.setAttribute("type", comparison.group(1));
        }
        String value = words.take("a value").text();
        Matcher sourced = SOURCED.matcher(value);
        if (sourced.matches()) {
            expression.setAttribute("value-source", sourced.group(1));
            value = sourced.group(2);
        }
        expression.setAttribute("value", value);
    }

    private void date(Element expression) {
        Word word = words.take("lt, gt, in or spec");
        String operation = Values.oneOf(word, word.text(), DATE_OPERATIONS);
        switch (operation) {
            case "lt", "gt" -> {
                expression.setAttribute("operation", operation);
                expression.setAttribute(
                        operation.equals("lt") ? "end" : "start",
                        words.take("a date").value());
            }
            case "in", "in_range" -> {
                expression.setAttribute("operation", "in_range");
                dateFields(word, expression, "duration");
            }
            default -> {
                expression.setAttribute("operation", "date_spec");
                dateFields(word, expression, "date_spec");
            }
        }
    }

    private void dateFields(Word operation, Element expression, String tag) {
        Set<String> bounds = tag.equals("duration") ? Set.of("start", "end") : Set.of();
        List<Word> pairs = words.takeWhile(
                word -> word.isPair() && (bounds.contains(word.key()) || DATE_FIELDS.contains(word.key())));
        if (pairs.isEmpty()) {
            throw operation.error("has no fields after it, such as start=2030-01-01 or hours=9-16.");
        }
        Element fields = pairs.stream().allMatch(pair -> bounds.contains(pair.key()))
                ? expression
                : CibTree.add(expression, tag);
        for (Word pair : pairs) {
            // The manual of crmsh has this misspelling.
            String name = pair.key().replace("yearsdays", "yeardays");
            (bounds.contains(name) ? expression : fields).setAttribute(name, pair.value());
        }
    }

    private static boolean isAttribute(Word word) {
        return ATTRIBUTE.matcher(word.text()).matches();
    }
}
