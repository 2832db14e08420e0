package dev.berth.core.rule;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Crowd;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.LinkGroup;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Hard {@code apart}, which binds the workload that states it and its targets alike. */
public final class ApartRule implements NodeRule {
    public record RivalThere(List<String> rivals) implements Rejection {
        @Override
        public String rule() {
            return "apart";
        }

        @Override
        public String detail() {
            return "it must be apart from " + Figures.some(rivals);
        }
    }

    /** Everyone to keep away from by one label, or by the node itself. */
    private record Bar(Domains domains, List<Rivals> crowds, BitSet occupied) {
        boolean isRival(Workload other) {
            return Iterables.any(
                    crowds,
                    some -> other != some.except && some.crowd.workloads().contains(other));
        }

        Iterable<Workload> rivals() {
            return Iterables.concat(Iterables.transform(
                    crowds, some -> Iterables.filter(some.crowd.workloads(), other -> other != some.except)));
        }
    }

    private record Rivals(Crowd crowd, @Nullable Workload except) {}

    static final RuleKind KIND = RuleKind.relative((pool, workload) -> workload.hasLinks(), ApartRule::prepare);

    private final NodeTable nodes;
    private final List<Bar> bars = new ArrayList<>(1);

    private ApartRule(NodeTable nodes) {
        this.nodes = nodes;
    }

    public static @Nullable ApartRule prepare(Pool pool, Workload workload) {
        if (!workload.hasLinks()) {
            return null;
        }
        ApartRule rule = new ApartRule(pool.nodes());
        for (Link link : workload.links()) {
            if (link.isHard(Link.Kind.APART) && !link.isOfRole()) {
                rule.keepFrom(link.selector().crowd(), link, workload);
            }
        }
        for (LinkGroup group :
                Links.groupsPointingAt(workload, link -> link.isHard(Link.Kind.APART) && !link.isOfRole())) {
            rule.keepFrom(group.owners(), group.first(), workload);
        }
        return rule.bars.isEmpty() ? null : rule;
    }

    private void keepFrom(Crowd crowd, Link link, Workload workload) {
        Domains domains = nodes.domains(link.rule().by());
        Bar bar = Iterables.find(bars, each -> each.domains == domains, null);
        if (bar == null) {
            bar = new Bar(domains, new ArrayList<>(2), new BitSet());
            bars.add(bar);
        }
        bar.crowds.add(new Rivals(crowd, link.spares(workload)));
        bar.occupied.or(crowd.occupied(domains, link.spares(workload)));
    }

    @Override
    public boolean allows(int slot) {
        for (int i = 0; i < bars.size(); i++) {
            if (bars.get(i).occupied.get(bars.get(i).domains.of(slot))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the other workload could not join it on the node. */
    public boolean bars(Workload other, int slot) {
        return bars.stream().anyMatch(bar -> bar.isRival(other) && bar.domains.of(slot) != Domains.NONE);
    }

    /** Whether the other workload, on one node, keeps it off another. */
    boolean bars(Workload other, int otherSlot, int slot) {
        return bars.stream()
                .anyMatch(bar -> bar.isRival(other)
                        && bar.domains.of(slot) != Domains.NONE
                        && bar.domains.of(slot) == bar.domains.of(otherSlot));
    }

    /** The placed instances that keep it off the node, the first to give way first. */
    public List<Instance> rivalsAt(int slot) {
        if (allows(slot)) {
            return List.of();
        }
        Set<Instance> found = new TreeSet<>(Instance.JUNIOR_FIRST);
        for (Bar bar : bars) {
            int domain = bar.domains.of(slot);
            if (bar.domains == Domains.EACH_NODE) {
                nodes.at(slot).residents().stream()
                        .filter(resident -> bar.isRival(resident.workload()))
                        .forEach(found::add);
            } else if (bar.occupied.get(domain)) {
                bar.rivals()
                        .forEach(rival -> Iterables.addAll(
                                found,
                                Iterables.filter(
                                        rival.placed(),
                                        instance ->
                                                bar.domains.of(instance.node().slot()) == domain)));
            }
        }
        return List.copyOf(found);
    }

    /** An instance that it must be apart from, and that has yet to leave the node or its domain. */
    public @Nullable Instance lingeringRival(Instance instance, Node node) {
        return bars.stream()
                .flatMap(bar -> nodes.lingeringBeside(node, bar.domains)
                        .filter(other -> other != instance && other.occupiesHost() && bar.isRival(other.workload())))
                .max(Instance.STABLE_ORDER)
                .orElse(null);
    }

    @Override
    public Rejection reject(int slot) {
        return new RivalThere(rivalsAt(slot).stream()
                .map(rival -> rival + " on " + rival.node())
                .toList());
    }
}
