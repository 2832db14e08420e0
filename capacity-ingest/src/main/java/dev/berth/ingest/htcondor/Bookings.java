package dev.berth.ingest.htcondor;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.berth.core.model.Amounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What running work takes of each node. Adopting backfill work that does not fit would crowd out the primary work. */
final class Bookings {
    private record Use(Map<String, Long> thousandths, Multiset<String> gpus) {}

    private final Slots slots;
    private final Map<String, Use> byNode = new HashMap<>();

    Bookings(Slots slots) {
        this.slots = slots;
    }

    /** The node on which the work in this slot is adopted. For a backfill slot, it is the first beneath it with room, if any. */
    Optional<String> book(String slot, Amounts demand, List<String> gpus) {
        Optional<String> node = slots.node(slot)
                .or(() -> slots.beneath(slot).entrySet().stream()
                        .filter(each -> fits(each.getKey(), each.getValue(), demand, gpus))
                        .map(Map.Entry::getKey)
                        .findFirst());
        node.map(this::use).ifPresent(use -> {
            demand.thousandths()
                    .forEach((dimension, amount) -> use.thousandths().merge(dimension, amount, Long::sum));
            use.gpus().addAll(gpus);
        });
        return node;
    }

    private boolean fits(String node, Amounts size, Amounts demand, List<String> gpus) {
        Use use = use(node);
        Multiset<String> offered = slots.gpus().offered(node);
        return demand.dimensions().stream()
                        .allMatch(each -> use.thousandths().getOrDefault(each, 0L) + demand.of(each) <= size.of(each))
                && (offered.isEmpty()
                        || Multisets.containsOccurrences(
                                Multisets.difference(offered, use.gpus()), HashMultiset.create(gpus)));
    }

    private Use use(String node) {
        return byNode.computeIfAbsent(node, key -> new Use(new HashMap<>(), HashMultiset.create()));
    }
}
