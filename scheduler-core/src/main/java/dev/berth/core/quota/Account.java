package dev.berth.core.quota;

import dev.berth.core.entity.Share;
import org.jspecify.annotations.Nullable;

/** What one user of one group has placed and waiting, in thousandths of the quota dimension. */
public final class Account {
    private final Group group;
    private final UserKey key;
    private final double factor;
    final Total use = new Total();
    final Total waiting = new Total();
    private @Nullable Share averaged;
    private long averagedAtMs;
    private double average;

    Account(Group group, String user, double factor) {
        this.group = group;
        this.key = new UserKey(group.key(), user);
        this.factor = factor;
    }

    public Group group() {
        return group;
    }

    public UserKey key() {
        return key;
    }

    public double factor() {
        return factor;
    }

    public double use() {
        return use.value();
    }

    public double waiting() {
        return waiting.value();
    }

    /** Remembers its last answer, as every start of a pass asks it of every waiting user. */
    public double average(@Nullable Share share, long timeMs) {
        if (share == null) {
            return Share.FLOOR;
        }
        if (timeMs != averagedAtMs || !share.equals(averaged)) {
            averaged = share;
            averagedAtMs = timeMs;
            average = share.averageAt(timeMs);
        }
        return average;
    }
}
