package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.pacemaker.crm.CrmText;
import java.io.IOException;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.w3c.dom.Document;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Opens a CIB in any of its forms: XML or the text of the crm shell, plain or compressed with bzip2. */
final class CibFile {
    private static final int LOOKED_AT = 4096;

    private CibFile() {}

    static Document read(Source given, Warnings warnings) {
        try {
            Source source = unpacked(given);
            return isXml(source) ? parser().parse(source.open()) : CrmText.read(source, parser(), warnings);
        } catch (SAXParseException e) {
            String cause = String.valueOf(e.getMessage());
            throw given.error("line " + e.getLineNumber() + ": "
                    + (cause.contains("DOCTYPE")
                            ? "a CIB has no DOCTYPE, and none is read."
                            : "not valid XML: " + cause)
                    + " " + CrmText.ADVICE);
        } catch (SAXException | IOException e) {
            throw given.error("it cannot be read: " + e.getMessage() + ". " + CrmText.ADVICE);
        }
    }

    /** XML names its own encoding, so this looks at bytes: the first that is visible ASCII. */
    private static boolean isXml(Source source) throws IOException {
        for (byte each : source.open().readNBytes(LOOKED_AT)) {
            if (each > ' ') {
                return each == '<';
            }
        }
        return false;
    }

    private static Source unpacked(Source source) throws IOException {
        byte[] start = source.open().readNBytes(3);
        return BZip2CompressorInputStream.matches(start, start.length)
                ? Source.of(source.name(), new BZip2CompressorInputStream(source.open(), true))
                : source;
    }

    private static DocumentBuilder parser() {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", "100");
            DocumentBuilder parser = factory.newDocumentBuilder();
            // Without a handler, the parser also prints its errors.
            parser.setErrorHandler(new DefaultHandler());
            return parser;
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
