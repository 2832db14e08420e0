package dev.berth.replay.cause;

import dev.berth.replay.cause.TracedDecision.Departure;
import dev.berth.replay.journal.Cause;
import org.jspecify.annotations.Nullable;

/** What explains one instance's role. */
public final class RoleTrace {
    /** Its choice as a primary, while that stands. */
    @Nullable
    CauseLink choice;

    /** How the primary that it was chosen in place of lost the role. */
    @Nullable
    Departure predecessor;

    /** Why it was last chosen no longer. */
    @Nullable
    Departure loss;

    /** Whether its host was last told, or found, to run it as a primary. */
    boolean primary;

    @Nullable
    TracedDecision latest;

    @Nullable
    TracedDecision promotion;

    /** Its latest promotion or demotion. */
    public @Nullable TracedDecision latest() {
        return latest;
    }

    /** The decision that made it the primary that it is. One that was adopted so has none. */
    public @Nullable TracedDecision promotion() {
        return promotion;
    }

    boolean isBlank() {
        return choice == null && loss == null && latest == null && !primary;
    }

    TracedDecision promote(CauseLink link, @Nullable Cause asked) {
        TracedDecision published = primary
                ? new TracedDecision(link, asked, null, null, Announcement.NEW_EPOCH, false)
                : new TracedDecision(link, asked, choice, predecessor);
        promotion = primary ? promotion : published;
        primary = true;
        latest = published;
        return published;
    }

    TracedDecision demote(CauseLink link, @Nullable Departure why) {
        end();
        latest = new TracedDecision(link, null, null, why);
        return latest;
    }

    /** Its copy is no primary any more. */
    void end() {
        primary = false;
        promotion = null;
    }
}
