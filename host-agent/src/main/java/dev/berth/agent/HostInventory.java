package dev.berth.agent;

import dev.berth.agent.error.AgentException;
import dev.berth.client.api.Ability;
import dev.berth.client.api.Inventory;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.RefusedException;
import dev.berth.ingest.host.HostReading;
import dev.berth.ingest.host.ThisHost;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This host as measured, with what the operator adds or overrides. */
public final class HostInventory implements Supplier<Inventory> {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final ThisHost host = new ThisHost(ThisHost.DEFAULT_METRIC_STEP);
    private final Map<String, Long> capacity;
    private final Map<String, String> labels;
    private Inventory last;

    /** Throws {@link AgentException} if the scheduler would refuse the report, since no host hears of a refusal. */
    public HostInventory(String node, Map<String, Long> capacity, Map<String, String> labels) {
        this.capacity = Map.copyOf(capacity);
        this.labels = Map.copyOf(labels);
        try {
            last = merged(host.read(), capacity, labels);
        } catch (IllegalStateException e) {
            throw AgentException.ofSettings("cannot measure this host. " + e.getMessage());
        }
        try {
            new CapacityReport(node, new Amounts(last.capacity()), last.labels(), Map.of()).check();
        } catch (RefusedException e) {
            throw AgentException.ofSettings(
                    "cannot report this host: " + e.getMessage() + ". Check --node, --capacity and --label.");
        }
    }

    /** A reading that fails must not cost the lease. */
    @Override
    public Inventory get() {
        try {
            last = merged(host.read(), capacity, labels);
        } catch (IllegalStateException e) {
            LOG.warn("Reporting the last reading again. {}", e.getMessage());
        }
        return last;
    }

    private static Inventory merged(HostReading reading, Map<String, Long> capacity, Map<String, String> labels) {
        return new Inventory(
                over(reading.capacity().thousandths(), capacity),
                over(reading.labels(), labels),
                reading.metrics(),
                EnumSet.allOf(Ability.class));
    }

    private static <V> Map<String, V> over(Map<String, V> measured, Map<String, V> given) {
        Map<String, V> both = new HashMap<>(measured);
        both.putAll(given);
        return both;
    }
}
