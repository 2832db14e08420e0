package dev.berth.core.state;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Keeps the links between workloads resolved, at a cost that follows the workloads that a rule concerns. */
final class Relations {
    /**
     * What a workload was linked by before its definition changed.
     *
     * @param concerned the selectors whose members are in another {@link Selector.Standing} for the change
     */
    record Relinking(List<Link> links, List<Selector> selectedBy, List<Selector> concerned) {}

    private final Map<String, Workload> workloads;
    private final Map<Selector.Key, Selector> selectors = new HashMap<>();
    private final SetMultimap<Map.Entry<String, String>, Workload> byLabel = LinkedHashMultimap.create();
    private final SetMultimap<Map.Entry<String, String>, Selector> byFirstLabel = LinkedHashMultimap.create();

    Relations(Map<String, Workload> workloads) {
        this.workloads = workloads;
    }

    boolean hasLinks() {
        return !selectors.isEmpty();
    }

    /** Adds to the list the selectors whose members' standing this changes. */
    void add(Workload workload, List<Selector> concerned) {
        WorkloadSpec spec = workload.spec();
        if (!selectors.isEmpty()) {
            joinByName(workload, null);
            for (Role role : Role.values()) {
                joinByName(workload, role);
            }
        }
        for (Map.Entry<String, String> label : spec.labels().entrySet()) {
            byLabel.put(label, workload);
            byFirstLabel.get(label).forEach(selector -> join(workload, selector));
        }
        if (spec.with().isEmpty()
                && spec.apart().isEmpty()
                && spec.after().isEmpty()
                && (spec.promote() == null || spec.promote().targets().findAny().isEmpty())) {
            return;
        }
        List<Link> links = new ArrayList<>();
        BiConsumer<Link.Kind, Affinity> link = (kind, rule) -> {
            Selector selector = selectors.computeIfAbsent(
                    new Selector.Key(rule.workload(), rule.labels(), rule.role()), this::resolve);
            change(
                    selector,
                    concerned,
                    () -> links.add(selector.link(workload, new LinkGroup.Key(links.size(), kind, rule))));
        };
        spec.with().forEach(rule -> link.accept(Link.Kind.WITH, rule));
        spec.apart().forEach(rule -> link.accept(Link.Kind.APART, rule));
        rulesOf(spec.startsAfter()).forEach(rule -> link.accept(Link.Kind.AFTER, rule));
        if (spec.promote() != null) {
            Iterables.concat(spec.promote().with(), rulesOf(spec.promote().after()))
                    .forEach(rule -> link.accept(Link.Kind.PROMOTE, rule));
        }
        workload.links = List.copyOf(links);
    }

    private static List<Affinity> rulesOf(List<Dependency> entries) {
        List<Affinity> rules = new ArrayList<>(entries.size());
        entries.forEach(entry -> entry.workloads()
                .forEach(name -> rules.add(new Affinity(name, Map.of(), null, null, true, entry.role()))));
        return rules;
    }

    /** As {@link #add}. */
    void remove(Workload workload, List<Selector> concerned) {
        workload.selectedBy.forEach(selector -> selector.crowd().remove(workload));
        workload.selectedBy = List.of();
        for (Map.Entry<String, String> label : workload.spec().labels().entrySet()) {
            byLabel.remove(label, workload);
        }
        for (Link link : workload.links) {
            Selector selector = link.selector();
            change(selector, concerned, () -> selector.remove(link));
            if (selector.groups().isEmpty()) {
                drop(selector);
            }
        }
        workload.links = List.of();
    }

    private static void change(Selector selector, List<Selector> concerned, Runnable change) {
        Selector.Standing before = selector.standing();
        change.run();
        if (!before.equals(selector.standing())) {
            concerned.add(selector);
        }
    }

    /** Counts a placed instance in its workload's crowds, or with a {@code sign} of -1 stops counting it. */
    static void count(Instance instance, int sign) {
        Workload workload = instance.workload();
        if (workload.hasLinks()) {
            workload.selectedBy.forEach(selector -> selector.crowd().count(instance, sign));
            workload.links.forEach(link -> link.group().owners().count(instance, sign));
        }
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

    private void joinByName(Workload workload, @Nullable Role role) {
        Selector named = selectors.get(new Selector.Key(workload.name(), Map.of(), role));
        if (named != null) {
            join(workload, named);
        }
    }

    private static void join(Workload workload, Selector selector) {
        if (selector.matches(workload.spec()) && selector.crowd().add(workload)) {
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
