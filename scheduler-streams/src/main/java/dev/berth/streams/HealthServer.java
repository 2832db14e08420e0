package dev.berth.streams;

import com.google.common.base.Throwables;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import java.util.Optional;
import java.util.function.Supplier;

/** Answers {@code /health} and {@code /ready}: 200, or 503 with the problem. */
final class HealthServer implements AutoCloseable {
    private final Javalin server;

    HealthServer(
            String host, int port, Supplier<Optional<String>> whyUnhealthy, Supplier<Optional<String>> whyNotReady) {
        server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            config.routes.get("/health", call -> answer(call, "ok", whyUnhealthy.get()));
            config.routes.get("/ready", call -> answer(call, "ready", whyNotReady.get()));
        });
        try {
            server.start(host, port);
        } catch (JavalinException e) {
            throw new SchedulerException(
                    "Cannot listen for HTTP on " + host + ":" + port + ": "
                            + Throwables.getRootCause(e).getMessage() + ". Choose another --http-port.",
                    e);
        }
    }

    int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.stop();
    }

    private static void answer(Context call, String fine, Optional<String> problem) {
        call.status(problem.isEmpty() ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
                .contentType("text/plain; charset=utf-8")
                .result(problem.orElse(fine) + "\n");
    }
}
