package dev.berth.ingest.pacemaker;

import com.google.common.collect.Lists;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Role;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns colocation constraints into {@code with} and {@code apart}. */
record Colocations(
        Cluster cluster,
        List<ClusterNode> members,
        Resources resources,
        OperationHistory history,
        Locations locations,
        ResourceLinks links,
        PromotionLinks promotions,
        PromotionScores scores) {
    void read() {
        cluster.configured("constraints", "rsc_colocation").forEach(this::read);
    }

    private void read(Xml constraint) {
        int score = CibValues.score(constraint.get("score", ""));
        List<Xml> sets = constraint.all("resource_set");
        if (sets.isEmpty()) {
            link(
                    constraint,
                    score,
                    resources.named(constraint, constraint.get("rsc", "")),
                    constraint.word("rsc-role", ""),
                    resources.named(constraint, constraint.get("with-rsc", "")),
                    constraint.word("with-rsc-role", ""));
        }
        for (int i = 0; i < sets.size(); i++) {
            Xml set = sets.get(i);
            within(constraint, set, set.has("score") ? CibValues.score(set.get("score", "")) : score);
            if (i > 0) {
                Xml earlier = sets.get(i - 1);
                link(
                        constraint,
                        score,
                        end(constraint, earlier, false),
                        earlier.word("role", ""),
                        end(constraint, set, true),
                        set.word("role", ""));
            }
        }
    }

    private void within(Xml constraint, Xml set, int score) {
        List<CibResource> listed = resources.inSet(constraint, set);
        List<CibResource> chain =
                score > 0 && set.word("ordering", "group").equals("listed") ? Lists.reverse(listed) : listed;
        String role = set.word("role", "");
        for (int i = 1; set.flag("sequential", true) && i < chain.size(); i++) {
            link(constraint, score, List.of(chain.get(i)), role, chain.subList(score < 0 ? 0 : i - 1, i), role);
        }
    }

    private List<CibResource> end(Xml constraint, Xml set, boolean last) {
        List<CibResource> all = resources.inSet(constraint, set);
        return set.flag("sequential", true) && !all.isEmpty() ? List.of(all.get(last ? all.size() - 1 : 0)) : all;
    }

    private void link(
            Xml constraint,
            int score,
            List<CibResource> dependents,
            String dependentRole,
            List<CibResource> primaries,
            String primaryRole) {
        if (score == 0) {
            cluster.warn(constraint.id(), "a colocation with a score of 0 has no effect, and is left out");
            return;
        }
        String attribute = constraint.get("node-attribute", "#uname");
        String by = attribute.equals("#uname") || attribute.equals("#id") ? null : attribute;
        if (by != null
                && members.stream().anyMatch(member -> !member.node().labels().containsKey(attribute))) {
            cluster.warn(
                    constraint.id(),
                    "nodes without the label " + by + " match no node, where in Pacemaker they match each other");
        }
        dependents.forEach(dependent -> primaries.forEach(primary -> {
            boolean pulls = constraint.flag("influence", dependent.meta().flag("critical", true));
            Colocation rule =
                    new Colocation(constraint.id(), dependent, primary, primary.role(primaryRole), score, by, pulls);
            Role own = dependent.role(dependentRole);
            if (dependent.id().equals(primary.id())) {
                cluster.warn(rule.id(), "it ties a resource to itself, and that part is left out");
                return;
            }
            if (own != null) {
                ofOwnRole(rule, own);
            } else if (rule.isMandatory()
                    && rule.role() == Role.PROMOTED
                    && !links.canFollow(dependent, primary, Role.PROMOTED)) {
                cluster.warn(rule.id(), ResourceLinks.TURNED);
                promotions.addWith(rule.turned(null));
            } else {
                links.colocate(rule);
            }
            if (pulls) {
                influence(rule);
            }
        }));
    }

    /** That the replicas are with something means that the primary is not, and the other way round. */
    private void ofOwnRole(Colocation rule, Role own) {
        CibResource clone = rule.dependent();
        if (rule.isMandatory() && own == Role.PROMOTED) {
            promotions.addWith(rule);
            scores.colocated(clone);
            return;
        }
        if (rule.isMandatory() && rule.primary().isClone()) {
            links.colocate(rule);
            return;
        }
        int score = own == Role.PROMOTED ? rule.score() : -rule.score();
        if (score == -CibValues.INFINITY && rule.role() != null) {
            cluster.warn(rule.id(), "to keep the roles apart, the dependent is promoted only beside the other role");
            Role other = rule.role() == Role.PROMOTED ? Role.UNPROMOTED : Role.PROMOTED;
            promotions.addWith(
                    new Colocation(rule.id(), clone, rule.primary(), other, CibValues.INFINITY, rule.by(), true));
            return;
        }
        if (score == -CibValues.INFINITY) {
            cluster.warn(rule.id(), "a role cannot keep apart from a resource, so the resource gives way to the role");
            links.colocate(new Colocation(rule.id(), rule.primary(), clone, Role.PROMOTED, score, rule.by(), true));
        }
        cluster.warn(
                rule.id(), "the choice of a primary weighs where the other resource is now, and does not follow it");
        List<ClusterNode> homes = homes(rule.primary(), rule.role());
        members.stream()
                .filter(member -> homes.stream().anyMatch(home -> matches(member, home, rule.by())))
                .forEach(member -> scores.lean(clone, member, score));
    }

    /** Where a clone runs now in that role, or the one node that anything else likes best. */
    private List<ClusterNode> homes(CibResource resource, @Nullable Role role) {
        List<ClusterNode> now = resource.placers().stream()
                .flatMap(each -> history.copies(each.id()).stream())
                .filter(copy -> role == null || copy.promoted() == (role == Role.PROMOTED))
                .map(OperationHistory.Copy::member)
                .toList();
        if (resource.isClone() || resource.meta().get("target-role", "").equalsIgnoreCase("stopped")) {
            return resource.isClone() ? now : List.of();
        }
        int stickiness = resource.primitives().stream()
                .map(each -> cluster.stickiness(each, resource))
                .reduce(0, CibValues::add);
        return members.stream()
                .filter(member -> member.node().mode() == NodeMode.ACTIVE && total(resource, member) >= 0)
                .max(Comparator.comparingInt((ClusterNode member) ->
                                CibValues.add(total(resource, member), now.contains(member) ? stickiness : 0))
                        .thenComparing(now::contains))
                .stream()
                .toList();
    }

    /**
     * Pacemaker has the primary weigh its dependent's locations, in proportion to the score. Berth does so by itself
     * only for single instances that must share the very node, and for what must be beside a promoted one.
     */
    private void influence(Colocation rule) {
        CibResource primary = rule.primary();
        int score = rule.score();
        boolean unit = rule.isMandatory() && !rule.dependent().isClone() && !primary.isClone();
        boolean everywhere = primary.isClone()
                && primary.meta().score("clone-max", Integer.MAX_VALUE) >= members.size() * cluster.perNode(primary);
        boolean places = rule.by() != null || !(unit || everywhere);
        boolean follows = rule.isMandatory()
                && rule.by() == null
                && rule.role() == Role.PROMOTED
                && !rule.dependent().isPromotable();
        for (ClusterNode member : members) {
            int best = members.stream()
                    .filter(other -> matches(member, other, rule.by()))
                    .mapToInt(other -> total(rule.dependent(), other))
                    .max()
                    .orElse(-CibValues.INFINITY);
            if (best > 0 || (best < 0 && score > 0)) {
                long share = Math.round((double) score / CibValues.INFINITY * best);
                long least = (long) Integer.signum(score) * Integer.signum(best);
                long lent = share == 0 ? least : share;
                if (places) {
                    primary.placers().forEach(each -> locations.lend(each, member, lent));
                }
                if (primary.isPromotable() && !follows && best > 0) {
                    scores.lean(primary, member, lent);
                }
            }
        }
    }

    private int total(CibResource resource, ClusterNode member) {
        return resource.placers().stream()
                .map(each -> locations.total(each, member))
                .reduce(0, CibValues::add);
    }

    private static boolean matches(ClusterNode member, ClusterNode other, @Nullable String label) {
        if (label == null) {
            return member.name().equals(other.name());
        }
        String value = member.node().labels().get(label);
        return other.node().mode() == NodeMode.ACTIVE
                && value != null
                && value.equals(other.node().labels().get(label));
    }
}
