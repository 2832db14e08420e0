package dev.berth.streams.http;

import java.util.Optional;

/** The process whose HTTP port this is. Any thread may call it. */
public interface Scheduler {
    Optional<String> whyUnhealthy();

    /** Empty while it decides every pool that it has been given. */
    Optional<String> whyNotReady();

    /** Like {@link #whyNotReady}, but a partition that it has suspended does not count. */
    Optional<String> whyUnsettled();

    /** Empty until it has started. */
    Optional<Stores> stores();
}
