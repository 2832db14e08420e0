package dev.berth.core.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Launch;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells an instance of a gang its rank, and where the others are. A list of peers is whole, or left out. */
final class Ranks {
    /** In a larger gang only rank 0 is told of all, or the starts together would grow with the square of its size. */
    private static final int ALL_ARE_TOLD = 256;

    /** Linux takes no variable of more than 128 KiB. */
    private static final int PEERS_BYTES = 120_000;

    private static final Pattern ADDRESS = Pattern.compile("[A-Za-z0-9_.:-]{1,253}");

    private Ranks() {}

    /** Null unless it has a place in a gang. */
    static Launch.@Nullable Gang of(Instance instance) {
        Workload gang = instance.workload();
        if (!gang.spec().gang() || !instance.isPlaced()) {
            return null;
        }
        int size = gang.wanted() + gang.finishedCount();
        int rank = isUnbroken(gang, size)
                ? instance.number()
                : (int) members(gang).takeWhile(other -> other != instance).count();
        return new Launch.Gang(
                size,
                rank,
                address(members(gang).findFirst().orElseThrow()),
                rank == 0 || size <= ALL_ARE_TOLD ? peers(gang) : List.of());
    }

    /** Whether the numbers have no gap, which spares counting. */
    private static boolean isUnbroken(Workload gang, int size) {
        return gang.finishedCount() == 0
                && Stream.of(InstanceState.Stage.PLACED, InstanceState.Stage.WAITING)
                        .map(gang::highestFirst)
                        .allMatch(
                                highest -> !highest.hasNext() || highest.next().number() < size);
    }

    private static Stream<Instance> members(Workload gang) {
        return gang.instances()
                .filter(it ->
                        it.isWanted() || (gang.isJob() && it.state().seat().stage() == InstanceState.Stage.FINISHED));
    }

    private static List<String> peers(Workload gang) {
        List<String> peers = new ArrayList<>();
        int bytes = 0;
        for (Instance member : members(gang).toList()) {
            String address = address(member);
            if (address == null) {
                return List.of();
            }
            peers.add(address);
            bytes += address.getBytes(UTF_8).length + 1;
        }
        return bytes > PEERS_BYTES ? List.of() : peers;
    }

    private static @Nullable String address(Instance member) {
        if (!member.isPlaced()) {
            return null;
        }
        String label = member.node().spec().labels().get("peerAddress");
        return label != null && ADDRESS.matcher(label).matches()
                ? label
                : member.node().name();
    }
}
