package dev.berth.ingest.pacemaker;

import dev.berth.ingest.Imported;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Where Pacemaker leaves each primitive running, and where promoted. */
record Placement(Map<String, List<String>> after, Map<String, List<String>> promoted) {
    Placement {
        after = sorted(after, node -> node);
        promoted = sorted(promoted == null ? Map.of() : promoted, node -> node);
    }

    List<String> nodesOf(String primitive) {
        return after.getOrDefault(primitive, List.of());
    }

    List<String> primariesOf(String primitive) {
        return promoted.getOrDefault(primitive, List.of());
    }

    Placement renamed(UnaryOperator<String> naming) {
        return new Placement(sorted(after, naming), sorted(promoted, naming));
    }

    List<String> differences(Imported imported) {
        List<String> differences = new ArrayList<>();
        after.forEach((primitive, nodes) -> {
            if (!imported.nodesOf(primitive).equals(nodes)) {
                differences.add(primitive + " runs on " + imported.nodesOf(primitive) + ", not " + nodes);
            }
            if (!imported.primariesOf(primitive).equals(primariesOf(primitive))) {
                differences.add(primitive + " is promoted on " + imported.primariesOf(primitive) + ", not "
                        + primariesOf(primitive));
            }
        });
        return differences;
    }

    private static Map<String, List<String>> sorted(Map<String, List<String>> nodes, UnaryOperator<String> naming) {
        Map<String, List<String>> sorted = new TreeMap<>(nodes);
        sorted.replaceAll((id, names) -> names.stream().map(naming).sorted().toList());
        return sorted;
    }
}
