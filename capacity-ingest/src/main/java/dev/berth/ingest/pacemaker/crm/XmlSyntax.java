package dev.berth.ingest.pacemaker.crm;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilder;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** {@code xml <ELEMENT>}, which crm prints for whatever its own syntax cannot say. */
record XmlSyntax(CibTree tree, DocumentBuilder parser) {
    void read(Statement statement) {
        PastedLine line = statement.first();
        String text = statement.parts().stream().map(Statement.Part::text).collect(Collectors.joining(" "));
        Element element;
        try {
            element = parser.parse(new InputSource(
                            new StringReader(text.substring("xml".length()).strip())))
                    .getDocumentElement();
        } catch (SAXException | IOException e) {
            throw line.error("the xml statement is not valid XML: " + e.getMessage());
        }
        switch (element.getTagName()) {
            case "fencing-topology", "rsc_defaults", "op_defaults", "tags", "alerts" ->
                CibTree.children(element).forEach(child -> tree.adopt(element.getTagName(), child, line));
            default -> tree.adopt(section(element, line), element, line);
        }
    }

    private static String section(Element element, PastedLine line) {
        return switch (element.getTagName()) {
            case "node" -> "nodes";
            case "primitive", "template", "group", "clone", "master", "bundle" -> "resources";
            case "rsc_location", "rsc_colocation", "rsc_order", "rsc_ticket" -> "constraints";
            case "cluster_property_set" -> "crm_config";
            case "meta_attributes" -> defaults(element, line);
            case "tag" -> "tags";
            case "alert" -> "alerts";
            case "acl_role", "acl_user", "acl_target", "acl_group" -> "acls";
            default ->
                throw line.error(Word.shown(element.getTagName()) + " is no element that an xml statement can give.");
        };
    }

    /** crm prints both kinds of defaults alike, so only what they set tells them apart. */
    private static String defaults(Element set, PastedLine line) {
        List<Boolean> ofOperations = CibTree.within(set, "nvpair").stream()
                .map(pair -> pair.getAttribute("name"))
                .map(name -> ResourceSyntax.OPERATION_FIELDS.contains(name) && !name.equals("requires"))
                .distinct()
                .toList();
        if (!CibTree.within(set, "op_expression").isEmpty() || ofOperations.equals(List.of(true))) {
            return "op_defaults";
        }
        if (ofOperations.size() > 1) {
            throw line.error(
                    "these defaults may be for resources or for operations. Put <rsc_defaults> or <op_defaults> around them.");
        }
        return "rsc_defaults";
    }
}
