package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Limits;
import dev.berth.core.model.Promotion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the {@code promote} of a promotable clone's primitives. A group's first member chooses, and the others follow. */
record PromotableClones(
        Cluster cluster, Resources resources, LiveAttributes attributes, PromotionScores scores, PromotionLinks links) {
    @Nullable
    Promotion of(CibResource primitive, List<ClusterNode> primaries) {
        CibResource clone = resources.top(primitive);
        if (!clone.isPromotable()) {
            return null;
        }
        String score = "0";
        if (clone.leader().equals(Optional.of(primitive))) {
            // A pool refuses to adopt a primary that would lose its role for want of a reported score.
            boolean reported = primaries.stream()
                    .allMatch(member ->
                            attributes.promotionScore(primitive, member).isPresent());
            score = scores.of(clone, primitive).orElse(reported ? null : PromotionScores.reported(clone));
        }
        return new Promotion(count(clone), score, links.with(primitive), links.after(primitive));
    }

    private int count(CibResource clone) {
        Settings meta = clone.meta();
        if (meta.score("promoted-node-max", meta.score("master-node-max", 1)) > 1 && cluster.perNode(clone) > 1) {
            cluster.warn(clone.id(), "promoted-node-max is left out, so a node has one primary at most");
        }
        boolean held = clone.primitives().stream()
                .anyMatch(each -> CibValues.isUnpromoted(each.meta().get("target-role", ""))
                        || cluster.withoutQuorum(each) == Cluster.QuorumPolicy.DEMOTE);
        int most = meta.score("promoted-max", meta.score("master-max", 1));
        return held ? 0 : Math.max(0, Math.min(most, Limits.PEERS));
    }
}
