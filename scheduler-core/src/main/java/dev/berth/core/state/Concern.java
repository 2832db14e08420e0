package dev.berth.core.state;

/** What some duties are for. A pool that has none of it neither tells nor asks them. */
public enum Concern {
    /** Every pool has this. */
    PLACING,
    /** Every pool has this too, but only in the commits that are not {@link Routine}. */
    UPSETS,
    /** A job, or a workload with a {@code duration}. */
    JOBS,
    /** A workload's rule about another. */
    LINKS,
    /** A node that confirms or has been out of touch, or a copy that is not simply running. */
    HOSTS,
    /** A failure, a trial in a rollout, or a gang job. */
    FAILURES,
    /** A workload with a {@code maxSurge}. */
    SURGES,
    /** A workload with {@code promote}. */
    ROLES,
    /** A reservation, or a {@code notBefore} that has yet to come. */
    CALENDAR
}
