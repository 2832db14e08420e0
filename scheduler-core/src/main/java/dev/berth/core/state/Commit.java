package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.fact.Entry;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Entries that are final, with the edits that they made. */
public final class Commit {
    private final List<Entry> entries;
    final List<Edit> edits;

    Commit(List<Entry> entries, List<Edit> edits) {
        this.entries = entries;
        this.edits = edits;
    }

    public List<Entry> entries() {
        return entries;
    }

    public boolean changesNothing() {
        return edits.isEmpty();
    }

    /** Adds the nodes whose limits or use may have changed. */
    public void addTouchedNodes(Pool pool, Set<Node> into) {
        for (Edit edit : edits) {
            if (edit.node() != null) {
                into.add(edit.node());
            } else if (edit.instance() != null) {
                for (Entity side : Arrays.asList(edit.before(), edit.after())) {
                    if (side instanceof InstanceState state && state.seat().stage() == InstanceState.Stage.PLACED) {
                        into.add(pool.nodes().get(requireNonNull(state.seat().node())));
                    }
                    if (side instanceof InstanceState state
                            && state.stoppingCopy() != null
                            && state.stoppingCopy().stuck()) {
                        into.add(pool.nodes().get(state.stoppingCopy().node()));
                    }
                }

            } else if (edit.before() instanceof PolicyState was
                    && edit.after() instanceof PolicyState now
                    && !was.policy().overcommit().equals(now.policy().overcommit())) {
                into.addAll(pool.nodes().inNameOrder());
            }
        }
    }

    /** Gives each edit's entity before and after, in order. */
    public void forEachEdit(BiConsumer<@Nullable Entity, @Nullable Entity> action) {
        edits.forEach(edit -> action.accept(edit.before(), edit.after()));
    }
}
