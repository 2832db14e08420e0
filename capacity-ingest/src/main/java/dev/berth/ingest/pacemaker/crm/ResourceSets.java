package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Lists such as {@code a ( b c ) [ d:promote e:promote ]}. A bracket, or a change of role or action, begins a new set. */
final class ResourceSets {
    /** What may follow a resource's colon. */
    enum Suffix {
        ROLE("role", Values.ROLES),
        ACTION("action", Values.ACTIONS);

        private final String attribute;
        private final ImmutableList<String> known;

        Suffix(String attribute, List<String> known) {
            this.attribute = attribute;
            this.known = ImmutableList.copyOf(known);
        }

        /** Gives a constraint one of its sides, such as {@code with-rsc} and {@code with-rsc-role}. */
        void side(Element constraint, String side, Word word) {
            constraint.setAttribute(side, resource(word));
            String suffix = suffix(word);
            if (suffix.matches("\\d+")) {
                constraint.setAttribute(side + "-instance", suffix);
            } else if (!suffix.isEmpty()) {
                constraint.setAttribute(side + "-" + attribute, Values.oneOf(word, suffix, known));
            }
        }
    }

    /** crm writes this before a set so small that it would look like a plain constraint. */
    private static final String MARKER = "_rsc_set_";

    private final CibTree tree;
    private final Element constraint;
    private final Suffix kind;
    private @Nullable Word bracket;
    private @Nullable Element set;
    private String sequential = "true";
    private String requireAll = "true";

    private ResourceSets(CibTree tree, Element constraint, Suffix kind) {
        this.tree = tree;
        this.constraint = constraint;
        this.kind = kind;
    }

    static boolean arePlain(List<Word> words) {
        return words.stream().allMatch(word -> WordQueue.isId(word) && !word.is(MARKER));
    }

    static void read(CibTree tree, Element constraint, Suffix kind, List<Word> words) {
        ResourceSets sets = new ResourceSets(tree, constraint, kind);
        words.forEach(word -> bracketsApart(word).forEach(sets::read));
        if (sets.bracket != null) {
            throw sets.bracket.error("is not closed, so the statement may be cut off.");
        }
        sets.endSet();
        if (!constraint.hasChildNodes()) {
            throw tree.lineOf(constraint).error("the constraint names no resource, so it may be cut off.");
        }
    }

    private static List<Word> bracketsApart(Word word) {
        String text = word.text();
        int from = text.length() > 1 && CharMatcher.anyOf("([").matches(text.charAt(0)) ? 1 : 0;
        int to = text.length() > 1 && CharMatcher.anyOf(")]").matches(text.charAt(text.length() - 1))
                ? text.length() - 1
                : text.length();
        return Stream.of(text.substring(0, from), text.substring(from, to), text.substring(to))
                .filter(part -> !part.isEmpty())
                .map(word::with)
                .toList();
    }

    private void read(Word word) {
        switch (word.key()) {
            case MARKER -> {}
            case "(", "[" -> open(word);
            case ")", "]" -> close(word);
            default -> {
                if (word.isPair() && word.key().equals("sequential")) {
                    sequential = Values.flag(word);
                } else if (word.isPair() && word.key().equals("require-all")) {
                    requireAll = Values.flag(word);
                } else {
                    add(word);
                }
            }
        }
    }

    private void open(Word word) {
        if (bracket != null) {
            throw word.error("opens a set inside a set, and sets do not nest.");
        }
        endSet();
        bracket = word;
        sequential = "false";
        requireAll = word.is("[") ? "false" : requireAll;
    }

    private void close(Word word) {
        if (bracket == null || set == null || bracket.is("(") != word.is(")")) {
            throw word.error("closes no set of resources.");
        }
        endSet();
        bracket = null;
        sequential = "true";
        requireAll = "true";
    }

    private void add(Word word) {
        if (!WordQueue.isId(word)) {
            throw word.error("stands where a resource should.");
        }
        String suffix = suffix(word).isEmpty() ? "" : Values.oneOf(word, suffix(word), kind.known);
        if (set == null || !set.getAttribute(kind.attribute).equals(suffix)) {
            endSet();
            set = CibTree.add(constraint, "resource_set");
            if (!suffix.isEmpty()) {
                set.setAttribute(kind.attribute, suffix);
            }
        }
        tree.add(set, "resource_ref", word.line()).setAttribute("id", resource(word));
    }

    /** The options come after the resources that they apply to. */
    private void endSet() {
        if (set != null) {
            set.setAttribute("sequential", sequential);
            set.setAttribute("require-all", requireAll);
        }
        set = null;
    }

    private static String resource(Word word) {
        int colon = word.text().indexOf(':');
        return colon < 0 ? word.text() : word.text().substring(0, colon);
    }

    private static String suffix(Word word) {
        int colon = word.text().indexOf(':');
        return colon < 0 ? "" : word.text().substring(colon + 1);
    }
}
