package dev.berth.ingest.pacemaker.crm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** The CIB that is being built, and the line that each of its elements came from. */
final class CibTree {
    private final Document document;
    private final Element configuration;
    private final Map<String, Element> sections = new HashMap<>();
    private final IdentityHashMap<Node, PastedLine> lines = new IdentityHashMap<>();

    CibTree(Document document) {
        this.document = document;
        configuration = add((Element) document.appendChild(document.createElement("cib")), "configuration");
    }

    Element root() {
        return document.getDocumentElement();
    }

    Element section(String name) {
        return sections.computeIfAbsent(name, tag -> add(configuration, tag));
    }

    List<Element> sections() {
        return children(configuration);
    }

    /** A new element at the end of a section. */
    Element add(String section, String tag, PastedLine line) {
        return add(section(section), tag, line);
    }

    Element add(Element parent, String tag, PastedLine line) {
        Element child = add(parent, tag);
        lines.put(child, line);
        return child;
    }

    static Element add(Element parent, String tag) {
        return (Element) parent.appendChild(parent.getOwnerDocument().createElement(tag));
    }

    /** A copy of an element of another document, at the end of a section. */
    Element adopt(String section, Element foreign, PastedLine line) {
        Element copy = (Element) section(section).appendChild(document.importNode(foreign, true));
        lines.put(copy, line);
        return copy;
    }

    /** Its own, or that of what it is in. */
    PastedLine lineOf(Node node) {
        PastedLine line = lines.get(node);
        return line != null ? line : lineOf(node.getParentNode());
    }

    /** In document order; {@code *} is any tag. */
    List<Element> all(String tag) {
        return within(configuration, tag);
    }

    static List<Element> within(Element root, String tag) {
        NodeList found = root.getElementsByTagName(tag);
        List<Element> all = new ArrayList<>();
        for (int i = 0, count = found.getLength(); i < count; i++) {
            all.add((Element) found.item(i));
        }
        return all;
    }

    static List<Element> children(Element parent) {
        List<Element> children = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element each) {
                children.add(each);
            }
        }
        return children;
    }
}
