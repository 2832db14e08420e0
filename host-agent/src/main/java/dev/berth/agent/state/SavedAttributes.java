package dev.berth.agent.state;

import dev.berth.agent.error.AgentException;
import dev.berth.client.api.Attribute;
import dev.berth.client.api.Instance;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What an agent knows of attributes, for the next one.
 *
 * @param rebooted whether the scheduler may still have transient attributes of this node from before a reboot
 * @param nodes every node that was seen with a peer
 * @param known the scheduler's values, as last seen
 * @param own this node's transient attributes, where this host wrote them last
 * @param undelivered the writes that Kafka does not have yet, oldest first
 */
public record SavedAttributes(
        String boot,
        boolean rebooted,
        List<String> nodes,
        List<Written> known,
        List<Written> own,
        List<Written> undelivered) {
    /** An attribute, and an instance whose ack can carry it. */
    public record Written(Instance by, Attribute attribute) {}

    public static SavedAttributes of(
            boolean rebooted, List<String> nodes, List<Written> known, List<Written> own, List<Written> undelivered) {
        return new SavedAttributes(BootClock.id(), rebooted, nodes, known, own, undelivered);
    }

    /** A file that cannot be read was cut short by a power cut. */
    public static SavedAttributes read(StatePaths paths) {
        try {
            return StateFiles.read(file(paths), SavedAttributes.class)
                    .orElseGet(() -> of(false, List.of(), List.of(), List.of(), List.of()));
        } catch (IOException | AgentException e) {
            return new SavedAttributes("", true, List.of(), List.of(), List.of(), List.of());
        }
    }

    public boolean isFromThisBoot() {
        return boot.equals(BootClock.id());
    }

    /** Not synced, since most of it ends with the boot. */
    public void write(StatePaths paths) throws IOException {
        StateFiles.write(file(paths), this);
    }

    private static Path file(StatePaths paths) {
        return paths.cluster().resolve("attributes.json");
    }
}
