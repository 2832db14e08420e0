package dev.berth.core.rule;

import dev.berth.core.model.Figures;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code spread}: of the candidates, only those whose domain has the fewest of the workload's instances. */
public final class SpreadRule implements NodeRule {
    public record Crowded(String by, @Nullable String value, int instances, int fewest) implements Rejection {
        @Override
        public String rule() {
            return "spread";
        }

        @Override
        public String detail() {
            String here = value == null ? "the nodes without " + by + " have " : by + " " + value + " has ";
            return here + Figures.count(instances, "instance") + ", and another candidate's has " + fewest;
        }
    }

    private final NodeTable nodes;
    private final String by;
    private final Domains domains;
    private int[] counts = {};
    private int fewest = Integer.MAX_VALUE;

    public SpreadRule(Pool pool, Workload workload, String by) {
        this.nodes = pool.nodes();
        this.by = by;
        this.domains = domains(nodes, by);
        workload.placedOn().forEach((node, instances) -> {
            int domain = domains.of(node.slot());
            counts = domain < counts.length ? counts : Arrays.copyOf(counts, Math.max(domain + 1, counts.length * 2));
            counts[domain] += instances;
        });
        // Its successor has the same domain to fill.
        for (Instance successor : workload.successors()) {
            Instance old = successor.replaced();
            if (old != null && old.isPlaced()) {
                counts[domains.of(old.node().slot())]--;
            }
        }
    }

    private static Domains domains(NodeTable nodes, String by) {
        return nodes.domains(by.equals(WorkloadSpec.SPREAD_OVER_NODES) ? null : by);
    }

    /** The placed instances in the order in which scaling down takes them: from the fullest domain, the highest number. */
    public static Iterator<Instance> mostCrowdedFirst(Pool pool, Workload workload, String by) {
        Domains domains = domains(pool.nodes(), by);
        Map<Integer, Deque<Instance>> byDomain = new HashMap<>();
        workload.placed()
                .forEach(instance -> byDomain.computeIfAbsent(
                                domains.of(instance.node().slot()), domain -> new ArrayDeque<>(2))
                        .push(instance));
        Queue<Deque<Instance>> fullest = new PriorityQueue<>(Comparator.<Deque<Instance>>comparingInt(Deque::size)
                .thenComparingInt(domain -> domain.element().number())
                .reversed());
        fullest.addAll(byDomain.values());
        return Stream.generate(() -> {
                    Deque<Instance> domain = fullest.remove();
                    Instance next = domain.pop();
                    if (!domain.isEmpty()) {
                        fullest.add(domain);
                    }
                    return next;
                })
                .limit(workload.placedCount())
                .iterator();
    }

    /** The candidates are looked at only until one is found whose domain has none. */
    public static @Nullable NodeRule prepare(Pool pool, Workload workload, Supplier<IntStream> candidates) {
        String by = workload.spec().spread();
        if (by == null || workload.placedCount() == 0) {
            return null;
        }
        SpreadRule rule = new SpreadRule(pool, workload, by);
        for (PrimitiveIterator.OfInt next = candidates.get().iterator(); rule.fewest > 0 && next.hasNext(); ) {
            rule.fewest = Math.min(rule.fewest, rule.instancesBeside(next.nextInt()));
        }
        return rule;
    }

    /** Their slots. */
    public int[] oneActiveNodeOfEachDomain() {
        Set<Integer> seen = new HashSet<>();
        return nodes.slotsScattered()
                .filter(slot -> nodes.isActive(slot) && seen.add(domains.of(slot)))
                .toArray();
    }

    /** How many of the workload's instances the node's domain has. */
    public int instancesBeside(int slot) {
        int domain = domains.of(slot);
        return domain < counts.length ? counts[domain] : 0;
    }

    @Override
    public boolean allows(int slot) {
        return instancesBeside(slot) == fewest;
    }

    @Override
    public Rejection reject(int slot) {
        Node node = nodes.at(slot);
        String value = domains == Domains.EACH_NODE
                ? node.name()
                : node.spec().labels().get(by);
        return new Crowded(by, value, instancesBeside(slot), fewest);
    }
}
