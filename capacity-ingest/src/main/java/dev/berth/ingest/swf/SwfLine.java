package dev.berth.ingest.swf;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** One line of data. A field that the log does not know is {@link #UNKNOWN}. */
final class SwfLine {
    static final int UNKNOWN = -1;

    private static final Splitter BLANKS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][-+]?\\d++)?");

    /** In the order of the format's version 2.2. */
    enum Field {
        JOB_NUMBER,
        SUBMIT_TIME,
        WAIT_TIME,
        RUN_TIME,
        ALLOCATED_PROCESSORS,
        AVERAGE_CPU_TIME,
        USED_MEMORY,
        REQUESTED_PROCESSORS,
        REQUESTED_TIME,
        REQUESTED_MEMORY,
        STATUS,
        USER,
        GROUP,
        EXECUTABLE,
        QUEUE,
        PARTITION,
        PRECEDING_JOB,
        THINK_TIME
    }

    private static final List<Field> FIELDS = List.of(Field.values());

    private final Source source;
    private final int number;
    private final List<String> fields;

    SwfLine(Source source, int number, String text) {
        this.source = source;
        this.number = number;
        this.fields = BLANKS.splitToList(text);
        if (fields.size() != FIELDS.size()) {
            throw source.error("line " + number + " has " + Figures.count(fields.size(), "field") + ", and a job has "
                    + FIELDS.size()
                    + ", with blanks between them and -1 for what is unknown. A comment begins with a semicolon.");
        }
        for (Field field : FIELDS) {
            if (!NUMBER.matcher(fields.get(FIELDS.indexOf(field))).matches()) {
                throw error(field, "not a number such as 12, 0.5 or -1");
            }
        }
    }

    int number() {
        return number;
    }

    int whole(Field field) {
        double value = value(field);
        if (value != Math.rint(value) || value > Integer.MAX_VALUE) {
            throw error(field, "not a whole number up to " + Integer.MAX_VALUE);
        }
        return value < 0 ? UNKNOWN : (int) value;
    }

    /** A time above 0 stays so, however short. */
    long millis(Field field) {
        double seconds = value(field);
        if (seconds > (double) Limits.DURATION.toSeconds()) {
            throw error(field, "past the limit of " + Figures.duration(Limits.DURATION) + ". Times are in seconds");
        }
        return seconds < 0 ? UNKNOWN : Math.max(seconds > 0 ? 1 : 0, Math.round(seconds * 1000));
    }

    ImportException error(Field field, String problem) {
        return source.error("line " + number + ": field " + (FIELDS.indexOf(field) + 1) + " ("
                + field.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ") is \""
                + Names.printable(Ascii.truncate(fields.get(FIELDS.indexOf(field)), 40, "...")) + "\", which is "
                + problem
                + ".");
    }

    private double value(Field field) {
        return Double.parseDouble(fields.get(FIELDS.indexOf(field)));
    }
}
