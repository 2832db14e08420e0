package dev.berth.core.rule;

import dev.berth.core.model.InstanceCount;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instance of an {@code all} or {@code perNode} workload runs on its own node or nowhere. */
public final class HomeRule implements NodeRule {
    public record TiedElsewhere(String node, boolean missing, boolean all) implements Rejection {
        @Override
        public String rule() {
            return all ? "all" : "perNode";
        }

        @Override
        public String detail() {
            if (node.isEmpty()) {
                return "the instance belongs to no node, as it is older than the workload's " + rule();
            }
            return "the instance belongs to " + node + (missing ? ", and there is no such node" : "");
        }
    }

    private final String name;
    private final @Nullable Node home;
    private final boolean all;

    HomeRule(Pool pool, Workload workload, String name) {
        this.all = workload.spec().instances() instanceof InstanceCount.All;
        this.name = name;
        this.home = pool.nodes().named(name);
    }

    @Override
    public boolean allows(int slot) {
        return home != null && home.slot() == slot;
    }

    @Override
    public Rejection reject(int slot) {
        return new TiedElsewhere(name, home == null, all);
    }

    @Override
    public Collection<Node> shortlist() {
        return home == null ? List.of() : List.of(home);
    }
}
