package dev.berth.core.rule;

import dev.berth.core.model.InstanceCount;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;

/** Among equals in the queue, the jobs with a {@code timeLimit} go by their size. */
public final class JobSize {
    /** Only a holder is safe from smaller jobs, and a group's hold may be another's for weeks. */
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);

    private JobSize() {}

    /** One that began to wait no later than this goes by its arrival again. */
    public static long agedSinceMs(Pool pool) {
        return pool.timeMs()
                - Math.max(LONGEST_WAIT.toMillis(), pool.policy().holdAfter().toMillis());
    }

    /** For one that waits. */
    public static boolean orders(Pool pool, Instance instance) {
        return instance.workload().spec().timeLimit() != null && instance.waitsSinceMs() > agedSinceMs(pool);
    }

    /** Limit × demand, of a whole gang. The demand is in the quota dimension or, for a job that has none of that, in its first. */
    public static double of(Workload job) {
        Demand demand = job.demand();
        long plain = job.spec().demand().of(job.charge().account().plainDimension());
        long amount = plain > 0 ? plain : demand.size() > 0 ? demand.amount(0) : 1;
        int together =
                job.spec().gang() && job.spec().instances() instanceof InstanceCount.Fixed fixed ? fixed.count() : 1;
        return (double) job.limitMs() * (double) amount * together;
    }
}
