package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.FenceNotice;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.topics.Connection;
import dev.berth.core.engine.Engine;
import dev.berth.core.report.PoolStatus;
import dev.berth.replay.follow.LivePool;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells when work begins and ceases to wait for {@code fenced}. No decision says so, and it may have begun long ago, so this
 * follows the pool from its last checkpoint. It has a thread of its own, so that decisions are shown meanwhile.
 */
final class FenceWatch implements AutoCloseable {

    interface Listener {
        void waits(Instant time, long seq, FenceNotice notice);

        void waitsNoMore(Instant time, long seq, String node);

        void cannotTell(String cause);
    }

    private final Listener listener;
    private Set<FenceNotice> told = Set.of();
    private volatile boolean closed;
    private volatile @Nullable UnavailableException outage;

    private FenceWatch(Listener listener) {
        this.listener = listener;
    }

    static FenceWatch start(Connection connection, String pool, Listener listener) {
        FenceWatch watch = new FenceWatch(listener);
        Thread thread = new Thread(() -> watch.run(connection, pool), "fence-watch");
        thread.setDaemon(true);
        thread.start();
        return watch;
    }

    /** Throws what Kafka or the registry did to its thread, if anything. */
    void check() {
        UnavailableException failure = outage;
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private void run(Connection connection, String pool) {
        try (LivePool live = new LivePool(connection, pool)) {
            follow(live);
        } catch (UnavailableException e) {
            outage = e;
        } catch (Terminal.OutputFailedException e) {
            // The next decision meets the same failure, and ends the command.
        } catch (RuntimeException | OutOfMemoryError e) {
            listener.cannotTell(String.valueOf(e.getMessage()));
        }
    }

    private void follow(LivePool pool) {
        while (!closed) {
            pool.lookIfDue(this::tell);
            pool.poll(entry -> {});
        }
    }

    private void tell(Engine engine) {
        PoolStatus status = engine.status();
        Instant time = Instant.ofEpochMilli(status.timeMs());
        List<FenceNotice> now = FenceNotice.of(status.nodes(), engine.fenceNeeds(status.timeMs()));
        Set<String> nodes = now.stream().map(FenceNotice::node).collect(Collectors.toSet());
        told.stream()
                .map(FenceNotice::node)
                .distinct()
                .filter(node -> !nodes.contains(node))
                .forEach(node -> listener.waitsNoMore(time, status.seq(), node));
        now.stream()
                .filter(notice -> !told.contains(notice))
                .forEach(notice -> listener.waits(time, status.seq(), notice));
        told = new LinkedHashSet<>(now);
    }
}
