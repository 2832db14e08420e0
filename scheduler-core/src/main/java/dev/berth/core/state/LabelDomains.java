package dev.berth.core.state;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Numbers the values of one label, and looks at a node again only when it has changed. */
final class LabelDomains implements Domains {
    private final NodeTable nodes;
    private final String label;
    private final Map<String, Integer> numbers = new HashMap<>();
    private int[] domains = {};
    private long[] versions = {};

    LabelDomains(NodeTable nodes, String label) {
        this.nodes = nodes;
        this.label = label;
    }

    @Override
    public int of(int slot) {
        return slot < versions.length && versions[slot] == nodes.version(slot) ? domains[slot] : lookUp(slot);
    }

    private int lookUp(int slot) {
        if (slot >= versions.length) {
            domains = Arrays.copyOf(domains, nodes.active().length);
            versions = Arrays.copyOf(versions, domains.length);
        }
        String value = nodes.at(slot).spec().labels().get(label);
        domains[slot] = value == null ? NONE : numbers.computeIfAbsent(value, key -> numbers.size() + 1);
        versions[slot] = nodes.version(slot);
        return domains[slot];
    }
}
