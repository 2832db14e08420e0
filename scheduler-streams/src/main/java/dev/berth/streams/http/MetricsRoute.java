package dev.berth.streams.http;

import static java.util.stream.Collectors.toMap;

import dev.berth.client.json.ReservationView;
import dev.berth.core.model.Words;
import dev.berth.streams.admin.TopicRisk;
import dev.berth.streams.monitor.Monitor;
import dev.berth.streams.monitor.Suspension;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prometheus's text format. Gauges are read anew for each scrape, so a pool that has moved away leaves none behind. */
final class MetricsRoute implements Handler {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsRoute.class);

    private final Scheduler scheduler;
    private final Monitor monitor;

    MetricsRoute(Scheduler scheduler, Monitor monitor) {
        this.scheduler = scheduler;
        this.monitor = monitor;
        new JvmMemoryMetrics().bindTo(monitor.registry());
        new ProcessorMetrics().bindTo(monitor.registry());
        new UptimeMetrics().bindTo(monitor.registry());
    }

    @Override
    public void handle(Context call) {
        PrometheusMeterRegistry now = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Gauges process = new Gauges(now, Tags.empty());
        process.flag(
                "berth.ready", "Whether it is deciding", scheduler.whyNotReady().isEmpty());
        Map<TopicRisk, List<String>> risks = scheduler.topicFindings().risks();
        process.each(
                "berth.unsafe.topics",
                "Topics that one broker's loss could harm. The command berth topics --mend mends them",
                "risk",
                Stream.of(TopicRisk.values())
                        .collect(toMap(
                                Words::of,
                                risk -> risks.getOrDefault(risk, List.of()).size())));
        for (Suspension suspension : monitor.suspensions()) {
            suspension
                    .pools()
                    .forEach((pool, stored) ->
                            addVersion(new Gauges(now, Tags.of("pool", pool)), stored.rulesRevision(), true));
        }
        scheduler.stores().ifPresent(stores -> {
            process.each("berth.lag.records", "Records that are yet to be read", "topic", stores.lag());
            monitor.pools().forEach((pool, watched) -> {
                try {
                    PoolView view = new PoolView(pool, stores, watched);
                    Gauges gauges = new Gauges(now, Tags.of("pool", pool));
                    add(gauges, view.summary());
                    addVersion(gauges, view.version(), false);
                } catch (InvalidStateStoreException e) {
                    LOG.debug("A pool is left out of the metrics while it is handed over.", e);
                }
            });
        });
        call.contentType("text/plain; version=0.0.4; charset=utf-8")
                .result(now.scrape() + monitor.registry().scrape());
    }

    private static void addVersion(Gauges gauges, int version, boolean suspended) {
        gauges.one("berth.pool.version", "The version of the pool's rules and formats", version);
        gauges.flag("berth.pool.suspended", "Whether the pool waits for a later release", suspended);
    }

    private static void add(Gauges gauges, PoolView.Summary pool) {
        gauges.each("berth.waiting.instances", "Instances that wait", "reason", pool.waitingByReason());
        gauges.each("berth.instances", "Instances that do not wait for a place", "state", pool.states());
        gauges.each(
                "berth.awaiting.fence.instances",
                "Copies that wait for their node to be fenced",
                "cause",
                pool.awaitingFenceByCause());
        gauges.one(
                "berth.fence.failing.nodes",
                "Nodes that work waits for, and that a fencer has failed to switch off",
                pool.fenceFailingNodes());
        gauges.one("berth.suspect.nodes", "Nodes that are used only when no other fits", pool.suspectNodes());
        gauges.one(
                "berth.missing.primaries",
                "Primaries that are asked for, and are not confirmed or are on a lost node",
                pool.missingPrimaries());
        gauges.one(
                "berth.holds",
                "Groups that have room held for a waiting instance",
                pool.holds().size());
        gauges.one(
                "berth.open.reservations",
                "Reservations whose window is open",
                pool.reservations().stream().filter(ReservationView::open).count());
        gauges.one("berth.placed.instances", "Instances that have a node", pool.placed());
        gauges.each("berth.capacity.used", "What instances demand, in whole units", "dimension", pool.used());
        gauges.each("berth.capacity.limit", "What nodes may give, in whole units", "dimension", pool.limit());
        gauges.each("berth.nodes", "Nodes", "liveness", pool.nodesByLiveness());
        gauges.each("berth.devices", "The devices of all nodes", "state", pool.devicesByState());
        gauges.flag("berth.pool.paused", "Whether the pool is paused", pool.paused());
        gauges.flag("berth.pool.braked", "Whether the brake on mass loss is on", pool.braked());
        gauges.flag("berth.pool.given.up", "Whether a pass did not settle, and that still has effects", pool.givenUp());
        gauges.one("berth.backlog.inputs", "Inputs that are read and not done with", pool.backlog());
    }

    private record Gauges(MeterRegistry registry, Tags tags) {
        void one(String name, String help, Number value) {
            Gauge.builder(name, () -> value).description(help).tags(tags).register(registry);
        }

        void flag(String name, String help, boolean on) {
            one(name, help, on ? 1 : 0);
        }

        void each(String name, String help, String label, Map<String, ? extends Number> values) {
            values.forEach((key, value) -> new Gauges(registry, tags.and(label, key)).one(name, help, value));
        }
    }
}
