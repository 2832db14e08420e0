package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hard {@code with}: the workload runs only where each of its targets does. */
public final class WithRule implements NodeRule {
    public record TargetElsewhere(String target, boolean placedAnywhere) implements Rejection {
        @Override
        public String rule() {
            return "with";
        }

        @Override
        public String detail() {
            return "it must run with " + target + ", which " + (placedAnywhere ? "is not there" : "runs nowhere");
        }
    }

    private record Bond(Link link, Domains domains, BitSet occupied) {}

    static final RuleKind KIND =
            RuleKind.relative((pool, workload) -> !workload.spec().with().isEmpty(), WithRule::prepare);

    private final List<Bond> bonds;

    private final NodeTable nodes;

    private WithRule(NodeTable nodes, List<Bond> bonds) {
        this.nodes = nodes;
        this.bonds = bonds;
    }

    public static @Nullable WithRule prepare(Pool pool, Workload workload) {
        return workload.spec().with().isEmpty() ? null : over(pool, workload, link -> true);
    }

    /** Heeds only the rules that pass the test. */
    public static @Nullable WithRule over(Pool pool, Workload workload, Predicate<Link> test) {
        List<Bond> bonds = new ArrayList<>();
        for (Link link : workload.links()) {
            // On labels the first of them to be placed is free to choose.
            if (link.isHard(Link.Kind.WITH)
                    && test.test(link)
                    && (link.isByName() || link.isOfRole() || link.anyTargetIsPlaced())) {
                Domains domains = pool.nodes().domains(link.rule().by());
                bonds.add(new Bond(link, domains, link.occupiedByTargets(domains)));
            }
        }
        return bonds.isEmpty() ? null : new WithRule(pool.nodes(), bonds);
    }

    /** The first rule that an instance on the node would break. */
    public @Nullable Link brokenAt(int slot) {
        for (int i = 0; i < bonds.size(); i++) {
            Bond bond = bonds.get(i);
            if (!bond.occupied.get(bond.domains.of(slot))) {
                return bond.link;
            }
        }
        return null;
    }

    @Override
    public boolean allows(int slot) {
        return brokenAt(slot) == null;
    }

    @Override
    public Rejection reject(int slot) {
        Link link = requireNonNull(brokenAt(slot));
        return new TargetElsewhere(link.rule().describe(), link.anyTargetIsPlaced());
    }

    @Override
    public @Nullable Collection<Node> shortlist() {
        for (Bond bond : bonds) {
            if (bond.link.rule().by() == null) {
                return bond.occupied.stream()
                        .mapToObj(domain -> nodes.at(Domains.slotOf(domain)))
                        .toList();
            }
        }
        return null;
    }
}
