package dev.berth.agent;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.agent.error.AgentException;
import dev.berth.client.api.Ability;
import dev.berth.client.api.Device;
import dev.berth.client.api.Inventory;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.RefusedException;
import dev.berth.ingest.host.HostDevices;
import dev.berth.ingest.host.HostReading;
import dev.berth.ingest.host.ThisHost;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This host as measured, with what the operator adds or overrides. */
public final class HostInventory implements Supplier<Inventory>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final ThisHost host = new ThisHost(ThisHost.DEFAULT_METRIC_STEP);
    private final Map<String, Long> capacity;
    private final Map<String, String> labels;
    private final HostDevices devices;
    private final Duration lease;
    private final CountDownLatch looked = new CountDownLatch(1);

    /** A thread of its own, since nvidia-smi may hang for longer than the lease. */
    private final Thread watcher;

    private HostReading last;

    /** Throws {@link AgentException} if the scheduler would refuse the report, since no host hears of a refusal. */
    public HostInventory(
            AgentSettings settings, Map<String, Long> capacity, Map<String, String> labels, HostDevices devices) {
        this.capacity = Map.copyOf(capacity);
        this.labels = Map.copyOf(labels);
        this.devices = devices;
        lease = settings.lease();
        watcher = new Thread(() -> watchCards(settings.monitorInterval()), "berth-cards");
        watcher.setDaemon(true);
        try {
            last = host.read();
        } catch (IllegalStateException e) {
            throw AgentException.ofSettings("cannot measure this host. " + e.getMessage());
        }
        Inventory first = merged();
        try {
            new CapacityReport(settings.host().node(), new Amounts(first.capacity()), first.labels(), Map.of()).check();
        } catch (RefusedException e) {
            throw AgentException.ofSettings(
                    "cannot report this host: " + e.getMessage() + ". Check --node, --capacity and --label.");
        }
    }

    /** A reading that fails must not cost the lease. */
    @Override
    public Inventory get() {
        // Only now is the state directory this agent's.
        if (devices.cards() != null && watcher.getState() == Thread.State.NEW) {
            watcher.start();
            // A first report without the cards would move work that had them as a pooled amount.
            if (devices.cards().devices().isEmpty()) {
                var unused = Uninterruptibles.awaitUninterruptibly(looked, lease.dividedBy(3));
            }
        }
        try {
            last = host.read();
        } catch (IllegalStateException e) {
            LOG.warn("Reporting the last reading again. {}", e.getMessage());
        }
        return merged();
    }

    @Override
    public void close() {
        watcher.interrupt();
        Uninterruptibles.joinUninterruptibly(watcher, Duration.ofSeconds(1));
    }

    private void watchCards(Duration interval) {
        List<String> told = List.of();
        try {
            while (true) {
                List<String> troubles = requireNonNull(devices.cards()).look();
                looked.countDown();
                Sets.difference(new LinkedHashSet<>(troubles), Set.copyOf(told))
                        .forEach(trouble -> LOG.warn("{}", trouble));
                if (troubles.isEmpty() && !told.isEmpty()) {
                    LOG.info("All cards answer again");
                }
                told = troubles;
                Thread.sleep(interval.toMillis());
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private Inventory merged() {
        return new Inventory(
                over(last.capacity().thousandths(), capacity),
                over(last.labels(), labels),
                last.metrics(),
                EnumSet.allOf(Ability.class),
                devices.list().stream()
                        .flatMap(it -> it.ids().stream()
                                .map(id -> new Device(id, it.capacity().thousandths(), it.labels(), it.broken())))
                        .toList());
    }

    private static <V> Map<String, V> over(Map<String, V> measured, Map<String, V> given) {
        Map<String, V> both = new HashMap<>(measured);
        both.putAll(given);
        return both;
    }
}
