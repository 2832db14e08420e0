package dev.berth.core.quota;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.GroupSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A group in the tree. Amounts are thousandths of the quota dimension. */
public final class Group {
    private final GroupSpec spec;
    private final String key;
    private final @Nullable Group parent;
    private final int declared;
    private final int depth;
    private final List<Group> children = new ArrayList<>();
    private final SortedMap<String, Account> accounts = new TreeMap<>();
    final Total ownUse = new Total();
    final Total subtreeUse = new Total();
    final Total waiting = new Total();
    double quota;
    double ownQuota;
    int waitingInSubtree;

    Group(GroupSpec spec, @Nullable Group parent, int declared) {
        this.spec = spec;
        this.key = GroupTree.fold(spec.name());
        this.parent = parent;
        this.declared = declared;
        this.depth = parent == null ? 0 : parent.depth + 1;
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

    public double quota() {
        return quota;
    }

    public double ownQuota() {
        return ownQuota;
    }

    public double ownUse() {
        return ownUse.value();
    }

    public double subtreeUse() {
        return subtreeUse.value();
    }

    public double waiting() {
        return waiting.value();
    }

    /** How far its subtree's use is past its quota. */
    public double borrowed() {
        return within(subtreeUse(), quota) ? 0 : subtreeUse() - quota;
    }

    public boolean subtreeHasWaiting() {
        return waitingInSubtree > 0;
    }

    public boolean isCapped() {
        return parent != null && !spec.acceptSurplus();
    }

    public boolean contains(Group other) {
        Group at = other;
        while (at != null && at.depth > depth) {
            at = at.parent;
        }
        return at == this;
    }

    public boolean fitsOwnQuota(long demand) {
        return demand == 0 || within(ownUse() + (double) demand, ownQuota);
    }

    /** The nearest of this group and its ancestors whose cap the demand would pass. */
    public @Nullable Group capPassedBy(double demand) {
        for (Group at = this; at != null && demand > 0; at = at.parent) {
            if (at.isCapped() && !within(at.subtreeUse() + demand, at.quota)) {
                return at;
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

    Account account(String user, double factor) {
        return accounts.computeIfAbsent(user, name -> new Account(this, name, factor));
    }

    double useOf(String user) {
        Account account = accounts.get(user);
        return account == null ? 0 : account.use();
    }
}
