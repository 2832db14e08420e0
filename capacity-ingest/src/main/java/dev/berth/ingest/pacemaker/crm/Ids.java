package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.w3c.dom.Element;

/** Gives rules and lists the ids that crmsh would, such as {@code ID-rule}, since warnings and reservations are named by them. */
final class Ids {
    private static final int LONGEST_STEM = 250;

    private final Set<String> used = new HashSet<>();
    private final Map<String, Integer> repeats = new HashMap<>();

    private Ids() {}

    static void complete(CibTree tree) {
        Ids ids = new Ids();
        tree.all("*").forEach(element -> ids.used.add(element.getAttribute("id")));
        tree.sections().forEach(section -> ids.complete(section, section.getTagName()));
    }

    private void complete(Element parent, String stem) {
        for (Element child : CibTree.children(parent)) {
            String tag = child.getTagName();
            if (!child.hasAttribute("id") && !child.hasAttribute("id-ref")) {
                child.setAttribute(
                        "id",
                        unused(stem + "-"
                                + switch (tag) {
                                    case "nvpair" -> child.getAttribute("name");
                                    case "op" -> child.getAttribute("name") + "-" + child.getAttribute("interval");
                                    case "date_expression" -> "expression";
                                    default -> tag;
                                }));
            }
            String own = child.getAttribute(child.hasAttribute("uname") ? "uname" : "id");
            complete(child, tag.equals("operations") ? stem : Ascii.truncate(own, LONGEST_STEM, ""));
        }
    }

    private String unused(String wanted) {
        String id = wanted;
        while (!used.add(id)) {
            id = wanted + "-" + (repeats.merge(wanted, 1, Integer::sum) - 1);
        }
        return id;
    }
}
