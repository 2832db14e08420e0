package dev.berth.agent;

import com.google.common.primitives.Longs;
import dev.berth.agent.error.AgentException;
import dev.berth.agent.run.AllowList;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells systemd that the agent is doing its job. It runs systemd-notify, since Java has no Unix datagram sockets. */
public final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int MEALS_PER_TIMEOUT = 4;

    private final @Nullable Path notifier;
    private final Duration interval;
    private @Nullable Process last;
    private long fedAtNanos;

    Watchdog(@Nullable Path notifier, Duration timeout) {
        this.notifier = notifier;
        interval = timeout.dividedBy(MEALS_PER_TIMEOUT);
    }

    /** One that does nothing, unless systemd has set these variables. */
    public static Watchdog from(Map<String, String> environment) {
        if (!environment.containsKey("NOTIFY_SOCKET")) {
            return new Watchdog(null, Duration.ZERO);
        }
        Long micros = Longs.tryParse(environment.getOrDefault("WATCHDOG_USEC", ""));
        return new Watchdog(
                AllowList.onPath("systemd-notify")
                        .orElseThrow(() -> AgentException.ofSettings(
                                "NOTIFY_SOCKET is set, but systemd-notify is not on the PATH. Add it.")),
                micros == null ? Duration.ofDays(1) : Duration.ofMillis(micros / 1000));
    }

    /** Ready means supervising, with or without Kafka. This never waits. */
    void feed() {
        if (notifier == null
                || (last != null && (last.isAlive() || System.nanoTime() - fedAtNanos < interval.toNanos()))) {
            return;
        }
        fedAtNanos = System.nanoTime();
        try {
            last = new ProcessBuilder(List.of(notifier.toString(), "READY=1", "WATCHDOG=1"))
                    .inheritIO()
                    .start();
        } catch (IOException e) {
            LOG.warn("Cannot feed the watchdog: {}", e.getMessage());
        }
    }
}
