package dev.berth.core.state;

import dev.berth.core.model.WorkloadSpec;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A name or a set of labels that rules point at, with the workloads that match it. Equal targets share one. */
public final class Selector {
    record Key(@Nullable String workload, Map<String, String> labels) {}

    final Key key;
    private final SortedSet<Workload> members = new TreeSet<>(Workload.STABLE_ORDER);
    private final SortedSet<Link> links = new TreeSet<>(Link.STABLE_ORDER);

    private int softLinks;

    Selector(Key key) {
        this.key = key;
    }

    public SortedSet<Workload> members() {
        return members;
    }

    /** The rules that point here. */
    public SortedSet<Link> links() {
        return links;
    }

    public boolean isByName() {
        return key.workload != null;
    }

    public boolean hasSoftLinks() {
        return softLinks > 0;
    }

    void add(Link link) {
        links.add(link);
        softLinks += link.rule().isHard() ? 0 : 1;
    }

    void remove(Link link) {
        links.remove(link);
        softLinks -= link.rule().isHard() ? 0 : 1;
    }

    boolean matches(WorkloadSpec spec) {
        return key.workload != null
                ? key.workload.equals(spec.name())
                : spec.labels().entrySet().containsAll(key.labels.entrySet());
    }
}
