package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.Splitter;
import dev.berth.ingest.inventory.ImportException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/** Checks that whatever the text names is in it. A cluster's own configuration always passes, so one that fails has lost lines. */
final class References {
    private static final Set<String> RESOURCES =
            Set.of("primitive", "template", "group", "clone", "master", "bundle", "tag");

    private final CibTree tree;
    private final Map<String, Element> resources = new HashMap<>();
    private final Map<String, Element> byId = new HashMap<>();
    private final Set<List<String>> tagsAndIds = new HashSet<>();

    private References(CibTree tree) {
        this.tree = tree;
    }

    static void resolve(CibTree tree) {
        References references = new References(tree);
        List<Element> all = tree.all("*");
        all.forEach(references::index);
        all.forEach(references::check);
    }

    static ImportException missing(PastedLine line, String id) {
        return line.error(
                Word.shown(id)
                        + " is not defined in the text, so that is cut off, or the word is misspelt or prose. Give all that crm configure show prints.");
    }

    private void index(Element element) {
        String id = element.getAttribute("id");
        String tag = element.getTagName();
        tagsAndIds.add(List.of(tag, id));
        if (RESOURCES.contains(tag)) {
            resources.put(id, element);
        }
        if (!Set.of("obj_ref", "resource_ref", "role").contains(tag)) {
            byId.putIfAbsent(id, element);
        }
    }

    private void check(Element element) {
        switch (element.getTagName()) {
            case "rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket" ->
                Stream.of("rsc", "with-rsc", "first", "then")
                        .filter(element::hasAttribute)
                        .forEach(side -> require(element, element.getAttribute(side), resources::containsKey));
            case "resource_ref" -> require(element, element.getAttribute("id"), resources::containsKey);
            case "obj_ref", "role" -> require(element, element.getAttribute("id"), byId::containsKey);
            case "fencing-level" ->
                Splitter.on(',')
                        .split(element.getAttribute("devices"))
                        .forEach(id -> require(element, id, resources::containsKey));
            default -> {}
        }
        if (element.hasAttribute("template")) {
            require(element, element.getAttribute("template"), id -> tagsAndIds.contains(List.of("template", id)));
        }
        if (element.hasAttribute("id-ref")) {
            element.setAttribute("id-ref", target(element, element.getAttribute("id-ref")));
        }
    }

    /** {@code $id-ref} may also name a resource or a constraint, and then means the first list or rule in it. */
    private String target(Element reference, String id) {
        String tag = reference.getTagName();
        if (tagsAndIds.contains(List.of(tag, id))) {
            return id;
        }
        return Stream.ofNullable(resources.getOrDefault(id, byId.get(id)))
                .flatMap(owner -> CibTree.children(owner).stream())
                .filter(child -> child.getTagName().equals(tag) && child.hasAttribute("id"))
                .map(child -> child.getAttribute("id"))
                .findFirst()
                .orElseThrow(
                        () -> tree.lineOf(reference)
                                .error(
                                        Word.shown(id)
                                                + " is the id of nothing in the text. crm does not always show an id that is referred to: write $id=ID before that list, or $ID: before that pair, or give the output of cibadmin --query."));
    }

    private void require(Element user, String id, Predicate<String> defined) {
        if (!defined.test(id)) {
            throw missing(tree.lineOf(user), id);
        }
    }
}
