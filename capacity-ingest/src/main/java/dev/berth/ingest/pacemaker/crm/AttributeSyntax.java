package dev.berth.ingest.pacemaker.crm;

import dev.berth.ingest.inventory.SecretSigns;
import dev.berth.ingest.inventory.Warnings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.w3c.dom.Element;

/** Lists such as {@code params [$id=ID] [SCORE:] [rule..] NAME=VALUE..}, or {@code params $id-ref=ID}. */
record AttributeSyntax(CibTree tree, WordQueue words, Warnings warnings) {
    private static final Set<String> KEYWORDS =
            Set.of("params", "meta", "utilization", "attributes", "operations", "op", "op_params", "op_meta", "rule");
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_#][^\\s=]*");
    private static final String OBSCURED = "******";

    static boolean isKeyword(Word word) {
        return KEYWORDS.contains(word.keyword());
    }

    void description(Element owner) {
        words.option("description").ifPresent(pair -> owner.setAttribute("description", pair.value()));
    }

    /** Reads the list whose keyword may be left out, if it comes next. */
    void implicitList(Element owner, String tag) {
        if (words.nextIs(word -> word.is("rule")
                || word.isPair()
                || word.isLabel()
                || word.text().startsWith("@"))) {
            list(tree.add(owner, tag, words.line()), false);
        }
    }

    /** Reads the lists that come next, given the tag that each keyword stands for. */
    void lists(Element owner, Map<String, String> tags) {
        while (words.nextIs(word -> tags.containsKey(word.keyword()))) {
            Word keyword = words.take("a list");
            list(tree.add(owner, tags.getOrDefault(keyword.keyword(), ""), keyword.line()), true);
        }
    }

    /** @param announced a keyword or an id came before it, so that it is surely no sentence */
    void list(Element set, boolean announced) {
        Optional<Word> reference = words.option("$id-ref");
        if (reference.isPresent()) {
            set.setAttribute("id-ref", reference.get().value());
            return;
        }
        words.option("$id").ifPresent(id -> set.setAttribute("id", id.value()));
        if (words.nextIs(Word::isLabel)) {
            set.setAttribute("score", Values.score(words));
        }
        new RuleSyntax(tree, words).addTo(set);
        Map<String, String> values = new HashMap<>();
        String secret = null;
        for (Word word : words.takeWhile(each -> !isKeyword(each))) {
            // A stray word after a password may be the rest of it.
            boolean hidden = secret != null && !word.isPair();
            pair(set, word, announced, hidden ? "a word after " + secret : Word.shown(word.text()));
            if (!hidden) {
                secret = SecretSigns.inName(word.name()) ? Word.shown(word.text()) : null;
            }
            // crm shows both if the CIB has both.
            if (word.isPair()
                    && !values.computeIfAbsent(word.name(), name -> word.value())
                            .equals(word.value())) {
                warn(word, "has two values in one list, and the first counts, as in Pacemaker");
            }
        }
    }

    void pair(Element set, Word word) {
        pair(set, word, false, Word.shown(word.text()));
    }

    private void pair(Element set, Word word, boolean announced, String shown) {
        Element pair = tree.add(set, "nvpair", word.line());
        String name = word.name();
        int colon = name.indexOf(':');
        if (name.startsWith("@") && !word.isPair()) {
            pair.setAttribute("id-ref", name.substring(1, colon < 0 ? name.length() : colon));
            if (colon >= 0) {
                pair.setAttribute("name", name.substring(colon + 1));
            }
            return;
        }
        if (Set.of("$id", "$id-ref").contains(word.key())) {
            throw word.error("must come first in its list.");
        }
        if (name.startsWith("$") && word.isPair()) {
            pair.setAttribute("id", name.substring(1, colon < 0 ? name.length() : colon));
            name = name.substring(Math.max(0, colon) + 1);
        }
        // crm shows a pair without a value so. But a stray word may also be half of one, or all that is left of a
        // statement.
        boolean bareName = announced
                && !words.isWrapped()
                && WordQueue.isId(word)
                && Command.of(name).isEmpty();
        if (!NAME.matcher(name).matches() || !(word.isPair() || bareName)) {
            throw word.error(shown, "stands where NAME=VALUE should, with no space around the =.");
        }
        pair.setAttribute("name", name);
        if (!word.isPair()) {
            warnings.add(word.line().name(), shown + " has no value, and is left out");
        } else if (word.value().equals(OBSCURED)) {
            warn(word, "is left out, since crm has hidden its value; crm configure save FILE writes it");
        } else {
            pair.setAttribute("value", word.value());
        }
    }

    private void warn(Word word, String cause) {
        warnings.add(word.line().name(), Word.shown(word.name()) + " " + cause);
    }
}
