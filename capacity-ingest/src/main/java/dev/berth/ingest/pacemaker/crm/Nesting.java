package dev.berth.ingest.pacemaker.crm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.w3c.dom.Element;

/** The text lists resources side by side, in any order. This moves each into the group, clone or bundle that names it. */
final class Nesting {
    /** Stands for the resource with its id until then. */
    static final String MEMBER = "member";

    /** An operation of the primitive in its {@code rsc}, from a statement of its own. */
    static final String MONITOR = "op";

    private final CibTree tree;
    private final Map<String, Element> byId = new HashMap<>();
    private final Map<String, PastedLine> taken = new HashMap<>();

    private Nesting(CibTree tree) {
        this.tree = tree;
    }

    static void apply(CibTree tree) {
        Nesting nesting = new Nesting(tree);
        List<Element> all = CibTree.children(tree.section("resources"));
        all.forEach(resource -> nesting.byId.put(resource.getAttribute("id"), resource));
        all.forEach(nesting::fill);
        all.stream().filter(each -> each.getTagName().equals(MONITOR)).forEach(nesting::attach);
    }

    private void fill(Element parent) {
        for (Element child : CibTree.children(parent)) {
            boolean inline = Set.of("primitive", "group").contains(child.getTagName());
            // An xml statement spells out its members, and crm prints each of them as a statement too.
            if (child.getTagName().equals(MEMBER) || (inline && byId.containsKey(child.getAttribute("id")))) {
                parent.replaceChild(take(parent, child), child);
            } else if (inline) {
                fill(child);
            }
        }
    }

    private Element take(Element parent, Element place) {
        PastedLine line = tree.lineOf(place);
        String id = place.getAttribute("id");
        Element member = byId.get(id);
        if (member == null) {
            throw References.missing(line, id);
        }
        boolean cloned = Set.of("clone", "master").contains(parent.getTagName());
        if (!member.getTagName().equals("primitive")
                && !(cloned && member.getTagName().equals("group"))) {
            throw line.error(Word.shown(id) + " is a " + member.getTagName() + ", which cannot be in a "
                    + parent.getTagName() + ".");
        }
        PastedLine earlier = taken.putIfAbsent(id, line);
        if (earlier != null) {
            throw line.error(
                    Word.shown(id) + " is already a member, in " + earlier.name() + ", and can be in only one place.");
        }
        return member;
    }

    private void attach(Element operation) {
        Element primitive = byId.get(operation.getAttribute("rsc"));
        if (primitive == null || !primitive.getTagName().equals("primitive")) {
            throw tree.lineOf(operation)
                    .error(Word.shown(operation.getAttribute("rsc")) + " is no primitive of this text.");
        }
        operation.removeAttribute("rsc");
        CibTree.add(primitive, "operations").appendChild(operation);
    }
}
