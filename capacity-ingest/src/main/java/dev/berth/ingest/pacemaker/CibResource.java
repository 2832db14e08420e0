package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Role;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A primitive, a group or a clone, with its template and what it inherits applied.
 *
 * @param agent a primitive's class, provider and type
 * @param paramsVaryByNode whether a rule on node attributes selects some of its parameters
 * @param operations a primitive's own, then its template's
 */
record CibResource(
        Kind kind,
        String id,
        Settings meta,
        Settings agent,
        Settings params,
        boolean paramsVaryByNode,
        Settings utilization,
        List<Xml> operations,
        List<CibResource> children) {
    enum Kind {
        PRIMITIVE,
        GROUP,
        CLONE,
        PROMOTABLE
    }

    List<CibResource> primitives() {
        return kind == Kind.PRIMITIVE
                ? List.of(this)
                : children.stream()
                        .flatMap(child -> child.primitives().stream())
                        .toList();
    }

    boolean isClone() {
        return kind == Kind.CLONE || kind == Kind.PROMOTABLE;
    }

    boolean isPromotable() {
        return kind == Kind.PROMOTABLE;
    }

    boolean isFenceDevice() {
        return agent.get("class", "").equalsIgnoreCase("stonith");
    }

    boolean isAgent(String provider, String type) {
        return agent.get("provider", "").equals(provider)
                && agent.get("type", "").equals(type);
    }

    /** The primitive that chooses where a promotable clone is promoted. */
    Optional<CibResource> leader() {
        return primitives().stream().findFirst();
    }

    /** Null for any instance, which is also what a role means of a resource that has none. */
    @Nullable
    Role role(String word) {
        if (!isPromotable()) {
            return null;
        }
        return CibValues.isPromoted(word) ? Role.PROMOTED : CibValues.isUnpromoted(word) ? Role.UNPROMOTED : null;
    }

    /** The primitives that decide where it runs: a group's first, unless its members are free of each other. */
    List<CibResource> placers() {
        return ends("collocated", false);
    }

    /** The primitives that run where it runs whole. */
    List<CibResource> anchors() {
        return ends("collocated", true);
    }

    List<CibResource> firstToStart() {
        return ends("ordered", false);
    }

    List<CibResource> lastToStart() {
        return ends("ordered", true);
    }

    private List<CibResource> ends(String chained, boolean last) {
        if (kind == Kind.PRIMITIVE || children.isEmpty()) {
            return primitives();
        }
        if (isClone()) {
            return children.get(0).ends(chained, last);
        }
        return meta.flag(chained, true) ? List.of(children.get(last ? children.size() - 1 : 0)) : children;
    }
}
