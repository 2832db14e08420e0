package dev.berth.agent.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.berth.agent.error.AgentException;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Run;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one agent leaves for the next: its copies, and its lease. Each file is replaced whole or not at all. */
public final class StateDirectory implements Closeable {
    private static final String COPY = "copy.json";
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addMixIn(Run.class, RunKinds.class)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Run.Ocf.class, name = "ocf"),
        @JsonSubTypes.Type(value = Run.Command.class, name = "command")
    })
    private interface RunKinds {}

    record Owner(String pool, String node, String topicPrefix) {}

    record SavedLease(String boot, long epoch, long endsAtUptimeMs) {}

    /** The epoch that the last agent was in, and what is left of it. */
    public record InheritedLease(long epoch, Duration left) {}

    private final StatePaths paths;
    private final FileChannel lock;

    private StateDirectory(StatePaths paths, FileChannel lock) {
        this.paths = paths;
        this.lock = lock;
    }

    /** Makes it if it is missing, and keeps other agents out of it. */
    public static StateDirectory open(Path root, HostSettings host) throws IOException {
        StatePaths paths = new StatePaths(root);
        // Parameters and output may hold secrets.
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        Files.createDirectories(paths.root());
        Files.createDirectories(paths.instances(), ownerOnly);
        Files.createDirectories(paths.logs(), ownerOnly);
        StateDirectory state =
                new StateDirectory(paths, FileChannel.open(paths.root().resolve("lock"), CREATE, WRITE));
        try {
            if (!state.tryLock()) {
                throw AgentException.ofSettings(
                        "another agent is using " + root + ". Stop it, or give this one its own --state-dir.");
            }
            state.claim(new Owner(host.pool(), host.node(), host.topicPrefix()));
            return state;
        } catch (IOException | RuntimeException e) {
            state.close();
            throw e;
        }
    }

    public StatePaths paths() {
        return paths;
    }

    public List<Copy> copies() throws IOException {
        List<Copy> copies = new ArrayList<>();
        for (Path folder : MoreFiles.listFiles(paths.instances())) {
            read(folder.resolve(COPY), Copy.class).ifPresent(copies::add);
        }
        return copies;
    }

    /** Returns once it would survive a power cut. */
    public void save(Copy copy) throws IOException {
        Path folder = Files.createDirectories(paths.folder(copy.instance()));
        writeDurably(folder.resolve(COPY), copy);
        sync(paths.instances());
    }

    public void forget(Instance instance) throws IOException {
        if (Files.exists(paths.folder(instance))) {
            MoreFiles.deleteRecursively(paths.folder(instance), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Not synced, since a lease does not outlast a reboot. */
    public void save(Lease lease) throws IOException {
        long epoch = lease.epoch();
        long now = BootClock.uptimeMs();
        Path draft = draft(
                leaseFile(),
                new SavedLease(BootClock.id(), epoch, now + lease.left(epoch).toMillis()));
        Files.move(draft, leaseFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty if the last agent's lease has run out, or nothing can be told of it. */
    public Optional<InheritedLease> inheritedLease() {
        SavedLease saved;
        try {
            saved = JSON.readValue(leaseFile().toFile(), SavedLease.class);
        } catch (IOException e) {
            return Optional.empty();
        }
        long leftMs = saved.endsAtUptimeMs() - BootClock.uptimeMs();
        return BootClock.id().equals(saved.boot()) && leftMs > 0
                ? Optional.of(new InheritedLease(saved.epoch(), Duration.ofMillis(leftMs)))
                : Optional.empty();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** Under a mistyped name no order would be found, and all that runs would be stopped. */
    private void claim(Owner owner) throws IOException {
        Path file = paths.root().resolve("node.json");
        Owner known = read(file, Owner.class).orElse(owner);
        if (!known.equals(owner) && !copies().isEmpty()) {
            throw AgentException.ofSettings(paths.root() + " holds the work of --node " + known.node() + " --pool "
                    + known.pool() + " --topic-prefix " + known.topicPrefix()
                    + ". Give those, or another --state-dir.");
        }
        writeDurably(file, owner);
    }

    private Path leaseFile() {
        return paths.root().resolve("lease.json");
    }

    private static <T> Optional<T> read(Path file, Class<T> type) throws IOException {
        try {
            return Files.exists(file) ? Optional.of(JSON.readValue(file.toFile(), type)) : Optional.empty();
        } catch (JacksonException e) {
            throw AgentException.ofSettings(
                    file + " is damaged. Stop by hand whatever it stood for, delete it, and start again.");
        }
    }

    private static void writeDurably(Path file, Object value) throws IOException {
        Path draft = draft(file, value);
        sync(draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.resolveSibling("."));
    }

    private static Path draft(Path file, Object value) throws IOException {
        return Files.write(file.resolveSibling(file.getFileName() + ".new"), JSON.writeValueAsBytes(value));
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ)) {
            channel.force(true);
        }
    }
}
