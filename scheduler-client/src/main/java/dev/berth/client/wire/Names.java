package dev.berth.client.wire;

import dev.berth.core.model.Limits;
import dev.berth.core.model.RefusedException;

/** The two names that the engine never sees checked: a pool's, and a request's id. */
public final class Names {
    public static final String DEFAULT_POOL = "default";

    private Names() {}

    /** Throws {@link RefusedException} if no pool may have this name. */
    public static void checkPool(String pool) {
        check("the pool's name", pool);
    }

    /** Throws {@link RefusedException} if no request may have this id. */
    public static void checkId(String id) {
        check("the request's id", id);
    }

    /** Cut to the length of a name and without control characters, so that any name can be quoted back. */
    public static String printable(String name) {
        StringBuilder text = new StringBuilder();
        name.codePoints()
                .limit(Limits.NAME_LENGTH)
                .forEach(point -> text.appendCodePoint(Character.isISOControl(point) ? '?' : point));
        return text.toString();
    }

    private static void check(String what, String name) {
        if (name.isBlank()) {
            throw new RefusedException(what + " is empty");
        }
        int length = name.codePointCount(0, name.length());
        if (length > Limits.NAME_LENGTH) {
            throw new RefusedException(
                    what + " has " + length + " characters, and the limit for a name is " + Limits.NAME_LENGTH);
        }
        for (int i = 0; i < name.length(); i++) {
            if (Character.isISOControl(name.charAt(i))) {
                throw new RefusedException(what + " has a control character");
            }
        }
    }
}
