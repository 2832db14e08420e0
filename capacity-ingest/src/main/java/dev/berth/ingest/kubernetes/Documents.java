package dev.berth.ingest.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.berth.core.model.Excerpts;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The JSON or YAML values of one file, without the logs that {@code cluster-info dump} prints between them.
 *
 * @param openEnded whether it is YAML that stops in a word, with no line break or bracket to show that the word is whole
 */
record Documents(List<JsonNode> values, boolean yaml, boolean openEnded) {
    static final String ADVICE = "Give the output of: kubectl get nodes,pods,daemonsets -A -o json";

    private static final Pattern LOG_START = Pattern.compile("(?m)^==== START (logs for [^\\r\\n]* ====)");
    private static final Pattern LAST_WORDS = Pattern.compile("(?m)^Cluster info dumped to .*");
    private static final Pattern JSON_START = Pattern.compile("\\s*+([{\\[]|//)");
    private static final Pattern ARCHIVE_START = Pattern.compile("(?s)PK\\x03\\x04|.{257}ustar[ \\x00]");

    /** A code fence, a prompt with its command, or one of kubectl's messages. */
    private static final Pattern PASTED_START = Pattern.compile(
            "\\s*+(```.*|(?!#).{0,200}[$#>%] (kubectl|oc) .*|Warning: .*|[Ee]rror(:| from server).*|[EW]\\d{4} .*)");

    static Documents of(Source file) {
        Source source = file.gunzipped();
        String text = LAST_WORDS.matcher(text(source)).replaceFirst("");
        try {
            return parse(source, text);
        } catch (ImportException e) {
            Matcher pasted = PASTED_START.matcher(text);
            if (pasted.lookingAt()) {
                throw source.error("it begins with \"" + Excerpts.value(pasted.group(1))
                        + "\", which is no JSON or YAML. Keep only what kubectl prints on standard output.");
            }
            throw e;
        }
    }

    private static Documents parse(Source source, String text) {
        if (!JSON_START.matcher(text).lookingAt()) {
            return ofYaml(source, text);
        }
        try {
            List<JsonNode> values = new ArrayList<>();
            source.withText(text).forEachJson(ADVICE, values::add);
            return new Documents(values, false, false);
        } catch (ImportException notJson) {
            // YAML may begin with a bracket too.
            try {
                return ofYaml(source, text);
            } catch (ImportException notYaml) {
                throw notJson;
            }
        }
    }

    private static Documents ofYaml(Source source, String text) {
        boolean openEnded = !text.isEmpty() && CharMatcher.noneOf("\r\n]}").matches(text.charAt(text.length() - 1));
        return new Documents(YamlTrees.of(source, text), true, openEnded);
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
