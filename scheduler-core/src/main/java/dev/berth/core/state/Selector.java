package dev.berth.core.state;

import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** A name or a set of labels that rules point at, with the workloads that match it. Equal targets share one. */
public final class Selector {
    record Key(
            @Nullable String workload,
            Map<String, String> labels,
            @Nullable Role role) {}

    /** What being among the members makes of a workload, whoever owns the rules. */
    record Standing(boolean linked, boolean softly, boolean followed) {}

    final Key key;
    private final Crowd members;
    private final Map<LinkGroup.Key, LinkGroup> groups = new LinkedHashMap<>(2);
    private int softGroups;
    private int followingGroups;

    Selector(Key key) {
        this.key = key;
        this.members = new Crowd(false, key.role);
    }

    public SortedSet<Workload> members() {
        return members.workloads();
    }

    public Crowd crowd() {
        return members;
    }

    /** The rules that point here, in no order that may be relied on. */
    public Collection<LinkGroup> groups() {
        return groups.values();
    }

    public boolean isByName() {
        return key.workload != null;
    }

    public boolean isOfRole() {
        return key.role != null;
    }

    public boolean hasSoftLinks() {
        return softGroups > 0;
    }

    /** Whether a hard {@code with} points here. */
    public boolean hasFollowers() {
        return followingGroups > 0;
    }

    Standing standing() {
        return new Standing(!groups.isEmpty(), hasSoftLinks(), hasFollowers());
    }

    Link link(Workload owner, LinkGroup.Key rule) {
        LinkGroup group = groups.get(rule);
        if (group == null) {
            group = new LinkGroup(rule, this);
            groups.put(rule, group);
            count(group, 1);
        }
        group.owners().add(owner);
        return new Link(owner, group);
    }

    void remove(Link link) {
        LinkGroup group = link.group();
        group.owners().remove(link.owner());
        if (group.owners().workloads().isEmpty()) {
            groups.remove(group.key);
            count(group, -1);
        }
    }

    private void count(LinkGroup group, int sign) {
        softGroups += group.key.rule().isHard() ? 0 : sign;
        followingGroups += group.isHard(Link.Kind.WITH) ? sign : 0;
    }

    boolean matches(WorkloadSpec spec) {
        return key.workload != null
                ? key.workload.equals(spec.name())
                : spec.labels().entrySet().containsAll(key.labels.entrySet());
    }
}
