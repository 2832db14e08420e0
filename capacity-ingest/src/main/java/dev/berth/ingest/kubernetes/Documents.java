package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON or YAML values of one file, without the logs that {@code cluster-info dump} prints between them. */
record Documents(List<JsonNode> values, boolean yaml) {
    static final String ADVICE = "Give the output of: kubectl get nodes,pods,daemonsets -A -o json";

    private static final Pattern LOG_START = Pattern.compile("(?m)^==== START (logs for [^\\r\\n]* ====)");
    private static final Pattern LAST_WORDS = Pattern.compile("(?m)^Cluster info dumped to .*");
    private static final Pattern JSON_START = Pattern.compile("\\s*+([{\\[]|//)");
    private static final Pattern ARCHIVE_START = Pattern.compile("(?s)PK\\x03\\x04|.{257}ustar[ \\x00]");

    static Documents of(Source file) {
        Source source = file.gunzipped();
        String text = LAST_WORDS.matcher(text(source)).replaceFirst("");
        if (!JSON_START.matcher(text).lookingAt()) {
            return new Documents(YamlTrees.of(source, text), true);
        }
        try {
            List<JsonNode> values = new ArrayList<>();
            source.withText(text).forEachJson(ADVICE, values::add);
            return new Documents(values, false);
        } catch (ImportException notJson) {
            // YAML may begin with a bracket too.
            try {
                return new Documents(YamlTrees.of(source, text), true);
            } catch (ImportException notYaml) {
                throw notJson;
            }
        }
    }

    private static String text(Source source) {
        String text;
        try {
            text = source.text();
        } catch (ImportException notText) {
            // A log may hold any bytes.
            text = source.lossyText();
            if (!ARCHIVE_START.matcher(text).lookingAt()
                    && withoutLogs(source, text).contains("\ufffd")) {
                throw source.error("it is not UTF-8 text. Save it as UTF-8.");
            }
        }
        if (ARCHIVE_START.matcher(text).lookingAt()) {
            throw source.error("it is an archive. Unpack it, and give the folder.");
        }
        return withoutLogs(source, text);
    }

    /** Their line breaks stay, so that an error names the right line. */
    private static String withoutLogs(Source source, String text) {
        StringBuilder rest = new StringBuilder();
        Matcher start = LOG_START.matcher(text);
        int from = 0;
        while (start.find(from)) {
            // It follows the log's last byte, which need not end a line.
            String endMark = "==== END " + start.group(1);
            int end = text.indexOf(endMark, start.end());
            if (end < 0) {
                throw source.error("it is cut off inside a pod's log, so pods may be missing. Make the dump again.");
            }
            rest.append(text, from, start.start())
                    .append(CharMatcher.is('\n').retainFrom(text.substring(start.start(), end)));
            from = end + endMark.length();
        }
        return from == 0 ? text : rest.append(text, from, text.length()).toString();
    }
}
