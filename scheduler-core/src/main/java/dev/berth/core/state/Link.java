package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Affinity;
import java.util.BitSet;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One rule of one workload that points at others. An {@code after} entry has a link for each name. */
public final class Link {
    static final Comparator<Link> STABLE_ORDER =
            Comparator.comparing(Link::owner, Workload.STABLE_ORDER).thenComparingInt(link -> link.group.key.index());

    public enum Kind {
        WITH,
        APART,
        AFTER,
        /** A {@code with} or an {@code after} inside {@code promote}, which only a primary needs. */
        PROMOTE
    }

    private final Workload owner;
    private final LinkGroup group;

    Link(Workload owner, LinkGroup group) {
        this.owner = owner;
        this.group = group;
    }

    public Workload owner() {
        return owner;
    }

    public LinkGroup group() {
        return group;
    }

    public Kind kind() {
        return group.key.kind();
    }

    public Affinity rule() {
        return group.key.rule();
    }

    public Selector selector() {
        return group.selector;
    }

    public boolean isHard(Kind wanted) {
        return group.isHard(wanted);
    }

    /** Whether it binds only its owner, which gives way to wherever a role goes. */
    public boolean isOfRole() {
        return rule().role() != null;
    }

    public boolean isSoft() {
        return !rule().isHard();
    }

    /** Whether its owner cannot run, or be promoted, without its target. */
    public boolean isNeed() {
        return group.isNeed();
    }

    /** What a soft rule adds to a node where its target is. */
    public double softScore() {
        return requireNonNull(rule().score()) * (kind() == Kind.WITH ? 1 : -1);
    }

    public boolean isByName() {
        return rule().workload() != null;
    }

    /** Labels target every other workload, but a name may be its owner's own. So this is the one end, or nobody. */
    public @Nullable Workload spares(Workload end) {
        return isByName() ? null : end;
    }

    public boolean targets(Workload other) {
        return other != spares(owner) && other.selectedBy.contains(selector());
    }

    public Iterable<Workload> targets() {
        return Iterables.filter(selector().members(), member -> member != spares(owner));
    }

    public boolean anyTargetIsPlaced() {
        return selector().crowd().anyPlaced(spares(owner));
    }

    /** The domains in which a target is placed. */
    public BitSet occupiedByTargets(Domains domains) {
        return selector().crowd().occupied(domains, spares(owner));
    }
}
