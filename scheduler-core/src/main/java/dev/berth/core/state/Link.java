package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Affinity;
import java.util.Comparator;

/** One rule of one workload that points at others. An {@code after} entry has a link for each name. */
public final class Link {
    static final Comparator<Link> STABLE_ORDER =
            Comparator.comparing(Link::owner, Workload.STABLE_ORDER).thenComparingInt(link -> link.index);

    public enum Kind {
        WITH,
        APART,
        AFTER
    }

    private final Workload owner;
    private final int index;
    private final Kind kind;
    private final Affinity rule;
    private final Selector selector;

    Link(Workload owner, int index, Kind kind, Affinity rule, Selector selector) {
        this.owner = owner;
        this.index = index;
        this.kind = kind;
        this.rule = rule;
        this.selector = selector;
    }

    public Workload owner() {
        return owner;
    }

    public Kind kind() {
        return kind;
    }

    public Affinity rule() {
        return rule;
    }

    public Selector selector() {
        return selector;
    }

    public boolean isHard(Kind wanted) {
        return kind == wanted && rule.isHard();
    }

    /** Whether its owner cannot run without its target. */
    public boolean isNeed() {
        return kind != Kind.APART && rule.isHard();
    }

    /** What a soft rule adds to a node where its target is. */
    public double softScore() {
        return requireNonNull(rule.score()) * (kind == Kind.WITH ? 1 : -1);
    }

    public boolean isByName() {
        return rule.workload() != null;
    }

    /** Labels target every other workload, but a name may be its owner's own. */
    public boolean targets(Workload other) {
        return (other != owner || isByName()) && other.selectedBy.contains(selector);
    }

    public Iterable<Workload> targets() {
        return isByName() ? selector.members() : Iterables.filter(selector.members(), member -> member != owner);
    }
}
