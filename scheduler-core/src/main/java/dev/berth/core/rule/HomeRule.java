package dev.berth.core.rule;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instance of an {@code all} or {@code perNode} workload runs on its own node or nowhere. */
final class HomeRule implements NodeRule {
    public record TiedElsewhere(String node, boolean missing) implements Rejection {
        @Override
        public String rule() {
            return "perNode";
        }

        @Override
        public String detail() {
            return "the instance belongs to " + node + (missing ? ", and there is no such node" : "");
        }
    }

    private final String name;
    private final @Nullable Node home;

    HomeRule(Pool pool, String name) {
        this.name = name;
        this.home = pool.nodes().named(name);
    }

    @Override
    public boolean allows(int slot) {
        return home != null && home.slot() == slot;
    }

    @Override
    public Rejection reject(int slot) {
        return new TiedElsewhere(name, home == null);
    }

    @Override
    public Collection<Node> shortlist() {
        return home == null ? List.of() : List.of(home);
    }
}
