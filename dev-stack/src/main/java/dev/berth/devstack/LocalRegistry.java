package dev.berth.devstack;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A small file-backed schema registry on loopback, for development and tests. It has no authentication. */
public final class LocalRegistry implements AutoCloseable {
    private static final String SERVICE = "schema registry";

    private final DirectoryLock lock;
    private final HttpServer server;
    private final ExecutorService workers = Executors.newCachedThreadPool(task -> new Thread(task, "local-registry"));

    private LocalRegistry(DirectoryLock lock, HttpServer server) {
        this.lock = lock;
        this.server = server;
    }

    /**
     * Starts a registry and returns once it serves clients.
     *
     * @param dataDirectory made if missing; it may be the broker's too
     * @param port the port, or 0 for a free one
     * @throws DevStackException if the port or the directory is in use, or the saved schemas cannot be read
     */
    public static LocalRegistry start(Path dataDirectory, int port) {
        DirectoryLock lock = DirectoryLock.acquire(dataDirectory, SERVICE);
        try {
            SchemaCatalog catalog = new SchemaCatalog(new SchemaFile(dataDirectory));
            LocalRegistry registry = new LocalRegistry(lock, listen(port));
            registry.server.createContext("/", new RegistryRoutes(catalog));
            registry.server.setExecutor(registry.workers);
            registry.server.start();
            return registry;
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String url() {
        return "http://" + Loopback.HOST + ":" + port();
    }

    @Override
    public synchronized void close() {
        if (workers.isShutdown()) {
            return;
        }
        try (lock) {
            server.stop(0);
            workers.shutdown();
            // A write in progress must end before another registry may have the directory.
            workers.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static HttpServer listen(int port) {
        try {
            return HttpServer.create(Loopback.address(SERVICE, port), 0);
        } catch (IOException e) {
            throw Loopback.cannotListen(SERVICE, port, e);
        }
    }
}
