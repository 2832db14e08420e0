package dev.berth.core.quota;

import java.util.Comparator;

/** A user is a group, in lower case, and a name. No user is the empty name. */
public record UserKey(String group, String user) {
    public static final Comparator<UserKey> ORDER =
            Comparator.comparing(UserKey::group).thenComparing(UserKey::user);
}
