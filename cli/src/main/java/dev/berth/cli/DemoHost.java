package dev.berth.cli;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.client.api.HostSession;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Outcome;
import dev.berth.client.live.DecisionFeed;
import dev.berth.client.live.JournalFeed;
import dev.berth.client.topics.Connection;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.topic.TopicJournal;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The demo's leased host. It reports and acknowledges through Kafka as an agent does, and runs nothing. */
final class DemoHost implements AutoCloseable {
    private static final Duration LEASE = Duration.ofSeconds(3);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Inventory SIZE =
            new Inventory(Map.of("cpu", 8_000L, "memory", (32L << 30) * 1000), Map.of(), Map.of());

    private final Lifetime lifetime;
    private final Connection connection;
    private final String node;
    private final HostSession session;

    DemoHost(Lifetime lifetime, Connection connection, String node) {
        this.lifetime = lifetime;
        this.connection = connection;
        this.node = node;
        session = HostSession.open(
                new HostSettings(PoolOption.DEFAULT, node, connection.topics().prefix(), connection.clientSettings()),
                Lease.of(LEASE),
                () -> SIZE);
    }

    void awaitJoined() {
        try (TopicJournal journal = new TopicJournal(connection)) {
            await("joined the pool", () -> {
                journal.refresh();
                return FoldedPool.of(journal, PoolOption.DEFAULT)
                        .engine()
                        .lease(node)
                        .isPresent();
            });
        }
    }

    void confirmStarts() {
        await("got any work", () -> {
            List<Order> orders = orders();
            orders.forEach(order -> session.ack(order, Outcome.STARTED));
            return !orders.isEmpty();
        });
    }

    void failAndAwaitLoss() {
        try (DecisionFeed feed = new DecisionFeed(connection, PoolOption.DEFAULT, JournalFeed.From.BEGINNING)) {
            session.close();
            await(
                    "was lost",
                    () -> feed.poll().stream()
                            .anyMatch(it -> it.getAction() == Action.START && it.getReason() == Reason.LOST));
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private List<Order> orders() {
        try {
            return session.poll(POLL)
                    .map(orders -> List.copyOf(orders.byInstance().values()))
                    .orElse(List.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure(ExitCode.FINDING, "the demo was interrupted.");
        }
    }

    private void await(String what, BooleanSupplier done) {
        Stopwatch waiting = Stopwatch.createStarted();
        while (!done.getAsBoolean()) {
            lifetime.check();
            if (waiting.elapsed().compareTo(PATIENCE) > 0) {
                throw new CommandFailure(
                        ExitCode.UNAVAILABLE,
                        "the demo stops here, since " + node + " never " + what + ". "
                                + session.trouble().orElse("Try again when this machine is less busy."));
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
