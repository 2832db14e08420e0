package dev.berth.core.state;

import java.util.Comparator;

/** Room on a node that is free again by some time, going by a job's limit. It is what so many instances take. */
public record Release(long atMs, Instance instance, Demand demand, int instances) {
    public static final Comparator<Release> ORDER =
            Comparator.comparingLong(Release::atMs).thenComparing(Release::instance, Instance.STABLE_ORDER);
}
