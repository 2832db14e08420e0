package dev.berth.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.Grant;
import dev.berth.client.api.Gang;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The variables that tell a copy its devices and its part in a gang. */
final class GrantVariables {
    /** Below the ports that Linux gives to clients. */
    private static final int FIRST_PORT = 20_000;

    private static final int PORTS = 9_000;

    private GrantVariables() {}

    /** With a request's {@code env}, which may replace torchrun's settings and nothing else. */
    static Map<String, String> over(Map<String, String> env, Copy copy) {
        Grant grant = copy.grant();
        Map<String, String> variables = new TreeMap<>(forTorchrun(copy));
        variables.putAll(env);
        variables.put("BERTH_DEVICES", list(grant.devices()));
        if (grant.cards() != null) {
            variables.put("CUDA_VISIBLE_DEVICES", list(grant.cards()));
            // Otherwise CUDA numbers the fastest card first.
            variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
        Gang gang = grant.gang();
        if (gang != null) {
            variables.put("BERTH_GANG_SIZE", Integer.toString(gang.size()));
            variables.put("BERTH_GANG_RANK", Integer.toString(gang.rank()));
            variables.put("BERTH_GANG_PORT", port(copy));
            if (gang.leader() != null) {
                variables.put("BERTH_GANG_LEADER", item(gang.leader()));
            }
            if (!gang.peers().isEmpty()) {
                variables.put("BERTH_GANG_PEERS", list(gang.peers()));
            }
        }
        return variables;
    }

    /** No shell reads a command, so its arguments could not name these. */
    private static Map<String, String> forTorchrun(Copy copy) {
        Gang gang = copy.grant().gang();
        List<String> cards = copy.grant().cards();
        if (gang == null || gang.leader() == null || cards == null || cards.isEmpty()) {
            return Map.of();
        }
        return Map.of(
                "PET_NNODES", Integer.toString(gang.size()),
                "PET_NODE_RANK", Integer.toString(gang.rank()),
                "PET_NPROC_PER_NODE", Integer.toString(cards.size()),
                "PET_MASTER_ADDR", item(gang.leader()),
                "PET_MASTER_PORT", port(copy));
    }

    /** Every host works out the same one, and two gangs that share a host seldom do. */
    private static String port(Copy copy) {
        int hash = Hashing.murmur3_32_fixed()
                .hashString(copy.instance().workload(), UTF_8)
                .asInt();
        return Integer.toString(FIRST_PORT + Math.floorMod(hash, PORTS));
    }

    private static String list(List<String> items) {
        return items.stream().map(GrantVariables::item).collect(Collectors.joining(","));
    }

    /** A node's name may have what would split the list. */
    private static String item(String text) {
        return text.replaceAll("[,\\s\\p{Cntrl}]", "_");
    }
}
