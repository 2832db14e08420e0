package dev.berth.ingest.pacemaker.crm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.w3c.dom.Element;

/** Nodes, tags, properties and defaults. */
record ClusterSyntax(CibTree tree, WordQueue words, AttributeSyntax attributes) {
    private static final List<String> NODE_TYPES = List.of("normal", "member", "ping", "remote");

    /** {@code node [ID:|$id=ID] NAME[:TYPE]} */
    void node() {
        Element node = tree.add("nodes", "node", words.line());
        Optional<String> id = leadingId();
        Word word = words.id("a node's name");
        int colon = word.text().indexOf(':');
        String name = colon < 0 ? word.text() : word.text().substring(0, colon);
        node.setAttribute("id", id.orElse(name));
        node.setAttribute("uname", name);
        if (colon >= 0) {
            node.setAttribute("type", Values.oneOf(word, word.text().substring(colon + 1), NODE_TYPES));
        }
        attributes.description(node);
        attributes.implicitList(node, "instance_attributes");
        attributes.lists(node, Map.of("attributes", "instance_attributes", "utilization", "utilization"));
    }

    void tag() {
        Element tag = tree.add("tags", "tag", words.line());
        tag.setAttribute(
                "id",
                words.takeIf(Word::isLabel)
                        .map(Word::label)
                        .orElseGet(() -> words.id("an id").text()));
        do {
            Word member = words.id("a resource");
            tree.add(tag, "obj_ref", member.line()).setAttribute("id", member.text());
        } while (words.hasNext());
    }

    /** {@code property [ID:|$id=ID] [rule..] NAME=VALUE..}, and the defaults likewise. */
    void settings(String section, String tag, String usualId) {
        Element set = tree.add(section, tag, words.line());
        Optional<String> id = leadingId();
        attributes.list(set, id.isPresent());
        if (!set.hasAttribute("id-ref")) {
            set.setAttribute("id", id.orElse(usualId));
        }
    }

    private Optional<String> leadingId() {
        return words.option("$id")
                .map(Word::value)
                .or(() -> words.takeIf(Word::isLabel).map(Word::label));
    }
}
