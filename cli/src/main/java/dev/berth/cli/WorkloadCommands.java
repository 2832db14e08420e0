package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.Json;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Move;
import dev.berth.core.model.Request;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.definitions.Definitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that change workloads. */
final class WorkloadCommands {
    private WorkloadCommands() {}

    @Command(
            name = "scale",
            header = "Change how many instances a workload has.",
            description = "The rest of its definition stays as it is.")
    static final class Scale extends StepCommand {
        @Parameters(index = "0", paramLabel = "WORKLOAD")
        String name = "";

        @Parameters(index = "1", paramLabel = "N", description = "The number of instances.")
        int instances;

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            WorkloadSpec spec = workload(definitions(terminal), name).spec();
            if (instances == 0 && spec.kind() == WorkloadKind.JOB) {
                throw new CommandFailure(
                        ExitCode.FINDING,
                        name + " is a job, and with no instance it would never end. Use berth cancel or stop.");
            }
            if (!(spec.instances() instanceof InstanceCount.Fixed)) {
                throw new CommandFailure(
                        ExitCode.FINDING,
                        name + " has its instances by node, with all or perNode. Change those with a patch.");
            }
            request.patches(List.of(WorkloadPatch.setting(
                    WorkloadSpec.named(name)
                            .instances(new InstanceCount.Fixed(instances))
                            .build(),
                    Set.of(WorkloadKey.INSTANCES))));
        }
    }

    @Command(name = "stop", header = "Stop workloads, and keep their definitions.")
    static final class Stop extends StepCommand {
        @Parameters(arity = "1..*", paramLabel = "WORKLOAD")
        List<String> names = new ArrayList<>();

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            request.stop(names);
        }
    }

    @Command(name = "start", header = "Start workloads that were stopped.")
    static final class Start extends StepCommand {
        @Parameters(arity = "1..*", paramLabel = "WORKLOAD")
        List<String> names = new ArrayList<>();

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            request.start(names);
        }
    }

    @Command(
            name = "clear",
            header = "Forget workloads' failures.",
            description = "That lifts bans and backoff, and lets a job's failed instances try again.")
    static final class Clear extends StepCommand {
        @Parameters(arity = "1..*", paramLabel = "WORKLOAD")
        List<String> names = new ArrayList<>();

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            request.clear(names);
        }
    }

    @Command(
            name = "remove",
            header = "Remove workloads, or with --node nodes.",
            description = "A workload is stopped first, and a node is drained.")
    static final class Remove extends StepCommand {
        @Parameters(arity = "0..*", paramLabel = "WORKLOAD")
        List<String> names = new ArrayList<>();

        @Option(names = "--node", paramLabel = "NODE", description = "A node to remove. Repeatable.")
        List<String> nodes = new ArrayList<>();

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            if (names.isEmpty() && nodes.isEmpty()) {
                throw new CommandFailure(ExitCode.USAGE, "name a workload, or a node with --node.");
            }
            Definitions pool = definitions(terminal);
            names.stream().filter(name -> !pool.finished().containsKey(name)).forEach(name -> {
                if (!pool.workloads().containsKey(name)
                        && pool.reservation(name).isPresent()) {
                    throw new CommandFailure(
                            ExitCode.FINDING,
                            name + " is a reservation. To remove it, give berth apply the step remove: {reservations: ["
                                    + Json.of(name) + "]}");
                }
                workload(pool, name);
            });
            nodes.forEach(name -> KnownNames.require("node", name, sending.pool(), pool.nodes(), ExitCode.FINDING));
            request.removeWorkloads(names).removeNodes(nodes);
        }
    }

    @Command(
            name = "move",
            header = "Move an instance to another node, or switch a primary over.",
            description =
                    "It leaves no ban or preference behind. Of a workload with roles it moves the role, unless it names an instance, or a node that has none.")
    static final class MoveInstance extends StepCommand {
        @Parameters(index = "0", paramLabel = "WORKLOAD", description = "Or an instance, as in web/1.")
        String name = "";

        @Parameters(index = "1", arity = "0..1", paramLabel = "NODE", description = "The same as --to.")
        @Nullable
        String node;

        @Option(names = "--to", paramLabel = "NODE", description = "Where to. Default: the best other node.")
        @Nullable
        String to;

        @Option(names = "--instance", paramLabel = "N", description = "Which one. Default: the lowest number.")
        @Nullable
        Integer instance;

        @Option(
                names = "--role",
                paramLabel = "ROLE",
                description = "promoted to switch the primary over, or unpromoted to move a replica.")
        @Nullable
        String role;

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            if (node != null && to != null) {
                throw new CommandFailure(ExitCode.USAGE, "name the node once, with or without --to.");
            }
            String target = node != null ? node : to;
            Role which = role == null ? null : Choices.of("--role", role, Role.class);
            request.moves(List.of(KnownNames.instance(name)
                    .filter(id -> instance == null
                            && !definitions(terminal).workloads().containsKey(name))
                    .map(id -> new Move(id.workload(), id.number(), target, which))
                    .orElse(new Move(name, instance, target, which))));
        }
    }

    @Command(
            name = "cancel",
            header = "Cancel a job, or some of its instances.",
            description =
                    "A whole job is removed. After one instance the others run on, and the job ends as cancelled.")
    static final class Cancel extends StepCommand {
        @Parameters(arity = "1..*", paramLabel = "JOB", description = "Or an instance, as in sweep/7.")
        List<String> names = new ArrayList<>();

        @Option(
                names = "--instance",
                paramLabel = "N",
                split = ",",
                description = "Cancel only this instance. Repeatable.")
        List<Integer> numbers = new ArrayList<>();

        @Override
        void fill(Request.Builder request, Terminal terminal) {
            Definitions pool = definitions(terminal);
            List<String> whole = new ArrayList<>();
            List<InstanceId> instances = new ArrayList<>();
            for (String name : names) {
                Optional<InstanceId> one = KnownNames.instance(name)
                        .filter(id -> numbers.isEmpty() && !pool.workloads().containsKey(name));
                requireJob(pool, one.map(InstanceId::workload).orElse(name));
                one.ifPresent(instances::add);
                numbers.forEach(number -> instances.add(new InstanceId(name, number)));
                if (one.isEmpty() && numbers.isEmpty()) {
                    whole.add(name);
                }
            }
            request.removeWorkloads(whole).cancel(instances);
        }

        private void requireJob(Definitions pool, String name) {
            if (pool.finished().containsKey(name)) {
                throw new CommandFailure(ExitCode.FINDING, "job " + name + " has finished.");
            }
            if (workload(pool, name).spec().kind() != WorkloadKind.JOB) {
                throw new CommandFailure(ExitCode.FINDING, name + " is a service. Use berth stop, scale or remove.");
            }
        }
    }
}
