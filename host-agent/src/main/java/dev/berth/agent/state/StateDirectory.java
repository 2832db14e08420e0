package dev.berth.agent.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.berth.agent.error.AgentException;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.wire.Names;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What one agent leaves for its guard and for the next agent: its name, its copies, and its lease. */
public final class StateDirectory implements CopyStore, Closeable {
    private static final int LONGEST_PLACE = 200;

    record Owner(String pool, String node, String topicPrefix) {}

    record Identity(String name) {}

    private final StatePaths paths;
    private final FileChannel lock;
    private SavedLease lease = SavedLease.NONE;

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
        Files.createDirectories(paths.cluster(), ownerOnly);
        StateDirectory state =
                new StateDirectory(paths, FileChannel.open(paths.root().resolve("lock"), CREATE, WRITE));
        try {
            if (!state.tryLock()) {
                throw AgentException.ofSettings(
                        "another agent is using " + root + ". Stop it, or give this one its own --state-dir.");
            }
            state.claim(new Owner(host.pool(), host.node(), host.topicPrefix()));
            state.lease = StateFiles.lease(paths).orElse(SavedLease.NONE);
            return state;
        } catch (IOException | RuntimeException e) {
            state.close();
            throw e;
        }
    }

    public StatePaths paths() {
        return paths;
    }

    /** Made once, so that every agent with this directory is the same to the scheduler, even if the host is renamed. */
    public String agentName() throws IOException {
        Path file = paths.root().resolve("agent.json");
        Optional<Identity> known = StateFiles.read(file, Identity.class);
        if (known.isPresent()) {
            return known.get().name();
        }
        String place = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip() + ":" + paths.root();
        String name = Ascii.truncate(Names.printable(place), LONGEST_PLACE, "...") + " ("
                + UUID.randomUUID().toString().substring(0, 8) + ")";
        StateFiles.writeDurably(file, new Identity(name));
        return name;
    }

    public List<Copy> copies() throws IOException {
        List<Copy> copies = new ArrayList<>();
        for (Path folder : MoreFiles.listFiles(paths.instances())) {
            StateFiles.copy(folder).ifPresent(copies::add);
        }
        return copies;
    }

    @Override
    public void save(Copy copy) throws IOException {
        Path folder = Files.createDirectories(paths.folder(copy.instance()));
        StateFiles.writeDurably(folder.resolve(StateFiles.COPY), copy);
        StateFiles.sync(paths.instances());
    }

    /** Not synced, since a lease does not outlast a reboot. */
    public void save(Lease current, boolean alive, boolean reported) throws IOException {
        lease = lease.next(current, alive, reported);
        StateFiles.writeEvenIfFull(paths.lease(), lease);
    }

    @Override
    public void forget(Instance instance) throws IOException {
        if (Files.exists(paths.folder(instance))) {
            MoreFiles.deleteRecursively(paths.folder(instance), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    @Override
    public Copy latest(Copy copy) {
        return StateFiles.withGuardsStop(paths.folder(copy.instance()), copy);
    }

    /** The last agent's, until this one saves its own. */
    @Override
    public SavedLease lease() {
        return lease;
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
        Owner known = StateFiles.read(file, Owner.class).orElse(owner);
        if (!known.equals(owner) && !copies().isEmpty()) {
            throw AgentException.ofSettings(paths.root() + " holds the work of --node " + known.node() + " --pool "
                    + known.pool() + " --topic-prefix " + known.topicPrefix()
                    + ". Give those, or another --state-dir.");
        }
        StateFiles.writeDurably(file, owner);
    }
}
