package dev.berth.core.state;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the links between workloads resolved, at a cost that follows the workloads that a rule concerns. */
final class Relations {
    private final Map<String, Workload> workloads;
    private final Map<Selector.Key, Selector> selectors = new HashMap<>();
    private final SetMultimap<Map.Entry<String, String>, Workload> byLabel = LinkedHashMultimap.create();
    private final SetMultimap<Map.Entry<String, String>, Selector> byFirstLabel = LinkedHashMultimap.create();

    Relations(Map<String, Workload> workloads) {
        this.workloads = workloads;
    }

    /** The workloads that its rules point at, and those whose rules point at it. */
    static void neighbours(
            Workload workload, Set<Selector> seenMembers, Set<Selector> seenLinks, Collection<Workload> into) {
        for (Link link : workload.links) {
            if (seenMembers.add(link.selector())) {
                into.addAll(link.selector().members());
            }
        }
        for (Selector selector : workload.selectedBy) {
            if (seenLinks.add(selector)) {
                selector.links().forEach(link -> into.add(link.owner()));
            }
        }
    }

    boolean hasLinks() {
        return !selectors.isEmpty();
    }

    Collection<Link> linksToName(String workload) {
        Selector selector = selectors.get(new Selector.Key(workload, Map.of()));
        return selector == null ? List.of() : selector.links();
    }

    void add(Workload workload) {
        WorkloadSpec spec = workload.spec();
        Selector named = selectors.isEmpty() ? null : selectors.get(new Selector.Key(spec.name(), Map.of()));
        if (named != null) {
            join(workload, named);
        }
        for (Map.Entry<String, String> label : spec.labels().entrySet()) {
            byLabel.put(label, workload);
            byFirstLabel.get(label).forEach(selector -> join(workload, selector));
        }
        List<Link> links = new ArrayList<>();
        spec.with().forEach(rule -> link(workload, Link.Kind.WITH, rule, links));
        spec.apart().forEach(rule -> link(workload, Link.Kind.APART, rule, links));
        for (Dependency entry : spec.after()) {
            entry.workloads()
                    .forEach(name -> link(workload, Link.Kind.AFTER, new Affinity(name, Map.of(), null, null), links));
        }
        workload.links = List.copyOf(links);
    }

    void remove(Workload workload) {
        workload.selectedBy.forEach(selector -> selector.members().remove(workload));
        workload.selectedBy = List.of();
        for (Map.Entry<String, String> label : workload.spec().labels().entrySet()) {
            byLabel.remove(label, workload);
        }
        for (Link link : workload.links) {
            Selector selector = link.selector();
            selector.remove(link);
            if (selector.links().isEmpty()) {
                drop(selector);
            }
        }
        workload.links = List.of();
    }

    private void link(Workload owner, Link.Kind kind, Affinity rule, List<Link> links) {
        Selector selector = selectors.computeIfAbsent(new Selector.Key(rule.workload(), rule.labels()), this::resolve);
        Link link = new Link(owner, links.size(), kind, rule, selector);
        selector.add(link);
        links.add(link);
    }

    private Selector resolve(Selector.Key key) {
        Selector selector = new Selector(key);
        if (key.workload() == null) {
            byFirstLabel.put(firstLabel(key), selector);
            byLabel.get(firstLabel(key)).forEach(workload -> join(workload, selector));
        } else if (workloads.containsKey(key.workload())) {
            join(workloads.get(key.workload()), selector);
        }
        return selector;
    }

    private void drop(Selector selector) {
        selectors.remove(selector.key);
        if (selector.key.workload() == null) {
            byFirstLabel.remove(firstLabel(selector.key), selector);
        }
        for (Workload member : selector.members()) {
            member.selectedBy = member.selectedBy.stream()
                    .filter(other -> other != selector)
                    .toList();
        }
    }

    private static void join(Workload workload, Selector selector) {
        if (selector.matches(workload.spec()) && selector.members().add(workload)) {
            workload.selectedBy = ImmutableList.<Selector>builder()
                    .addAll(workload.selectedBy)
                    .add(selector)
                    .build();
        }
    }

    private static Map.Entry<String, String> firstLabel(Selector.Key key) {
        return key.labels().entrySet().iterator().next();
    }
}
