package dev.berth.ingest.pacemaker.crm;

import java.util.List;
import java.util.Map;
import org.w3c.dom.Element;

/** {@code fencing_topology [NODE:|attr:NAME=VALUE|pattern:PATTERN] DEVICE[,DEVICE].. ..}, with the levels in order. */
record FencingSyntax(CibTree tree, WordQueue words) {
    private static final int MOST_LEVELS = 9;
    private static final String BY_ATTRIBUTE = "attr:";
    private static final String BY_PATTERN = "pattern:";

    /** Levels with no target are for each node, so this is read once the nodes are known. */
    void read() {
        List<Word> forAll = levels();
        if (!forAll.isEmpty()) {
            for (Element node : CibTree.children(tree.section("nodes"))) {
                String name = node.getAttribute("uname");
                add(name + ":", Map.of("target", name), forAll);
            }
            return;
        }
        while (words.hasNext()) {
            Word target = words.take("a target");
            List<Word> levels = levels();
            if (levels.isEmpty()) {
                throw target.error("has no devices after it, so the statement may be cut off.");
            }
            add(target.text(), target(target), levels);
        }
    }

    private List<Word> levels() {
        return words.takeWhile(word -> !word.isLabel()
                && !word.keyword().startsWith(BY_ATTRIBUTE)
                && !word.keyword().startsWith(BY_PATTERN));
    }

    private static Map<String, String> target(Word word) {
        if (word.isLabel()) {
            return Map.of("target", word.label());
        }
        if (word.keyword().startsWith(BY_PATTERN)) {
            return Map.of("target-pattern", word.text().substring(BY_PATTERN.length()));
        }
        if (!word.isPair()) {
            throw word.error("should be written attr:NAME=VALUE.");
        }
        return Map.of("target-attribute", word.name().substring(BY_ATTRIBUTE.length()), "target-value", word.value());
    }

    private void add(String written, Map<String, String> target, List<Word> levels) {
        if (levels.size() > MOST_LEVELS) {
            throw levels.get(MOST_LEVELS)
                    .error("is one level too many, as Pacemaker has " + MOST_LEVELS + " for a node.");
        }
        for (int i = 0; i < levels.size(); i++) {
            Word devices = levels.get(i);
            Element level = tree.add("fencing-topology", "fencing-level", devices.line());
            // The text gives a level no id, and warnings name one by it.
            level.setAttribute("id", "fencing_topology " + written + " " + devices.text());
            level.setAttribute("index", Integer.toString(i + 1));
            level.setAttribute("devices", devices.text());
            target.forEach(level::setAttribute);
        }
    }
}
