package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.pacemaker.crm.CrmText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** An element of a CIB. Its children come with {@code id-ref} resolved. */
final class Xml {
    private final Element element;
    private final Map<String, Element> byTagAndId;
    private final Source source;

    private Xml(Element element, Map<String, Element> byTagAndId, Source source) {
        this.element = element;
        this.byTagAndId = byTagAndId;
        this.source = source;
    }

    static Xml cib(Source source, Warnings warnings) {
        Element root = CibFile.read(source, warnings).getDocumentElement();
        Map<String, Element> byTagAndId = new HashMap<>();
        NodeList all = root.getElementsByTagName("*");
        for (int i = 0, count = all.getLength(); i < count; i++) {
            if (all.item(i) instanceof Element each && each.hasAttribute("id")) {
                byTagAndId.putIfAbsent(each.getTagName() + " " + each.getAttribute("id"), each);
            }
        }
        Xml cib = new Xml(root, byTagAndId, source);
        if (Set.of("crm_mon", "pacemaker-result").contains(cib.tag())) {
            throw source.error(
                    "this is a cluster's status, as crm_mon prints it, and not its configuration. " + CrmText.ADVICE);
        }
        if (!cib.tag().equals("cib") || cib.all("configuration").isEmpty()) {
            throw source.error("it is not a whole CIB, which is a <cib> with a <configuration>. " + CrmText.ADVICE);
        }
        return cib;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Xml xml && element.isSameNode(xml.element);
    }

    @Override
    public int hashCode() {
        return id().hashCode();
    }

    String tag() {
        return element.getTagName();
    }

    String id() {
        return get("id", "");
    }

    boolean has(String attribute) {
        return element.hasAttribute(attribute);
    }

    String get(String attribute, String otherwise) {
        return has(attribute) ? element.getAttribute(attribute) : otherwise;
    }

    /** For a keyword, which Pacemaker reads in any case. */
    String word(String attribute, String otherwise) {
        return get(attribute, otherwise).toLowerCase(Locale.ROOT);
    }

    boolean flag(String attribute, boolean otherwise) {
        return CibValues.flag(get(attribute, ""), otherwise);
    }

    Settings attributes() {
        Map<String, String> values = new HashMap<>();
        NamedNodeMap all = element.getAttributes();
        for (int i = 0; i < all.getLength(); i++) {
            values.put(all.item(i).getNodeName(), all.item(i).getNodeValue());
        }
        return new Settings(values);
    }

    List<Xml> children() {
        List<Xml> children = new ArrayList<>();
        for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element each) {
                children.add(new Xml(each.hasAttribute("id-ref") ? referredTo(each) : each, byTagAndId, source));
            }
        }
        return children;
    }

    /** The elements at the end of this path of tags. */
    List<Xml> all(String... path) {
        List<Xml> found = List.of(this);
        for (String tag : path) {
            found = found.stream()
                    .flatMap(parent -> parent.children().stream())
                    .filter(child -> child.tag().equals(tag))
                    .toList();
        }
        return found;
    }

    ImportException error(String cause) {
        return source.error("<" + tag() + (has("id") ? " id=\"" + id() + "\"" : "") + "> " + cause);
    }

    private Element referredTo(Element reference) {
        String id = reference.getAttribute("id-ref");
        Element target = byTagAndId.get(reference.getTagName() + " " + id);
        if (target == null) {
            throw error("refers to " + id + ", and no <" + reference.getTagName()
                    + "> has that id. Check it with crm_verify.");
        }
        if (!reference.hasAttribute("name")) {
            return target;
        }
        Element renamed = (Element) target.cloneNode(true);
        renamed.setAttribute("name", reference.getAttribute("name"));
        return renamed;
    }
}
