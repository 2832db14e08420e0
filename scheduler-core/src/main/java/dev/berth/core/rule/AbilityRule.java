package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent would run what it does not know without the part that it lacks, and say nothing: a replica as a primary, for one. */
public record AbilityRule(NodeTable nodes, List<String> needed) implements NodeRule {
    public record Unable(String ability) implements Rejection {
        @Override
        public String rule() {
            return "ability";
        }

        @Override
        public String detail() {
            return "its agent lacks the ability " + ability + ", which " + use() + " needs";
        }

        public String use() {
            return switch (ability) {
                case Abilities.ROLES -> "promote";
                case Abilities.SYSTEMD -> "a run with systemd";
                case Abilities.DEVICES -> "a demand for its devices";
                default -> "a run with env or cwd";
            };
        }
    }

    static final RuleKind KIND = RuleKind.standing(
            (pool, workload) -> workload.hasRoles() || neededBy(workload.spec().run()) != null,
            (pool, workload) -> of(pool, workload.spec()).needed,
            (pool, workload) -> of(pool, workload.spec()));

    public static AbilityRule of(Pool pool, WorkloadSpec spec) {
        return new AbilityRule(
                pool.nodes(),
                Stream.concat(
                                Stream.ofNullable(neededBy(spec.run())),
                                spec.promote() != null ? Stream.of(Abilities.ROLES) : Stream.empty())
                        .toList());
    }

    private static @Nullable String neededBy(@Nullable Run run) {
        return run instanceof Run.Command command && command.hasEnvironment()
                ? Abilities.ENV
                : run instanceof Run.Systemd ? Abilities.SYSTEMD : null;
    }

    /** Null if the node has them all, or no host that acts on decisions. */
    public @Nullable Unable lackAt(int slot) {
        Node node = nodes.at(slot);
        CapacityReport report = node.state().report();
        if (report == null) {
            return null;
        }
        for (String ability : needed) {
            boolean acts = report.epoch() != 0 || (report.confirms() && !ability.equals(Abilities.ENV));
            if (acts && !report.abilities().names().contains(ability)) {
                return new Unable(ability);
            }
        }
        return null;
    }

    @Override
    public boolean allows(int slot) {
        return lackAt(slot) == null;
    }

    @Override
    public Rejection reject(int slot) {
        return requireNonNull(lackAt(slot));
    }
}
