package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Role;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pair of a colocation constraint.
 *
 * @param primary what the dependent follows, in Pacemaker's sense of the word
 * @param role the primary's, or null for any instance
 * @param by a node attribute, or null for the node itself
 * @param pulls whether the dependent has influence
 */
record Colocation(
        String id,
        CibResource dependent,
        CibResource primary,
        @Nullable Role role,
        int score,
        @Nullable String by,
        boolean pulls) {
    static Colocation mandatory(String id, CibResource dependent, CibResource primary, @Nullable Role role) {
        return new Colocation(
                id,
                dependent,
                primary,
                role,
                CibValues.INFINITY,
                null,
                dependent.meta().flag("critical", true));
    }

    boolean isMandatory() {
        return score == CibValues.INFINITY;
    }

    Affinity to(CibResource target, @Nullable Role targetRole) {
        Double weight = Math.abs(score) == CibValues.INFINITY ? null : Double.valueOf(Math.abs(score));
        return new Affinity(target.id(), Map.of(), by, weight, pulls || score < 0, targetRole);
    }

    /** The same tie or ban, stated by the other side, of the dependent in this role. */
    Colocation turned(@Nullable Role dependentRole) {
        return new Colocation(id, /* dependent= */ primary, /* primary= */ dependent, dependentRole, score, by, true);
    }
}
