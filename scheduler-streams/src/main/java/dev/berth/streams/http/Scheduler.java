package dev.berth.streams.http;

import java.util.Optional;

/** The process whose HTTP port this is. Any thread may call it. */
public interface Scheduler {
    Optional<String> whyUnhealthy();

    Optional<String> whyNotReady();

    /** Empty until it has started. */
    Optional<Stores> stores();
}
