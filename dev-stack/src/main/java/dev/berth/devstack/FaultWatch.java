package dev.berth.devstack;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.internals.Exit;
import org.jspecify.annotations.Nullable;

/**
 * On a fatal fault Kafka ends the JVM, which here is not its own; this turns that into a value. Kafka does not say
 * which broker failed, so every open watch hears of it.
 */
final class FaultWatch implements AutoCloseable {
    private static final Set<FaultWatch> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Exit.setExitProcedure(FaultWatch::report);
        Exit.setHaltProcedure(FaultWatch::report);
    }

    final CompletableFuture<DevStackException> fault = new CompletableFuture<>();

    private FaultWatch() {}

    static FaultWatch open() {
        FaultWatch watch = new FaultWatch();
        OPEN.add(watch);
        return watch;
    }

    boolean isOpen() {
        return OPEN.contains(this);
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }

    private static void report(int status, @Nullable String detail) {
        String cause = detail == null ? "its disk may be full, or its data damaged" : detail;
        DevStackException fault = new DevStackException("Kafka met a fatal fault (" + cause + ")", null);
        OPEN.forEach(watch -> watch.fault.complete(fault));
        throw fault;
    }
}
