package dev.berth.ingest.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.berth.ingest.inventory.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Tells a spreadsheet program's own files from text by how they begin, since a pipe has no name and a name may lie. */
final class Workbooks {
    private static final String ZIP = "PK\3\4";
    private static final String COMPOUND_FILE = "\u00d0\u00cf\u0011\u00e0";
    private static final Pattern MARKUP = Pattern.compile("(?i)[^\\w<]{0,20}<(\\?xml|!doctype html|html|table)\\b");

    private Workbooks() {}

    static void refuse(Source source) {
        String head = head(source);
        if (head.startsWith(ZIP)) {
            throw source.error(advice(
                    head.contains("opendocument.spreadsheet")
                            ? "an OpenDocument workbook (ods)"
                            : head.contains("[Content_Types].xml") || head.contains("xl/")
                                    ? "an Excel workbook (xlsx)"
                                    : "a workbook (xlsx or ods) or another zip archive"));
        }
        if (head.startsWith(COMPOUND_FILE)) {
            throw source.error(advice("an Excel workbook (xls, or xlsx with a password)"));
        }
        if (MARKUP.matcher(head).lookingAt()) {
            throw source.error(advice("a workbook or a page in XML or HTML"));
        }
    }

    private static String advice(String kind) {
        return "it is " + kind + ", not CSV text. Open it, and save the sheet that you want as \"CSV UTF-8\".";
    }

    private static String head(Source source) {
        try (InputStream in = source.open()) {
            return new String(in.readNBytes(4096), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
