package dev.berth.ingest.htcondor;

import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.NodeCondition.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Carries over the clauses of a job's Requirements, or its RequireGPUs, that compare an attribute of the target with a constant. */
record Requirements(ClassAd job, String attribute, Matched target) {
    private static final int MAX_DEPTH = 32;
    private static final Pattern ROOM = Pattern.compile("(?i)(?:TARGET\\.)?(\\w+) *>= *(?:MY\\.)?Request\\1");
    /** What condor_submit adds for RequireGPUs. */
    private static final Pattern ENOUGH_GPUS = Pattern.compile(
            "(?i)countMatches\\((?:MY\\.)?RequireGPUs, *(?:TARGET\\.)?AvailableGPUs\\) *>= *(?:MY\\.)?RequestGPUs");

    /** Only a choice of words, which means the same to Java and takes no time to match. */
    private static final Pattern MODELS = Pattern.compile("(?i)regexp\\(\"([\\w |-]+)\", *DeviceName(, *\"i\")?\\)");

    private static final Pattern TEST = Pattern.compile(
            "(?i)(TARGET\\.)?([a-z_]\\w*)(?: *(==|!=|<=|>=|<|>|=\\?=|=!=| isnt | is ) *(\"[^\"\\\\]*\"|-?[\\w.]+))?");

    /** On a partitionable slot these are what is free, which no label can follow. A backfill slot is no node. */
    private static final Pattern CHANGING =
            Pattern.compile("(?i)Cpus|Memory|Disk|GPUs|Name|State|Activity|BackfillSlot");

    Optional<NodeCondition> condition(Consumer<String> leftOut) {
        List<NodeCondition> kept = new ArrayList<>();
        job.expression(attribute).ifPresent(all -> collect(all, 0, kept, leftOut));
        if (job.text(attribute).equalsIgnoreCase("false")) {
            kept.add(NodeCondition.NEVER);
        }
        Optional<NodeCondition> whole = kept.stream().reduce(NodeCondition::and);
        if (whole.isPresent() && !whole.get().fitsTheLimit()) {
            leftOut.accept("that is too long for an expression");
        }
        return whole.filter(NodeCondition::fitsTheLimit);
    }

    private void collect(String text, int depth, List<NodeCondition> kept, Consumer<String> leftOut) {
        String clause = bare(text);
        List<String> parts = split(clause, "&&");
        if (parts.size() > 1
                && depth < MAX_DEPTH
                && split(clause, "||").size() == 1
                && split(clause, "? ").size() == 1) {
            parts.forEach(part -> collect(part, depth + 1, kept, leftOut));
        } else if (!ROOM.matcher(clause).matches()
                && !ENOUGH_GPUS.matcher(clause).matches()
                && !clause.equalsIgnoreCase("true")) {
            translate(clause, depth)
                    .ifPresentOrElse(
                            kept::add,
                            () -> leftOut.accept(clause.length() > 100 ? clause.substring(0, 100) + "..." : clause));
        }
    }

    private Optional<NodeCondition> translate(String text, int depth) {
        String clause = bare(text);
        for (String operator : List.of("||", "&&")) {
            List<String> parts = split(clause, operator);
            if (parts.size() > 1 && depth < MAX_DEPTH) {
                List<NodeCondition> each = parts.stream()
                        .flatMap(part -> translate(part, depth + 1).stream())
                        .toList();
                return each.size() < parts.size()
                        ? Optional.empty()
                        : each.stream().reduce(operator.equals("||") ? NodeCondition::or : NodeCondition::and);
            }
        }
        Matcher models = MODELS.matcher(clause);
        if (models.matches()) {
            Pattern choice = Pattern.compile(models.group(1), models.group(2) == null ? 0 : Pattern.CASE_INSENSITIVE);
            return Optional.of(NodeCondition.labelIn(
                    target.label("DeviceName"),
                    target.values("DeviceName").stream()
                            .filter(choice.asPredicate())
                            .toList()));
        }
        Matcher test = TEST.matcher(clause);
        if (!test.matches()
                || CHANGING.matcher(test.group(2)).matches()
                || (test.group(1) == null && job.has(test.group(2)))) {
            return Optional.empty();
        }
        return test.group(3) == null
                ? compare(test.group(2), "==", "true")
                : compare(test.group(2), test.group(3).strip().toLowerCase(Locale.ROOT), test.group(4));
    }

    private Optional<NodeCondition> compare(String name, String operator, String operand) {
        String own = job.text(operand.replaceFirst("(?i)^MY\\.", ""));
        boolean quoted = operand.startsWith("\"");
        String value = quoted
                ? operand.substring(1, operand.length() - 1)
                : operand.matches("(?i)true|false|-?[\\d.]+") ? operand : own;
        if (value.isEmpty()) {
            return Optional.empty();
        }
        String label = target.label(name);
        Optional<Comparison> comparison = Stream.of(Comparison.values())
                .filter(each -> each.symbol().equals(operator))
                .findFirst();
        Optional<NodeCondition> numeric =
                comparison.filter(each -> !quoted).flatMap(each -> NodeCondition.compare(label, each, value));
        if (numeric.isPresent()) {
            return numeric;
        }
        // == and != ignore case, so they name each spelling that the slots have.
        List<String> spellings =
                target.values(name).stream().filter(value::equalsIgnoreCase).toList();
        NodeCondition equal = NodeCondition.labelIn(
                label, spellings.isEmpty() || (comparison.isEmpty() && quoted) ? List.of(value) : spellings);
        return switch (operator) {
            case "==", "=?=", "is" -> Optional.of(equal);
            case "!=" -> Optional.of(NodeCondition.hasLabel(label).and(equal.negate()));
            case "=!=", "isnt" -> Optional.of(equal.negate());
            default -> Optional.empty();
        };
    }

    /** Without the brackets around the whole. */
    private static String bare(String text) {
        String clause = text.strip();
        while (clause.startsWith("(")
                && clause.endsWith(")")
                && split(clause, ")").size() == 2) {
            clause = clause.substring(1, clause.length() - 1).strip();
        }
        return clause;
    }

    /** Cuts at each mark that is outside brackets and strings. */
    private static List<String> split(String text, String mark) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean quoted = false;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            quoted ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            if (!quoted) {
                depth += c == '(' ? 1 : c == ')' ? -1 : 0;
                if (depth == 0 && i >= start && text.startsWith(mark, i)) {
                    parts.add(text.substring(start, i));
                    start = i + mark.length();
                }
            }
        }
        parts.add(text.substring(start));
        return parts;
    }
}
