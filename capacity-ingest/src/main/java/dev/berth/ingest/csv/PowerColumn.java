package dev.berth.ingest.csv;

import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column that says whether each row is running.
 *
 * @param ifTrue what true, yes and 1 mean under this title
 */
record PowerColumn(String title, State ifTrue) {
    /** Of VMware, OpenStack, libvirt, Hyper-V, Proxmox and the public clouds. */
    private static final Set<String> OFF = words("off poweredoff poweroff suspended pmsuspended paused saved hibernated"
            + " shutoff shutdown stopped stopping halted notrunning inactive down offline standby crashed aborted"
            + " shelved shelvedoffloaded deallocated deallocating stoppeddeallocated terminated");

    private static final Set<String> ON = words("on poweredon poweron running active started starting up online");
    static final Set<String> TRUE = words("true yes y 1");
    private static final Set<String> FALSE = words("false no n 0");

    /** These mean a power state under any title. */
    private static final Set<String> TELLING = words("poweredoff shutoff deallocated");

    private static final Pattern POWER_TITLE = Pattern.compile(".*power(state|status)");
    private static final Pattern STATE_TITLE = Pattern.compile("(vm|instance|server|run|guest)?(state|status)|power");
    private static final Pattern SWITCH_TITLE =
            Pattern.compile("(is)?(not)?(stopped|running|suspended|powered|(powered|power)(on|off))");

    private static final Pattern NEGATED = Pattern.compile("(is|vm)?not(.+)");
    private static final Pattern OFF_TITLE =
            Pattern.compile(".*(stop|suspend|pause|shut|halt|disable|inactive|deactivate|offline).*|.*(off|down)");
    private static final Pattern ON_TITLE = Pattern.compile(
            ".*(run|start|active|enable|online|alive).*|(is|vm)?(on|up|live|inuse|powered|power(ed)?(on|up))");

    /** A sign and a point stay, so that -1 and 0.1 are no switches. */
    private static final Pattern NO_LETTER = Pattern.compile("(?!-?\\.?\\d)[^\\p{L}\\d]");

    enum State {
        ON,
        OFF,
        BLANK,
        UNKNOWN
    }

    /** Under a title that says neither, such as {@code Template}, true is what the field says: stopped. */
    static PowerColumn named(String title) {
        return new PowerColumn(title, meaning(letters(title)).orElse(State.OFF));
    }

    /** The column that evidently is one. Where several are, one whose cells are all understood comes first. */
    static Optional<PowerColumn> find(SourceTable table, String nameColumn) {
        return table.titles().stream()
                .filter(title -> !Row.key(title).equals(Row.key(nameColumn)))
                .map(PowerColumn::named)
                .filter(column -> column.isEvident(table.rows()))
                .min(Comparator.comparing((PowerColumn column) -> !column.understands(table.rows()))
                        .thenComparing(column ->
                                !POWER_TITLE.matcher(letters(column.title)).matches()));
    }

    State state(Row row) {
        String word = word(row);
        if (row.text(title).isEmpty()) {
            return State.BLANK;
        }
        if (TRUE.contains(word) || FALSE.contains(word)) {
            return TRUE.contains(word) ? ifTrue : opposite(ifTrue);
        }
        // Under a title such as Stopped, "on" may be a switch or a state.
        if (isSaidToStop() && (word.equals("on") || word.equals("off"))) {
            return State.UNKNOWN;
        }
        return OFF.contains(word) ? State.OFF : ON.contains(word) ? State.ON : State.UNKNOWN;
    }

    boolean isSwitch(Row row) {
        String word = word(row);
        return TRUE.contains(word) || FALSE.contains(word);
    }

    boolean isSaidToStop() {
        return ifTrue == State.OFF && meaning(letters(title)).isPresent();
    }

    private boolean isEvident(List<Row> rows) {
        String key = letters(title);
        if (POWER_TITLE.matcher(key).matches() || rows.stream().anyMatch(row -> TELLING.contains(word(row)))) {
            return true;
        }
        if (STATE_TITLE.matcher(key).matches()) {
            return rows.stream().anyMatch(row -> state(row) == State.OFF);
        }
        return SWITCH_TITLE.matcher(key).matches()
                && understands(rows)
                && rows.stream().anyMatch(row -> state(row) != State.BLANK);
    }

    private boolean understands(List<Row> rows) {
        return rows.stream().noneMatch(row -> state(row) == State.UNKNOWN);
    }

    /** Azure writes "VM running" and "PowerState/running". */
    private String word(Row row) {
        String word = letters(row.text(title));
        return word.startsWith("vm") || word.startsWith("powerstate") ? word.replaceFirst("vm|powerstate", "") : word;
    }

    private static Optional<State> meaning(String key) {
        Matcher negated = NEGATED.matcher(key);
        if (negated.matches()) {
            return meaning(negated.group(2)).map(PowerColumn::opposite);
        }
        if (POWER_TITLE.matcher(key).matches() || STATE_TITLE.matcher(key).matches()) {
            return Optional.of(State.UNKNOWN);
        }
        if (OFF_TITLE.matcher(key).matches()) {
            return Optional.of(State.OFF);
        }
        return ON_TITLE.matcher(key).matches() ? Optional.of(State.ON) : Optional.empty();
    }

    private static State opposite(State state) {
        return switch (state) {
            case ON -> State.OFF;
            case OFF -> State.ON;
            case BLANK, UNKNOWN -> state;
        };
    }

    private static String letters(String text) {
        return NO_LETTER.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
