package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Set;

/** What a host says that it can do, in name order. They are names, since a host may know some that this release does not. */
public record Abilities(Set<String> names) {
    /** Of a host that does not say: what hosts did before they could. So it never grows. */
    public static final Abilities BASELINE = new Abilities(Set.of("command", "fence", "migrate", "ocf"));

    /** It gives a command its {@code env} and {@code cwd}. */
    public static final String ENV = "env";

    /** It promotes and demotes. */
    public static final String ROLES = "roles";

    public static final String SYSTEMD = "systemd";

    /** It keeps work to the devices of its start. */
    public static final String DEVICES = "devices";

    public Abilities {
        names = ImmutableSortedSet.copyOf(names);
    }

    @Override
    public String toString() {
        return names.isEmpty() ? "none" : String.join(", ", names);
    }
}
