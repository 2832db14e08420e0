package dev.berth.replay.status;

import dev.berth.core.report.GroupUse;
import dev.berth.core.report.PoolStatus;
import dev.berth.replay.checkpoint.FoldedPool;
import java.util.List;

/** A pool's groups in serving order. Their amounts are whole units of the {@code dimension}. */
public record GroupsReport(String pool, long seq, String dimension, List<GroupUse> groups, List<String> notes) {
    public static GroupsReport of(FoldedPool pool) {
        PoolStatus status = pool.engine().status();
        return new GroupsReport(
                pool.name(),
                status.seq(),
                status.policy().dividedDimensions().get(0),
                pool.engine().groups(),
                pool.notes());
    }
}
