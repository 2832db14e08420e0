package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.core.entity.NodeState;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Request;
import dev.berth.replay.definitions.Definitions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that change nodes. */
final class NodeCommands {
    private NodeCommands() {}

    abstract static class SetMode extends StepCommand {
        @Parameters(arity = "1..*", paramLabel = "NODE")
        List<String> names = new ArrayList<>();

        private final NodeMode mode;

        SetMode(NodeMode mode) {
            this.mode = mode;
        }

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            Definitions pool = definitions(terminal);
            request.nodes(
                    names.stream().distinct().map(name -> change(pool, name)).toList());
        }

        /** An entry would make a node of a misspelt name, and would take a removal back. */
        private NodeChange change(Definitions pool, String name) {
            NodeState node = KnownNames.require("node", name, sending.pool(), pool.nodes(), ExitCode.FINDING);
            if (!Definitions.stays(node) && mode != NodeMode.ACTIVE) {
                throw new CommandFailure(
                        ExitCode.FINDING, "node " + name + " is being removed. berth activate would keep it.");
            }
            return new NodeChange(
                    name,
                    Patch.none(),
                    Patch.none(),
                    Patch.none(),
                    Patch.none(),
                    Patch.none(),
                    null,
                    mode,
                    null,
                    null,
                    null,
                    null);
        }
    }

    @Command(name = "cordon", header = "Keep new work off nodes, and leave what runs there.")
    static final class Cordon extends SetMode {
        Cordon() {
            super(NodeMode.CORDON);
        }
    }

    @Command(
            name = "drain",
            header = "Empty nodes, and keep new work off them.",
            description = "What has nowhere to go is stopped, so try --dry-run first.")
    static final class Drain extends SetMode {
        Drain() {
            super(NodeMode.DRAIN);
        }
    }

    @Command(name = "activate", header = "Let nodes take work again, after a cordon or a drain.")
    static final class Activate extends SetMode {
        Activate() {
            super(NodeMode.ACTIVE);
        }
    }

    @Command(
            name = "fenced",
            header = "Vouch that nodes are off, so that their work may start elsewhere.",
            description = "If such a host still runs, its work then runs twice.")
    static final class Fenced extends StepCommand {
        @Parameters(arity = "1..*", paramLabel = "NODE")
        List<String> names = new ArrayList<>();

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            request.fenced(names);
        }
    }
}
