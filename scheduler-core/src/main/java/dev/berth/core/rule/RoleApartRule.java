package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hard {@code apart} from a role. It binds only the workload that states it, which gives way when the role comes. */
public record RoleApartRule(List<Bar> bars) implements NodeRule {
    record Bar(Link link, Domains domains, BitSet occupied) {}

    static final RuleKind KIND =
            RuleKind.relative((pool, workload) -> !workload.spec().apart().isEmpty(), RoleApartRule::prepare);

    public static boolean isOne(Link link) {
        return link.isHard(Link.Kind.APART) && link.isOfRole();
    }

    public static @Nullable RoleApartRule prepare(Pool pool, Workload workload) {
        List<Bar> bars = new ArrayList<>(0);
        for (Link link : workload.spec().apart().isEmpty() ? List.<Link>of() : workload.links()) {
            if (isOne(link)) {
                Domains domains = pool.nodes().domains(link.rule().by());
                bars.add(new Bar(link, domains, link.occupiedByTargets(domains)));
            }
        }
        return bars.isEmpty() ? null : new RoleApartRule(bars);
    }

    /** The placed instances that may not stay beside this one, in the role that it is to have. */
    public static List<Instance> drivenOutBy(Pool pool, Instance target) {
        return Links.pointingAt(
                        target.workload(),
                        link -> isOne(link) && target.isToBe(link.rule().role()))
                .stream()
                .flatMap(link -> Streams.stream(link.owner().placed())
                        .filter(other -> other != target
                                && pool.nodes().share(link.rule().by(), other.node(), target.node())))
                .distinct()
                .toList();
    }

    /** The first rule that an instance on the node would break. */
    public @Nullable Link brokenAt(int slot) {
        for (Bar bar : bars) {
            if (bar.occupied.get(bar.domains.of(slot))) {
                return bar.link;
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
        return new ApartRule.RivalThere(
                List.of(requireNonNull(brokenAt(slot)).rule().describe()));
    }
}
