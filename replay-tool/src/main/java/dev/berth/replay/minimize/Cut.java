package dev.berth.replay.minimize;

import java.util.List;
import java.util.Set;

/** One way to make a draft smaller. Applied at any of its places it must do so, or the search would not end. */
interface Cut<T> {
    List<T> places(List<DraftStep> draft, Goal goal);

    List<DraftStep> apply(List<DraftStep> draft, Set<T> places);
}
