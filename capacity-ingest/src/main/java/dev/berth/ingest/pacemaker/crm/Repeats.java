package dev.berth.ingest.pacemaker.crm;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Warnings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.w3c.dom.Element;

/** What is said twice. Properties and defaults add up, as when they are typed in turn, and any other repeated id is refused. */
record Repeats(CibTree tree, Warnings warnings) {
    void settle() {
        List.of("crm_config", "rsc_defaults", "op_defaults").forEach(this::merge);
        refuse("nodes");
        refuse("resources", "constraints", "tags");
    }

    private void refuse(String... sections) {
        Map<String, Element> seen = new HashMap<>();
        for (String section : sections) {
            for (Element each : CibTree.children(tree.section(section))) {
                Element earlier = each.hasAttribute("id") ? seen.putIfAbsent(each.getAttribute("id"), each) : null;
                if (earlier != null) {
                    throw twice(earlier, each);
                }
            }
        }
    }

    private void merge(String section) {
        Map<String, Element> firsts = new HashMap<>();
        ListMultimap<List<String>, Element> pairs = ArrayListMultimap.create();
        for (Element set : CibTree.children(tree.section(section))) {
            Element first = set.hasAttribute("id") ? firsts.putIfAbsent(set.getAttribute("id"), set) : null;
            List<Element> own = CibTree.children(set);
            if (first != null) {
                if (hasRule(first) || hasRule(set)) {
                    throw twice(first, set);
                }
                own.stream()
                        .filter(pair -> pair.hasAttribute("name"))
                        .forEach(pair -> override(pairs.removeAll(key(set, pair)), pair));
                own.forEach(first::appendChild);
                tree.section(section).removeChild(set);
            }
            own.forEach(pair -> pairs.put(key(set, pair), pair));
        }
    }

    private static List<String> key(Element set, Element pair) {
        return List.of(set.getAttribute("id"), pair.getAttribute("name"));
    }

    private void override(List<Element> earlier, Element pair) {
        for (Element old : earlier) {
            old.getParentNode().removeChild(old);
            if (!old.getAttribute("value").equals(pair.getAttribute("value"))) {
                warnings.add(
                        tree.lineOf(pair).name(),
                        Word.shown(pair.getAttribute("name")) + " is set again, and this later statement counts");
            }
        }
    }

    private static boolean hasRule(Element set) {
        return set.getFirstChild() instanceof Element first
                && first.getTagName().equals("rule");
    }

    private ImportException twice(Element earlier, Element later) {
        return tree.lineOf(later)
                .error(Word.shown(later.getAttribute("id")) + " is already defined in "
                        + tree.lineOf(earlier).name() + ". Delete one, or give it another id.");
    }
}
