package dev.berth.core.model;

import com.google.common.base.CaseFormat;
import java.util.Locale;

/** The words that step files and output use for enum constants. */
public final class Words {
    private Words() {}

    /** {@code NO_ROOM} is {@code no-room}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@code HOLD_AFTER} is {@code holdAfter}. */
    public static String key(Enum<?> constant) {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, constant.name());
    }
}
