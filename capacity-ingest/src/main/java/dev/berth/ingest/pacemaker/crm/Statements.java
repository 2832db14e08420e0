package dev.berth.ingest.pacemaker.crm;

import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides for each line whether it begins a statement, goes on with one, or is a comment or the mail around them. */
final class Statements {
    private static final Pattern BUILT_IN_ATTRIBUTE =
            Pattern.compile("#(?:uname|id|kind|is_dc|cluster-name|site-name|ra-version|health\\S*)");
    private static final Pattern WANTS_AN_ATTRIBUTE = Pattern.compile("(?i)rule|and|or|(?:not_)?defined|\\S+:|\\$\\S+");
    private static final Pattern BUNDLED = Pattern.compile("(?i)primitive(?:\\s++\\S++)?(?:\\s+meta\\s.*|\\s+\\\\)?");
    private static final Pattern MESSAGE_OF_CRM = Pattern.compile("(?:INFO|WARNING|ERROR): ");
    private static final Pattern SNIP = Pattern.compile("(?i)[\\[<(]? ?(?:\\.{3,}|\\u2026|snip|snipped|cut) ?[]>)]?");
    private static final Pattern LIKE_CONFIGURATION =
            Pattern.compile("\\\\$|^[\\w$-]+=|^(?:op|params|meta|rule) .*[=:]");

    private final int depth;
    private final Warnings warnings;
    private final List<Statement> all = new ArrayList<>();

    /** The one that the next line may go on with. */
    private @Nullable Statement open;

    private boolean inComment;

    private Statements(int depth, Warnings warnings) {
        this.depth = depth;
        this.warnings = warnings;
    }

    static List<Statement> of(List<PastedLine> lines, Warnings warnings) {
        List<PastedLine> commands =
                lines.stream().filter(PastedLine::beginsCommand).toList();
        int depth = commands.stream()
                .collect(Collectors.groupingBy(PastedLine::depth, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue(Comparator.naturalOrder()))
                .map(Map.Entry::getKey)
                .orElse(0);
        lines.stream()
                .filter(line -> line.depth() == depth || commands.isEmpty())
                .forEach(OtherText::refuse);
        Statements statements = new Statements(depth, warnings);
        lines.forEach(statements::read);
        if (statements.all.isEmpty()) {
            throw new ImportException("it has no configuration. " + CrmText.ADVICE);
        }
        PastedLine last = statements.all.get(statements.all.size() - 1).last();
        if (last.isContinued()) {
            throw last.error("it ends with a backslash and nothing follows, so the text is cut off. Give all of it.");
        }
        return statements.all;
    }

    private void read(PastedLine line) {
        Statement current = open;
        if (line.text().isEmpty()) {
            inComment = false;
            pause();
        } else if (!all.isEmpty() && SNIP.matcher(line.text()).matches()) {
            throw line.error("something was cut out here, so constraints may be missing. Give the whole text.");
        } else if (MESSAGE_OF_CRM.matcher(line.text()).lookingAt()) {
            pause();
            warnings.add(line.name(), "it is a message of crm's, and is left out");
        } else if (inComment || isComment(line)) {
            comment(line);
        } else if (current != null && current.last().isContinued() && line.depth() == depth) {
            continueWith(current, line);
        } else if (line.beginsCommand() && (current == null || !isArgument(current, line))) {
            begin(line);
        } else if (current != null
                && (line.depth() == depth || line.number() == current.last().number() + 1)) {
            current.parts().add(new Statement.Part(line, true));
            warnings.add(line.name(), "it is read as the rest of the line above, which a mailer seems to have wrapped");
        } else if (line.depth() != depth
                && !LIKE_CONFIGURATION.matcher(line.text()).find()) {
            pause();
            warnings.add(
                    line.name(), "it is not quoted as the configuration is, so it is left out as the mail's own text");
        } else {
            throw line.error(
                    Word.shown(line.firstWord())
                            + " begins no statement of crm configure show. If the line is prose, delete it or put # before it; if its beginning is missing, give the whole text.");
        }
    }

    /** Only a backslash carries a statement over blank lines, comments and a reader's remarks. */
    private void pause() {
        if (open != null && !open.last().isContinued()) {
            open = null;
        }
    }

    /** A line that was broken inside a rule may begin with an attribute such as {@code #uname}. */
    private boolean isComment(PastedLine line) {
        if (!line.text().startsWith("#")) {
            return false;
        }
        return open == null
                || !(BUILT_IN_ATTRIBUTE.matcher(line.firstWord()).matches()
                        || (line.firstWord().length() > 1
                                && WANTS_AN_ATTRIBUTE
                                        .matcher(open.last().lastWord())
                                        .matches()));
    }

    /** As in crmsh, a backslash continues a comment, so one # puts a whole statement aside. */
    private void comment(PastedLine line) {
        if (inComment && line.beginsCommand()) {
            throw line.error(
                    "the comment above ends with a backslash, which would hide this statement. Delete one of them.");
        }
        pause();
        inComment = open == null && line.isContinued();
    }

    private void continueWith(Statement current, PastedLine line) {
        if (line.beginsCommand() && line.indent() <= current.first().indent() && !isArgument(current, line)) {
            throw current.last()
                    .error(
                            "it ends with a backslash, but " + line.name()
                                    + " begins another statement, so something is missing. Put it back, or delete the backslash.");
        }
        current.parts().add(new Statement.Part(line, false));
    }

    /** Two commands are also words within a statement: {@code op monitor}, and a bundle's {@code primitive ID}. */
    private static boolean isArgument(Statement current, PastedLine line) {
        return current.last().lastWord().equalsIgnoreCase("op")
                || (current.command() == Command.BUNDLE
                        && BUNDLED.matcher(line.text()).matches());
    }

    private void begin(PastedLine line) {
        if (line.depth() != depth) {
            throw line.error("it begins like a statement, but is not quoted as the configuration is."
                    + " Delete it, or give it the same > marks.");
        }
        open = new Statement(
                Command.of(line.firstWord()).orElseThrow(), new ArrayList<>(List.of(new Statement.Part(line, false))));
        all.add(open);
    }
}
