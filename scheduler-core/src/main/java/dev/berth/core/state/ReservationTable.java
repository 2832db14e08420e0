package dev.berth.core.state;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Subject;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Variable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pool's reservations. It tells each node which of them cover it. */
public final class ReservationTable {
    private record Cover(ReservationState state, Set<String> listed) {}

    private final NodeTable nodes;
    private final Expressions expressions;
    private final SortedMap<String, Cover> byName = new TreeMap<>();

    ReservationTable(NodeTable nodes, Expressions expressions) {
        this.nodes = nodes;
        this.expressions = expressions;
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** In name order. */
    public Collection<ReservationState> all() {
        return Collections2.transform(byName.values(), Cover::state);
    }

    public @Nullable ReservationState named(String name) {
        Cover cover = byName.get(name);
        return cover == null ? null : cover.state;
    }

    /** In name order. */
    public List<Node> nodesOf(ReservationState reservation) {
        return mayCover(reservation).stream()
                .filter(node -> node.reservations().contains(reservation))
                .sorted(Node.BY_NAME)
                .toList();
    }

    /** For a node that is new or has changed. */
    void cover(Node node) {
        if (!isEmpty()) {
            node.reserve(byName.values().stream()
                    .filter(cover -> covers(cover, node))
                    .map(Cover::state)
                    .toList());
        }
    }

    void replace(@Nullable ReservationState before, @Nullable ReservationState after) {
        if (before != null) {
            byName.remove(before.name());
            for (Node node : nodesOf(before)) {
                node.reserve(node.reservations().stream()
                        .filter(other -> !other.name().equals(before.name()))
                        .toList());
            }
        }
        if (after != null) {
            Cover cover = new Cover(after, Set.copyOf(after.spec().nodes()));
            byName.put(after.name(), cover);
            for (Node node : Iterables.filter(mayCover(after), candidate -> covers(cover, candidate))) {
                node.reserve(Stream.concat(node.reservations().stream(), Stream.of(after))
                        .sorted(Comparator.comparing(ReservationState::name))
                        .toList());
            }
        }
    }

    private List<Node> mayCover(ReservationState reservation) {
        return reservation.spec().where() != null
                ? nodes.inNameOrder()
                : reservation.spec().nodes().stream()
                        .distinct()
                        .flatMap(name -> Stream.ofNullable(nodes.named(name)))
                        .toList();
    }

    private boolean covers(Cover cover, Node node) {
        String where = cover.state.spec().where();
        return where == null
                ? cover.listed.contains(node.name())
                : expressions
                        .compile(where, Usage.NODE_CONDITION)
                        .evaluate(Variable.NODE, Subject.of(node.spec()))
                        .holds();
    }
}
