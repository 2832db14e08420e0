package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.CharMatcher;
import dev.berth.ingest.inventory.ImportException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes off what a terminal, a mailer or a web page has added to the text. */
final class Paste {
    private static final int MOST_LINES = 100_000;
    private static final int LONGEST_PROMPT = 300;
    private static final Pattern COLOUR = Pattern.compile("\\e(?:\\[[0-9;?]{0,40}[A-Za-z]|\\(B)|\\x0f");
    private static final Pattern INVISIBLE = Pattern.compile("[\\u200b\\u2060\\ufeff]");
    private static final Pattern WIDE_SPACE = Pattern.compile("[\\p{Zs}\\f]");
    private static final CharMatcher CONTROL = CharMatcher.javaIsoControl().and(CharMatcher.isNot('\t'));
    private static final CharMatcher MARGIN = CharMatcher.anyOf("> \t");

    private static final String PROMPT = "(?:\\[[^]]*] ?|[^\\s=]*[@:~][^\\s=]* ?|root |(?:ba)?sh-[\\d.]+)?[#$%>]";
    private static final String CRM_PROMPT = "crm\\([^)]*\\)\\w*# *";
    private static final Pattern TYPED = Pattern.compile("^" + CRM_PROMPT);
    private static final Pattern SHOW = Pattern.compile(
            "(?:(?:" + PROMPT + ")? *(?:sudo +)?crm +(?:-\\S+ +(?:plain +)?)*|" + CRM_PROMPT
                    + ")(?:conf\\w* +)?show\\b *(.*)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern WHOLE =
            Pattern.compile("(?:obscure:\\S+ *)*(?:\\| *(?:cat|less|more|tee)\\b[^|]*|>.*|:)?");

    /** An idle prompt, the fence of a block of code, and what a script for {@code crm -f} has around its statements. */
    private static final Pattern FRAME = Pattern.compile(
            "(?!#)" + PROMPT + "(?: *(?:(?:sudo +)?crm(?: +conf\\w*)?|cat +\\S+))?|```\\w*|(?:" + CRM_PROMPT
                    + ")?(?:configure|verify|commit|end|quit|exit|bye)|" + CRM_PROMPT,
            Pattern.CASE_INSENSITIVE);

    private Paste() {}

    /** Prompts come back as blank lines. */
    static List<PastedLine> lines(String text) {
        if (text.lines().count() > MOST_LINES) {
            throw new ImportException(
                    "it is not XML, and is past the limit of 100,000 lines for crm's text. " + CrmText.ADVICE);
        }
        List<PastedLine> lines = new ArrayList<>();
        text.lines().forEach(raw -> lines.add(line(lines.size() + 1, raw)));
        return lines;
    }

    private static PastedLine line(int number, String raw) {
        String plain = INVISIBLE.matcher(COLOUR.matcher(raw).replaceAll("")).replaceAll("");
        plain = WIDE_SPACE.matcher(plain).replaceAll(" ");
        String text = MARGIN.trimLeadingFrom(plain);
        String margin = plain.substring(0, plain.length() - text.length());
        int depth = CharMatcher.is('>').countIn(margin);
        PastedLine line = new PastedLine(number, depth, margin.length() - margin.lastIndexOf('>') - 1, text.strip());
        int control = CONTROL.indexIn(text);
        if (control >= 0) {
            throw line.error("it has the control character U+%04X, so it is not plain text. %s"
                    .formatted((int) text.charAt(control), CrmText.ADVICE));
        }
        return isPrompt(line)
                ? new PastedLine(number, depth, 0, "")
                : new PastedLine(
                        number, depth, line.indent(), TYPED.matcher(line.text()).replaceFirst(""));
    }

    private static boolean isPrompt(PastedLine line) {
        if (line.text().length() > LONGEST_PROMPT) {
            return false;
        }
        Matcher show = SHOW.matcher(line.text());
        if (!show.matches()) {
            return FRAME.matcher(line.text()).matches();
        }
        boolean comment =
                line.text().startsWith("#") && !CharMatcher.anyOf("|:").matchesAnyOf(show.group(1));
        if (!comment && !WHOLE.matcher(show.group(1)).matches()) {
            throw line.error(
                    "this command shows only part of the configuration, so constraints may be missing. Give all that crm configure show prints.");
        }
        return true;
    }
}
