package dev.berth.ingest.pacemaker;

import com.google.common.collect.Lists;
import dev.berth.core.model.NodeMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns colocation constraints into {@code with} and {@code apart}. */
record Colocations(
        Cluster cluster, List<ClusterNode> members, Resources resources, Locations locations, ResourceLinks links) {
    void read() {
        cluster.configured("constraints", "rsc_colocation").forEach(this::read);
    }

    private void read(Xml constraint) {
        int score = CibValues.score(constraint.get("score", ""));
        if (constraint.has("influence")) {
            cluster.warn(
                    constraint.id(),
                    "influence is left out, so on a shared node the dependent's preferences always count");
        }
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
        List<Resource> listed = resources.inSet(constraint, set);
        List<Resource> chain =
                score > 0 && set.word("ordering", "group").equals("listed") ? Lists.reverse(listed) : listed;
        String role = set.word("role", "");
        for (int i = 1; set.flag("sequential", true) && i < chain.size(); i++) {
            link(constraint, score, List.of(chain.get(i)), role, chain.subList(score < 0 ? 0 : i - 1, i), role);
        }
    }

    private List<Resource> end(Xml constraint, Xml set, boolean last) {
        List<Resource> all = resources.inSet(constraint, set);
        return set.flag("sequential", true) && !all.isEmpty() ? List.of(all.get(last ? all.size() - 1 : 0)) : all;
    }

    private void link(
            Xml constraint,
            int score,
            List<Resource> dependents,
            String dependentRole,
            List<Resource> primaries,
            String primaryRole) {
        if (score == 0) {
            cluster.warn(constraint.id(), "a colocation with a score of 0 has no effect, and is left out");
            return;
        }
        if (ResourceLinks.isPromoted(dependentRole) || (ResourceLinks.isPromoted(primaryRole) && score < 0)) {
            cluster.warn(constraint.id(), ResourceLinks.FOR_PROMOTION);
            return;
        }
        if (ResourceLinks.isPromoted(primaryRole)) {
            cluster.warn(constraint.id(), "any instance of the primary satisfies it, not only a promoted one");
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
            links.colocate(constraint.id(), dependent, primary, score, by);
            if (constraint.flag("influence", dependent.meta().flag("critical", true))) {
                influence(dependent, primary, score, by);
            }
        }));
    }

    /**
     * Pacemaker has the primary weigh its dependent's locations, in proportion to the score. Berth does so by itself
     * only for single instances that must share the very node.
     */
    private void influence(Resource dependent, Resource primary, int score, @Nullable String by) {
        boolean unit = score == CibValues.INFINITY && !dependent.isClone() && !primary.isClone();
        boolean everywhere = primary.isClone() && !primary.meta().has("clone-max");
        if (by == null && (unit || everywhere)) {
            return;
        }
        for (ClusterNode member : members) {
            int best = members.stream()
                    .filter(other -> by == null ? other.name().equals(member.name()) : shareALabel(member, other, by))
                    .mapToInt(other -> dependent.placers().stream()
                            .map(each -> locations.total(each, other))
                            .reduce(0, CibValues::add))
                    .max()
                    .orElse(-CibValues.INFINITY);
            if (best > 0 || (best < 0 && score > 0)) {
                long share = Math.round((double) score / CibValues.INFINITY * best);
                long least = (long) Integer.signum(score) * Integer.signum(best);
                primary.placers().forEach(each -> locations.lend(each, member, share == 0 ? least : share));
            }
        }
    }

    private static boolean shareALabel(ClusterNode member, ClusterNode other, String label) {
        String value = member.node().labels().get(label);
        return other.node().mode() == NodeMode.ACTIVE
                && value != null
                && value.equals(other.node().labels().get(label));
    }
}
