package dev.berth.cli.text;

import com.google.common.base.Strings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a copy wrote. */
public final class OutputText {
    private OutputText() {}

    /** Each is marked, so that none can pass for Berth's own. */
    public static List<String> lines(@Nullable String output) {
        return Strings.nullToEmpty(output)
                .stripTrailing()
                .lines()
                .map(line -> "| " + line.replace('\t', ' '))
                .toList();
    }
}
