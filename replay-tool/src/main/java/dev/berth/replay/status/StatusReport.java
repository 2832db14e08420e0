package dev.berth.replay.status;

import com.google.common.collect.Lists;
import dev.berth.client.json.FenceNotice;
import dev.berth.client.json.HeldNodes;
import dev.berth.client.json.ReservationView;
import dev.berth.core.model.Amounts;
import dev.berth.core.report.HeldRollout;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.PhaseCounts;
import dev.berth.core.report.PoolStatus;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.checkpoint.FoldedPool;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a pool holds now, and what waits.
 *
 * @param time of its latest entry, or null if it has none
 * @param limit summed over the nodes, in whole units, as is {@code used}
 * @param hold the first of the {@code holds}
 * @param givenUpSeq where a pass was last given up, while that pass is the latest or a workload is in quarantine
 */
public record StatusReport(
        String pool,
        long seq,
        @Nullable Instant time,
        boolean paused,
        Map<String, Double> limit,
        Map<String, Double> used,
        PhaseCounts states,
        List<FenceNotice> awaitingFence,
        List<NodeUse> nodes,
        List<WorkloadUse> workloads,
        List<HeldRollout> heldRollouts,
        @Nullable HeldNodes hold,
        List<HeldNodes> holds,
        List<ReservationView> reservations,
        @Nullable Long givenUpSeq,
        List<String> notes) {

    public static StatusReport of(FoldedPool pool) {
        PoolStatus status = pool.engine().status();
        List<HeldNodes> holds = HeldNodes.of(status.holds());
        return new StatusReport(
                pool.name(),
                status.seq(),
                status.seq() == 0 ? null : Instant.ofEpochMilli(status.timeMs()),
                status.policy().paused(),
                sum(status.nodes(), NodeUse::limit),
                sum(status.nodes(), NodeUse::used),
                PhaseCounts.sum(Lists.transform(status.workloads(), WorkloadUse::states)),
                FenceNotice.of(status.nodes(), pool.engine().fenceNeeds(status.timeMs())),
                status.nodes(),
                status.workloads(),
                status.heldRollouts(),
                holds.isEmpty() ? null : holds.get(0),
                holds,
                pool.engine().reservations().stream().map(ReservationView::of).toList(),
                status.givenUpSeq() == 0 ? null : status.givenUpSeq(),
                pool.notes());
    }

    private static Map<String, Double> sum(List<NodeUse> nodes, Function<NodeUse, Amounts> amounts) {
        Map<String, Double> sums = new TreeMap<>();
        for (NodeUse node : nodes) {
            amounts.apply(node)
                    .thousandths()
                    .forEach((dimension, amount) -> sums.merge(dimension, (double) amount, Double::sum));
        }
        sums.replaceAll((dimension, thousandths) -> thousandths / 1000);
        return sums;
    }
}
