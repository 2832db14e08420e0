package dev.berth.devstack;

import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real Kafka broker in this process, on loopback, for development and tests. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String SERVICE = "Kafka broker";
    private static final int BIND_ATTEMPTS = 3;

    private final DirectoryLock lock;
    private final KafkaRaftServer server;
    private final int port;
    private final FaultWatch watch;

    private EmbeddedBroker(DirectoryLock lock, KafkaRaftServer server, int port, FaultWatch watch) {
        this.lock = lock;
        this.server = server;
        this.port = port;
        this.watch = watch;
    }

    /**
     * Starts a broker and returns once it serves clients.
     *
     * @param dataDirectory made if missing; its records are kept across restarts, on any port
     * @param port the port for clients, or 0 for a free one
     * @throws DevStackException if the port or the directory is in use, or the broker cannot start
     */
    public static EmbeddedBroker start(Path dataDirectory, int port) {
        Path logs = dataDirectory.toAbsolutePath().resolve("kafka-logs");
        if (logs.toString().contains(",")) {
            throw new DevStackException(
                    "Kafka cannot keep data in " + logs + ", as the path has a comma. Choose another directory.", null);
        }
        DirectoryLock lock = DirectoryLock.acquire(dataDirectory, SERVICE);
        FaultWatch watch = FaultWatch.open();
        try {
            for (int attempt = 1; ; attempt++) {
                int chosen = Loopback.probe(SERVICE, port);
                try {
                    return new EmbeddedBroker(lock, launch(logs, chosen, watch.fault), chosen, watch);
                } catch (CompletionException e) {
                    // Kafka must be told its ports, so another process may take one between the probe and the bind.
                    Throwable cause = rootCause(e);
                    if (!(cause instanceof BindException) || attempt == BIND_ATTEMPTS) {
                        throw new DevStackException(
                                "The Kafka broker cannot start in %s: %s. Repair that directory, or choose another."
                                        .formatted(dataDirectory, cause.getMessage()),
                                e);
                    }
                }
            }
        } catch (RuntimeException e) {
            watch.close();
            lock.close();
            throw e;
        }
    }

    public int port() {
        return port;
    }

    public String bootstrapServers() {
        return Loopback.HOST + ":" + port;
    }

    /** Completes if Kafka meets a fault that it cannot go on from, such as a full disk. Close the broker then. */
    public CompletionStage<DevStackException> fault() {
        return watch.fault.minimalCompletionStage();
    }

    @Override
    public synchronized void close() {
        if (watch.isOpen()) {
            try (lock;
                    watch) {
                server.shutdown();
                server.awaitShutdown();
            }
        }
    }

    /** Starts on another thread, since after a fatal fault the start would wait until its time limit. */
    private static KafkaRaftServer launch(Path logs, int port, CompletableFuture<DevStackException> fault) {
        CompletableFuture<KafkaRaftServer> started = new CompletableFuture<>();
        Thread starter = new Thread(() -> startUp(logs, port, started), "embedded-broker-start");
        starter.start();
        CompletableFuture.anyOf(started, fault).join();
        if (fault.isDone() && started.cancel(false)) {
            starter.interrupt();
            throw new CompletionException(fault.join());
        }
        return started.join();
    }

    private static void startUp(Path logs, int port, CompletableFuture<KafkaRaftServer> started) {
        KafkaRaftServer server = null;
        try {
            if (!Files.exists(logs.resolve("meta.properties"))) {
                format(logs);
            }
            server = new KafkaRaftServer(BrokerSettings.of(logs, port, controllerPort(port)), Time.SYSTEM);
            server.startup();
            if (!started.complete(server)) {
                server.shutdown();
            }
        } catch (Throwable e) {
            try {
                if (server != null) {
                    server.shutdown();
                }
            } finally {
                started.completeExceptionally(e);
            }
        }
    }

    private static int controllerPort(int brokerPort) {
        int port = Loopback.probe(SERVICE, 0);
        return port == brokerPort ? controllerPort(brokerPort) : port;
    }

    private static void format(Path logs) throws Exception {
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(BrokerSettings.NODE_ID)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(logs.toString())
                .setMetadataLogDirectory(logs.toString())
                .setControllerListenerName(BrokerSettings.CONTROLLER_LISTENER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .run();
    }

    private static Throwable rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : rootCause(cause);
    }
}
