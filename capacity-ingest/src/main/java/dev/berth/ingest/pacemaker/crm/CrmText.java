package dev.berth.ingest.pacemaker.crm;

import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.io.IOException;
import java.util.Comparator;
import javax.xml.parsers.DocumentBuilder;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Reads the text of {@code crm configure show} into the CIB that it stands for, which has no status. */
public final class CrmText {
    public static final String ADVICE =
            "Give the output of cibadmin --query or of crm configure show, or a pe-input file.";

    private static final int MOST_BYTES = 4 << 20;
    private static final String FEATURE_SET_OF_3 = "3.20.0";

    private final CibTree tree;
    private final DocumentBuilder parser;
    private final Warnings warnings;

    private CrmText(CibTree tree, DocumentBuilder parser, Warnings warnings) {
        this.tree = tree;
        this.parser = parser;
        this.warnings = warnings;
    }

    /** The parser makes the document, and reads the {@code xml} statements. */
    public static Document read(Source source, DocumentBuilder parser, Warnings warnings) throws IOException {
        if (source.open().readNBytes(MOST_BYTES + 1).length > MOST_BYTES) {
            throw source.error("it is not XML, and is past the limit of 4 MiB for crm's text. " + ADVICE);
        }
        String text = source.text();
        Document document = parser.newDocument();
        try {
            new CrmText(new CibTree(document), parser, warnings).read(source.name(), text);
        } catch (ImportException e) {
            throw source.error(String.valueOf(e.getMessage()));
        }
        return document;
    }

    private void read(String name, String text) {
        Statements.of(Paste.lines(text), warnings).stream()
                .sorted(Comparator.comparing(statement -> statement.command() == Command.FENCING_TOPOLOGY))
                .forEach(this::read);
        new Repeats(tree, warnings).settle();
        Nesting.apply(tree);
        Ids.complete(tree);
        References.resolve(tree);
        if (tree.all("nvpair").stream().anyMatch(CrmText::showsPacemaker3)) {
            tree.root().setAttribute("crm_feature_set", FEATURE_SET_OF_3);
        }
        // A text that lost whole statements at either end is still well formed.
        if (!tree.section("nodes").hasChildNodes()) {
            warnings.add(
                    name,
                    "it has no node statement, which crm configure show prints first; check that nothing is cut off");
        }
        if (!tree.section("crm_config").hasChildNodes()) {
            warnings.add(
                    name,
                    "it has no property statement, which crm configure show prints after the constraints; check that nothing is cut off");
        }
    }

    /** Some defaults go by the feature set, which the text lacks. */
    private static boolean showsPacemaker3(Element pair) {
        return pair.getAttribute("name").equals("dc-version")
                && pair.getAttribute("value").matches("[3-9]\\..*");
    }

    private void read(Statement statement) {
        if (statement.command() == Command.XML) {
            new XmlSyntax(tree, parser).read(statement);
            return;
        }
        WordQueue words = new WordQueue(statement, warnings);
        AttributeSyntax attributes = new AttributeSyntax(tree, words, warnings);
        ClusterSyntax cluster = new ClusterSyntax(tree, words, attributes);
        ResourceSyntax resources = new ResourceSyntax(tree, words, attributes);
        ConstraintSyntax constraints = new ConstraintSyntax(tree, words);
        LeftOutSyntax leftOut = new LeftOutSyntax(tree, words);
        switch (statement.command()) {
            case NODE -> cluster.node();
            case TAG -> cluster.tag();
            case PROPERTY -> cluster.settings("crm_config", "cluster_property_set", "cib-bootstrap-options");
            case RSC_DEFAULTS -> cluster.settings("rsc_defaults", "meta_attributes", "rsc-options");
            case OP_DEFAULTS -> cluster.settings("op_defaults", "meta_attributes", "op-options");
            case PRIMITIVE -> resources.primitive("primitive");
            case RSC_TEMPLATE -> resources.primitive("template");
            case MONITOR -> resources.monitor();
            case GROUP -> resources.group();
            case CLONE -> resources.cloned("clone");
            case MS, MASTER -> resources.cloned("master");
            case BUNDLE -> resources.bundle();
            case LOCATION -> constraints.location();
            case COLOCATION, COLLOCATION -> constraints.colocation();
            case ORDER -> constraints.order();
            case RSC_TICKET -> constraints.ticket();
            case FENCING_TOPOLOGY -> new FencingSyntax(tree, words).read();
            case ALERT -> leftOut.alert();
            case ROLE -> leftOut.rights("acl_role");
            case USER -> leftOut.rights("acl_user");
            case ACL_TARGET -> leftOut.target("acl_target");
            case ACL_GROUP -> leftOut.target("acl_group");
            case XML -> throw new IllegalStateException("XML has no words");
        }
        words.end();
    }
}
