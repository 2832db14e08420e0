package dev.berth.cli;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.Spelling;
import dev.berth.core.entity.NodeState;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Figures;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Request;
import dev.berth.replay.definitions.Definitions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
            return NodeChange.none(name).withMode(mode);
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

    abstract static class MarkDevices extends StepCommand {
        @Parameters(index = "0", paramLabel = "NODE")
        String name = "";

        @Parameters(index = "1..*", arity = "1..*", paramLabel = "DEVICE", description = "Its id, such as gpu3.")
        List<String> ids = new ArrayList<>();

        /** Changes the marks that the node has. */
        abstract void mark(Set<String> marks, NodeSpec node);

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            NodeState node = KnownNames.require(
                    "node", name, sending.pool(), definitions(terminal).nodes(), ExitCode.FINDING);
            // An entry for the node would take its removal back, or end its fencing.
            if (!Definitions.stays(node) || node.health().fenced()) {
                throw new CommandFailure(
                        ExitCode.FINDING,
                        "node " + name + (Definitions.stays(node) ? " is fenced" : " is being removed")
                                + ". Mark its devices once it is back.");
            }
            Set<String> marks = new LinkedHashSet<>(node.spec().brokenDevices());
            Set<String> known = Sets.union(
                    ImmutableSet.copyOf(Lists.transform(node.effective().eachDevice(), DeviceSpec::id)), marks);
            for (String id : ids) {
                if (!known.contains(id)) {
                    throw new CommandFailure(
                            ExitCode.FINDING,
                            "node " + name + " has no device \"" + id + "\". "
                                    + Spelling.suggest(id, known).orElse("berth get devices lists those that it has."));
                }
            }
            mark(marks, node.effective());
            request.nodes(List.of(NodeChange.none(name).withDevices(null, List.copyOf(marks))));
        }
    }

    @Command(
            name = "broken",
            header = "Mark devices of a node as broken, which moves only what is on them.",
            description = "What has nowhere to go is stopped, so try --dry-run first.")
    static final class Broken extends MarkDevices {
        @Override
        void mark(Set<String> marks, NodeSpec node) {
            marks.addAll(ids);
        }
    }

    @Command(name = "mended", header = "Let devices that were marked as broken take work again.")
    static final class Mended extends MarkDevices {
        @Override
        void mark(Set<String> marks, NodeSpec node) {
            List<String> listedAsBroken = node.devices().stream()
                    .filter(DeviceSpec::broken)
                    .flatMap(device -> device.ids().stream())
                    .filter(ids::contains)
                    .toList();
            if (!listedAsBroken.isEmpty()) {
                throw new CommandFailure(
                        ExitCode.FINDING,
                        "node " + name + " lists " + Figures.some(listedAsBroken)
                                + " as broken, in its host's report or in its devices. Only a change there mends that.");
            }
            ids.forEach(marks::remove);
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
