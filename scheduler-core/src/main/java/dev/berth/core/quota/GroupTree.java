package dev.berth.core.quota;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Allowance;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Policy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The declared groups under their root, and the quotas that the pool's size gives them. */
public final class GroupTree {
    private static final double ROUNDING_RESIDUE = 1e-12;

    private final Group root;
    private final Map<String, Group> byPath = new HashMap<>();
    private final List<Group> all = new ArrayList<>();
    private final List<String> dimensions;
    private final int divided;
    private final double[] sizes;
    private final boolean oversubscribe;
    private final boolean anyAutoregroup;
    private final boolean anyQuotaByDimension;

    GroupTree(Policy policy) {
        List<GroupSpec> specs = policy.groups();
        oversubscribe = policy.oversubscribe();
        anyAutoregroup = specs.stream().anyMatch(GroupSpec::autoregroup);
        anyQuotaByDimension = specs.stream().anyMatch(spec -> spec.quota() instanceof Allowance.ByDimension);
        Set<String> counted = new LinkedHashSet<>(policy.dividedDimensions());
        divided = counted.size();
        specs.forEach(spec -> counted.addAll(amounts(spec.limit(), policy).dimensions()));
        dimensions = List.copyOf(counted);
        sizes = new double[dimensions.size()];
        root = new Group(new GroupSpec(GroupSpec.ROOT, null, null, true, true), null, specs.size(), dimensions.size());
        byPath.put(GroupSpec.ROOT, root);
        // Shorter names first, since a child may be declared before its parent.
        IntStream.range(0, specs.size())
                .boxed()
                .sorted(Comparator.comparingInt(i -> specs.get(i).name().length()))
                .forEach(i -> {
                    Group group = new Group(
                            specs.get(i), chargedFor(parentPath(specs.get(i).name())), i, dimensions.size());
                    byPath.put(fold(group.name()), group);
                    all.add(group);
                });
        all.sort(Comparator.comparingInt(Group::declared));
        all.forEach(group -> requireNonNull(group.parent()).children().add(group));
        all.add(root);
        for (int d = 0; d < dimensions.size(); d++) {
            declare(root, d, policy);
        }
    }

    private static Amounts amounts(@Nullable Allowance allowance, Policy policy) {
        return allowance == null ? Amounts.NONE : allowance.amounts(policy.plainDimension());
    }

    /** Works out what does not depend on the pool's size. */
    private void declare(Group group, int d, Policy policy) {
        Group.Figure figure = group.in(d);
        Group parent = group.parent();
        Long quota = amounts(group.spec().quota(), policy).thousandths().get(dimensions.get(d));
        Long limit = amounts(group.spec().limit(), policy).thousandths().get(dimensions.get(d));
        figure.divided = d < divided;
        figure.cores = dimensions.get(d).equals(Policy.CPU);
        figure.open =
                parent == null ? !figure.divided : group.spec().quota() == null ? parent.isOpen(d) : quota == null;
        figure.limit = limit == null ? Double.POSITIVE_INFINITY : (double) limit;
        group.children().forEach(child -> declare(child, d, policy));
        figure.fixed = quota != null ? (double) quota : leavesOut(group, d) ? fixedBelow(group, d) : 0;
    }

    private static boolean leavesOut(Group group, int d) {
        return group.spec().quota() != null && group.isOpen(d);
    }

    private static double fixedBelow(Group group, int d) {
        double fixed = 0;
        for (Group child : group.children()) {
            fixed += child.in(d).fixed;
        }
        return fixed;
    }

    /** Those that quotas count, and then those that only limits do. */
    public List<String> dimensions() {
        return dimensions;
    }

    /** How many of the {@link #dimensions} quotas count. */
    public int divided() {
        return divided;
    }

    /** Makes amounts of different dimensions comparable, as shares of the pool. With only one, there is no need. */
    public double weigh(int dimension, double amount) {
        return divided == 1 ? amount : amount / Math.max(1, sizes[dimension]);
    }

    /** Group names are compared without case. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public static @Nullable String parentPath(String path) {
        int dot = path.lastIndexOf('.');
        return dot < 0 ? null : path.substring(0, dot);
    }

    public Group root() {
        return root;
    }

    /** In declaration order, then the root. */
    public List<Group> all() {
        return all;
    }

    public boolean hasGroups() {
        return all.size() > 1;
    }

    public boolean anyAutoregroup() {
        return anyAutoregroup;
    }

    public boolean anyQuotaByDimension() {
        return anyQuotaByDimension;
    }

    public @Nullable Group named(String path) {
        return withFoldedName(fold(path));
    }

    @Nullable
    Group withFoldedName(String path) {
        return byPath.get(path);
    }

    /** The group itself, or its deepest declared ancestor. */
    public Group chargedFor(@Nullable String path) {
        for (String at = path; at != null; at = parentPath(at)) {
            Group group = named(at);
            if (group != null) {
                return group;
            }
        }
        return root;
    }

    void share(PoolSize size, PoolSize fullSize) {
        // A pool without groups has no quotas.
        for (int d = 0; d < dimensions.size() && hasGroups(); d++) {
            share(root, d, fullSize.of(dimensions.get(d)));
            for (Group group : all) {
                group.in(d).own.fullQuota = group.in(d).own.quota;
                group.in(d).subtree.fullQuota = group.in(d).subtree.quota;
            }
            sizes[d] = size.of(dimensions.get(d));
            share(root, d, sizes[d]);
        }
    }

    private void share(Group group, int d, double quota) {
        double statics = fixedBelow(group, d);
        // Summed in decimal, so that ten shares of 0.1 leave nothing.
        BigDecimal shares = BigDecimal.ZERO;
        int open = 0;
        for (Group child : group.children()) {
            shares = shares.add(
                    BigDecimal.valueOf(Objects.requireNonNullElse(child.spec().share(), 0.0)));
            open += leavesOut(child, d) ? 1 : 0;
        }
        double left = quota - statics > quota * ROUNDING_RESIDUE ? quota - statics : 0;
        double rest =
                left * BigDecimal.ONE.subtract(shares).max(BigDecimal.ZERO).doubleValue();
        group.in(d).subtree.quota = quota;
        group.in(d).own.quota = rest;
        for (Group child : group.children()) {
            if (child.spec().quota() == null) {
                share(
                        child,
                        d,
                        left
                                * Objects.requireNonNullElse(child.spec().share(), 0.0)
                                / Math.max(1, shares.doubleValue()));
            } else {
                double fixed = child.in(d).fixed;
                double met = statics > quota && !oversubscribe ? fixed * quota / statics : fixed;
                share(child, d, child.isOpen(d) ? met + rest / open : met);
            }
        }
    }
}
