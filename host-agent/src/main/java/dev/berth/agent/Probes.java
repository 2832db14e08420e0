package dev.berth.agent;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import dev.berth.agent.plan.Situation;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Outcome;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Run;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks once for a stray copy of each resource that this node could run. It is for one thread, which it never blocks. */
final class Probes {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int AT_ONCE = 4;

    private record Probe(Run.Ocf run, Future<Boolean> found) {}

    private final Runners runners;
    private final AckSink acks;
    private final ExecutorService threads;
    private final Map<String, Run.Ocf> done = new HashMap<>();
    private final Map<String, Probe> underWay = new HashMap<>();
    private final Map<String, Resource> waiting = new LinkedHashMap<>();
    private Map<String, Resource> resources = Map.of();

    Probes(Runners runners, AckSink acks, ExecutorService threads) {
        this.runners = runners;
        this.acks = acks;
        this.threads = threads;
    }

    void take(Map<String, Resource> next) {
        resources = next;
        done.keySet().retainAll(next.keySet());
        waiting.clear();
        next.values().forEach(this::consider);
    }

    /** Once a stray has been stopped, there may be another under the next name. */
    void repeat(String workload) {
        done.remove(workload);
        if (resources.containsKey(workload)) {
            consider(resources.get(workload));
        }
    }

    /** No other action of that resource agent may begin meanwhile. */
    boolean isProbing(String workload) {
        return underWay.containsKey(workload);
    }

    boolean isIdle() {
        return underWay.values().stream().allMatch(probe -> probe.found().isDone());
    }

    void tick(Situation now) {
        if (now.orders() == null || now.leaving()) {
            return;
        }
        boolean wasProbing = !underWay.isEmpty();
        for (Map.Entry<String, Probe> entry : List.copyOf(underWay.entrySet())) {
            if (entry.getValue().found().isDone()) {
                report(entry.getKey(), entry.getValue(), now);
                underWay.remove(entry.getKey());
            }
        }
        for (Iterator<Resource> next = waiting.values().iterator(); next.hasNext() && underWay.size() < AT_ONCE; ) {
            Resource resource = next.next();
            String workload = resource.workload();
            if (!isProbing(workload)
                    && now.busy().stream().noneMatch(it -> it.workload().equals(workload))) {
                next.remove();
                done.put(workload, resource.run());
                if (!now.accountsFor(workload, resource.run())) {
                    underWay.put(workload, new Probe(resource.run(), threads.submit(() -> finds(resource))));
                }
            }
        }
        if (wasProbing && underWay.isEmpty()) {
            LOG.info("The probes are done");
        }
    }

    private void consider(Resource resource) {
        if (resource.allows(runners.node()) && !resource.run().isSameWorkAs(done.get(resource.workload()))) {
            waiting.put(resource.workload(), resource);
        }
    }

    private void report(String workload, Probe probe, Situation now) {
        Resource resource = resources.get(workload);
        if (requireNonNull(Futures.getUnchecked(probe.found()))
                && resource != null
                && resource.run().isSameWorkAs(probe.run())
                && !now.accountsFor(workload, probe.run())) {
            LOG.warn("{} runs here without an order", Names.printable(workload));
            acks.send(new Instance(workload, 0), 0, Outcome.STRAY, AckDetail.NONE);
        }
    }

    private boolean finds(Resource resource) throws InterruptedException {
        Instance first = new Instance(resource.workload(), 0);
        try {
            runners.admit(first, resource.run());
        } catch (IOException | RuntimeException notForThisHost) {
            return false;
        }
        try {
            return runners.findStray(Copy.starting(Order.Start.builder(first, 0)
                            .run(resource.run())
                            .copies(resource.copies())
                            .build()))
                    .isPresent();
        } catch (IOException | RuntimeException e) {
            LOG.warn(
                    "Cannot tell whether {} runs here: {}",
                    Names.printable(resource.workload()),
                    Names.printable(String.valueOf(e.getMessage())));
            return false;
        }
    }
}
