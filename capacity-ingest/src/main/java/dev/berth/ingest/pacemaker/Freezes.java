package dev.berth.ingest.pacemaker;

import java.util.HashSet;
import java.util.Set;

/** The primitives that Berth could not start, stop or promote safely, because something that governs them is left out. */
final class Freezes {
    private final Cluster cluster;
    private final Set<String> ids = new HashSet<>();

    Freezes(Cluster cluster) {
        this.cluster = cluster;
    }

    void add(CibResource resource, String cause) {
        resource.primitives().forEach(primitive -> ids.add(primitive.id()));
        cluster.warn(resource.id(), cause + ", so it is frozen");
    }

    boolean has(CibResource primitive) {
        return ids.contains(primitive.id());
    }
}
