package dev.berth.agent.plan;

import dev.berth.agent.state.Copy;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Run;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is wanted and what is.
 *
 * @param orders null while they are not known in full, or not for this epoch
 * @param resources empty while the orders are null
 * @param unknown instances whose latest order this release does not know
 * @param busy instances with an action under way
 * @param unchecked copies that the last agent left, at which this one has not looked
 * @param due copies whose turn it is for a check, or for another try at stopping
 * @param heldBack copies that have outlived the lease, and wait for what runs after them to stop
 * @param guarded whether a guard would stop {@code fence} work if the agent died
 * @param returning whether the scheduler may not yet have answered this epoch's first report
 * @param leaving whether the agent is about to exit
 */
public record Situation(
        @Nullable Map<Instance, Order> orders,
        Map<String, Resource> resources,
        Set<Instance> unknown,
        Map<Instance, Copy> copies,
        Set<Instance> busy,
        Set<Instance> unchecked,
        Set<Instance> due,
        Set<Instance> heldBack,
        long epoch,
        boolean guarded,
        boolean returning,
        boolean leaving) {
    /** Without a known order, a copy is only watched and fenced. */
    boolean knowsOrderOf(Instance instance) {
        return orders != null && !unknown.contains(instance);
    }

    /** Whether a probe for the workload could find what this host runs, or is about to run, by order. */
    public boolean accountsFor(String workload, Run run) {
        return unknown.stream().anyMatch(instance -> instance.workload().equals(workload))
                || copies.values().stream()
                        .anyMatch(copy -> copy.mayBeRunning()
                                && (copy.instance().workload().equals(workload) || run.isSameWorkAs(copy.run())))
                || (orders != null
                        && orders.values().stream()
                                .anyMatch(order -> order instanceof Order.Start start
                                        && (start.instance().workload().equals(workload)
                                                || run.isSameWorkAs(start.run()))));
    }
}
