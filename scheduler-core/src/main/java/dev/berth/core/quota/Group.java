package dev.berth.core.quota;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A group in the tree. Amounts are thousandths, and a dimension is its place in {@link GroupTree#dimensions}. */
public final class Group {
    static final class Tally {
        final Total placed = new Total();
        final Total firm = new Total();
        double quota;
        double fullQuota;

        void add(long amount, int times, boolean preemptible) {
            placed.add(amount, times);
            firm.add(amount, preemptible ? 0 : times);
        }
    }

    /** Its figures in one dimension. */
    static final class Figure {
        final Tally own = new Tally();
        final Tally subtree = new Tally();
        final Total waiting = new Total();
        boolean divided;
        boolean cores;
        boolean open;
        /** The quota that it names or, where it is open, that its subgroups name. */
        double fixed;

        double limit;
    }

    private final GroupSpec spec;
    private final String key;
    private final @Nullable Group parent;
    private final int declared;
    private final int depth;
    private final List<Group> children = new ArrayList<>();
    private final SortedMap<String, Account> accounts = new TreeMap<>();
    private final Figure[] figures;
    private final Branch own = new Branch(this, true);
    private final Branch subtree = new Branch(this, false);
    int waitingInSubtree;

    Group(GroupSpec spec, @Nullable Group parent, int declared, int dimensions) {
        this.spec = spec;
        this.key = GroupTree.fold(spec.name());
        this.parent = parent;
        this.declared = declared;
        this.depth = parent == null ? 0 : parent.depth + 1;
        this.figures = new Figure[dimensions];
        Arrays.setAll(figures, d -> new Figure());
    }

    /** Quotas are unrounded, so a share that is meant to be whole may fall short by a last digit. */
    public static boolean within(double use, double quota) {
        return use <= quota * (1 + 1e-14) + 1e-6;
    }

    /** Its name without case, as records are keyed. */
    public String key() {
        return key;
    }

    public String name() {
        return spec.name();
    }

    public GroupSpec spec() {
        return spec;
    }

    public @Nullable Group parent() {
        return parent;
    }

    /** In declaration order. */
    public List<Group> children() {
        return children;
    }

    /** Its place in the policy's list. The root comes last. */
    public int declared() {
        return declared;
    }

    public int depth() {
        return depth;
    }

    public Collection<Account> accounts() {
        return accounts.values();
    }

    int dimensions() {
        return figures.length;
    }

    Figure in(int dimension) {
        return figures[dimension];
    }

    public Branch own() {
        return own;
    }

    public Branch subtree() {
        return subtree;
    }

    /** Of its own workloads. */
    public double waiting(int dimension) {
        return figures[dimension].waiting.value();
    }

    public boolean hasWaiting() {
        return Iterables.any(accounts.values(), Account::hasWaiting);
    }

    public boolean subtreeHasWaiting() {
        return waitingInSubtree > 0;
    }

    /** Whether its quota leaves the dimension out. It then has a part of what is left over there, which is no cap. */
    public boolean isOpen(int dimension) {
        return figures[dimension].open;
    }

    public boolean isCapped() {
        return parent != null && !spec.acceptSurplus();
    }

    /** Infinite if it has none. */
    public double limit(int dimension) {
        return figures[dimension].limit;
    }

    /** The most that its subtree may use. */
    public double cap(int dimension, Caps caps) {
        Figure figure = figures[dimension];
        return caps == Caps.ALL && isCapped() && !figure.open
                ? Math.min(figure.subtree.quota, figure.limit)
                : figure.limit;
    }

    public boolean contains(Group other) {
        Group at = other;
        while (at != null && at.depth > depth) {
            at = at.parent;
        }
        return at == this;
    }

    /** Whether the demand would pass this group's own cap in the dimension. */
    public boolean isCapPassedBy(Portion demand, int dimension, Caps caps) {
        return demand.has(dimension) && !within(subtree.use(dimension) + demand.in(dimension), cap(dimension, caps));
    }

    /** The nearest of this group and its ancestors whose cap the demand would pass. */
    public @Nullable Group capPassedBy(Portion demand, Caps caps) {
        for (Group at = this; at.parent != null; at = at.parent) {
            for (int d = 0; d < figures.length; d++) {
                if (at.isCapPassedBy(demand, d, caps)) {
                    return at;
                }
            }
        }
        return null;
    }

    /** The deepest group that both are, or are in. */
    public Group commonAncestor(Group other) {
        for (Group at = other; at != null; at = at.parent) {
            if (at == this) {
                return this;
            }
        }
        return requireNonNull(parent).commonAncestor(other);
    }

    Account account(String user, Policy policy, PoolSize size) {
        return accounts.computeIfAbsent(user, name -> new Account(this, name, policy, size));
    }

    @Nullable
    Account account(String user) {
        return accounts.get(user);
    }
}
