package dev.berth.ingest.pacemaker.crm;

import java.util.Set;
import org.w3c.dom.Element;

/** Alerts and ACLs. The import only names them, so they are read just far enough to know that nothing else hides in them. */
record LeftOutSyntax(CibTree tree, WordQueue words) {
    private static final Set<String> RIGHTS = Set.of("read", "write", "deny");

    void alert() {
        begin("alerts", "alert");
        words.take("the path of a program", word -> word.text().contains("/"));
        do {
            skip(words, "attributes", "meta", "select", "nodes", "fencing", "resources");
        } while (recipient() || selection());
    }

    /** A role, or a user of the old kind, which has rights of its own. */
    void rights(String tag) {
        begin("acls", tag);
        words.option("description");
        words.take(
                "read, write, deny or role:NAME",
                word -> RIGHTS.contains(word.keyword()) || word.keyword().startsWith("role:"));
        skip(
                words,
                "read",
                "write",
                "deny",
                "cib",
                "node",
                "nodes",
                "nodeattr",
                "nodeutil",
                "property",
                "status",
                "rsc_defaults",
                "op_defaults");
    }

    void target(String tag) {
        String id = words.take("a name").text();
        Element target = tree.add("acls", tag, words.line());
        target.setAttribute("id", id);
        words.takeWhile(WordQueue::isId)
                .forEach(role -> tree.add(target, "role", role.line()).setAttribute("id", role.text()));
    }

    /** Passes over pairs, words such as {@code ref:ID}, and these keywords. */
    static void skip(WordQueue words, String... keywords) {
        Set<String> known = Set.of(keywords);
        words.takeWhile(word -> word.isPair() || word.text().contains(":") || known.contains(word.keyword()));
    }

    private void begin(String section, String tag) {
        tree.add(section, tag, words.line())
                .setAttribute("id", words.id("an id").text());
    }

    private boolean recipient() {
        if (!words.skip("to")) {
            return words.skip("}");
        }
        words.skip("{");
        words.take("a recipient");
        return true;
    }

    private boolean selection() {
        if (!words.skip("{")) {
            return false;
        }
        words.takeWhile(word -> !word.is("}"));
        words.take("}");
        return true;
    }
}
