package dev.berth.core.rule;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;

/** An agent that does not know {@code env} and {@code cwd} would run the command without them, and say nothing. */
public record AbilityRule(NodeTable nodes) implements NodeRule {

    public record Unable(String ability) implements Rejection {
        @Override
        public String rule() {
            return "ability";
        }

        @Override
        public String detail() {
            return "its agent lacks the ability " + ability + ", which a run with env or cwd needs";
        }
    }

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> binds(workload.spec()),
            (pool, workload) -> Abilities.ENV,
            (pool, workload) -> new AbilityRule(pool.nodes()));

    public static boolean binds(WorkloadSpec spec) {
        return spec.run() instanceof Run.Command command && command.hasEnvironment();
    }

    @Override
    public boolean allows(int slot) {
        Node node = nodes.at(slot);
        return node.epoch() == 0 || node.state().abilities().names().contains(Abilities.ENV);
    }

    @Override
    public Rejection reject(int slot) {
        return new Unable(Abilities.ENV);
    }
}
