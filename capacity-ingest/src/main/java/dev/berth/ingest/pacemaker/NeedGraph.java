package dev.berth.ingest.pacemaker;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.berth.core.model.Role;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What waits for what. It lets in no cycle, which a pool would refuse. */
final class NeedGraph {
    /** A primitive, or the choice of its roles, which waits for the primitive and for what its promotion needs. */
    record Vertex(String id, boolean ofRole) {
        static Vertex of(String id, @Nullable Role role) {
            return new Vertex(id, role != null);
        }

        static Vertex of(String id) {
            return new Vertex(id, false);
        }
    }

    private final MutableGraph<Vertex> graph;

    NeedGraph(List<CibResource> primitives) {
        graph = GraphBuilder.directed().build();
        primitives.forEach(each -> graph.putEdge(Vertex.of(each.id(), Role.PROMOTED), Vertex.of(each.id())));
    }

    NeedGraph(NeedGraph other) {
        graph = Graphs.copyOf(other.graph);
    }

    boolean allows(Vertex needer, List<Vertex> needed) {
        return needed.stream()
                .noneMatch(each -> Graphs.reachableNodes(graph, each).contains(needer));
    }

    /** False, with nothing changed, if it would close a cycle. */
    boolean add(Vertex needer, List<Vertex> needed) {
        boolean allowed = allows(needer, needed);
        if (allowed) {
            needed.forEach(each -> graph.putEdge(needer, each));
        }
        return allowed;
    }

    /** The primitive, and all that need it however indirectly. */
    Stream<String> needers(String id) {
        return Graphs.reachableNodes(Graphs.transpose(graph), Vertex.of(id)).stream()
                .map(Vertex::id);
    }
}
