package dev.berth.cli.terminal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Locale;

/** One line of output. All text gets to a terminal through here, and loses its control characters on the way. */
public final class StyledLine {
    private final StringBuilder plain = new StringBuilder();
    private final StringBuilder painted = new StringBuilder();

    public static StyledLine of(String text) {
        return of(Style.PLAIN, text);
    }

    public static StyledLine of(Style style, String text) {
        return new StyledLine().add(style, text);
    }

    @CanIgnoreReturnValue
    public StyledLine add(String text) {
        return add(Style.PLAIN, text);
    }

    @CanIgnoreReturnValue
    public StyledLine add(Style style, String text) {
        String safe = harmless(text);
        plain.append(safe);
        painted.append(safe.isBlank() ? safe : style.paint(safe));
        return this;
    }

    @CanIgnoreReturnValue
    public StyledLine add(StyledLine more) {
        plain.append(more.plain);
        painted.append(more.painted);
        return this;
    }

    /** Adds the spaces that bring it to this width. */
    @CanIgnoreReturnValue
    public StyledLine padTo(int width) {
        return add(" ".repeat(Math.max(0, width - width())));
    }

    public int width() {
        return plain.codePointCount(0, plain.length());
    }

    String render(boolean colour) {
        return (colour ? painted : plain).toString().stripTrailing();
    }

    /** Spells out what could steer a terminal or reorder a line. The escapes are JSON's, so JSON keeps its meaning. */
    static String harmless(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                safe.append("\\n");
            } else if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)) {
                safe.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }
}
