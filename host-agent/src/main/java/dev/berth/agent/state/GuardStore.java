package dev.berth.agent.state;

import com.google.common.io.MoreFiles;
import dev.berth.agent.error.AgentException;
import dev.berth.client.api.Instance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * A guard's view of a state directory. It takes no lock and writes none of the agent's files, since an agent that
 * hangs still has the lock, and may wake.
 */
public final class GuardStore implements CopyStore {
    private final StatePaths paths;
    private SavedLease lease = SavedLease.NONE;

    public GuardStore(StatePaths paths) {
        this.paths = paths;
    }

    /** Reads the agent's lease anew. If that fails, the last one stands. */
    public SavedLease readLease() {
        lease = StateFiles.lease(paths).orElse(lease);
        return lease;
    }

    /** Tells the agent that this guard is ready, and the last guard that it may go. */
    public void takeDuty(String id) throws IOException {
        Path draft = Files.writeString(paths.guard().resolveSibling("guard." + id), id);
        Files.move(draft, paths.guard(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** The {@code fence} work that may be running. */
    public List<Copy> guarded() throws IOException {
        List<Copy> copies = new ArrayList<>();
        for (Path folder : MoreFiles.listFiles(paths.instances())) {
            try {
                StateFiles.copy(folder).filter(Copy::needsGuard).ifPresent(copies::add);
            } catch (IOException | AgentException goneOrDamaged) {
                // The others must still stop. The next agent names a damaged file.
            }
        }
        return copies;
    }

    /** Not synced, since there is no time, and a power cut stops the copy too. */
    @Override
    public void save(Copy copy) throws IOException {
        StateFiles.write(paths.folder(copy.instance()).resolve(StateFiles.FENCED), copy);
    }

    @Override
    public void forget(Instance instance) {
        throw new IllegalStateException("a guard has no orders, so it cannot know that " + instance + " is unwanted");
    }

    @Override
    public Copy latest(Copy copy) {
        return copy;
    }

    @Override
    public SavedLease lease() {
        return lease;
    }
}
