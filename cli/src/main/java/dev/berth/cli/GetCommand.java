package dev.berth.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.DevicesText;
import dev.berth.cli.text.RowsText;
import dev.berth.client.json.Json;
import dev.berth.client.json.ReservationView;
import dev.berth.client.steps.StepCutter;
import dev.berth.core.entity.NodeState;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.definitions.Definitions;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.status.PoolRows;
import dev.berth.replay.status.PoolRows.DeviceRow;
import dev.berth.replay.status.PoolRows.InstanceRow;
import dev.berth.replay.status.PoolRows.NodeRow;
import dev.berth.replay.status.PoolRows.PoolRow;
import dev.berth.replay.status.PoolRows.WorkloadRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        header = "List what a pool has, or print definitions as a step file.",
        customSynopsis = {
            "berth get workloads|nodes|reservations|pools [OPTIONS]",
            "       berth get instances [WORKLOAD...] [OPTIONS]",
            "       berth get devices [NODE...] [OPTIONS]",
            "       berth get workload|node|reservation NAME... [OPTIONS]",
            "       berth get policy|all [OPTIONS]"
        },
        description =
                "Applying a step file that this prints changes no definition, though it runs a job that has ended again.")
final class GetCommand extends Subcommand {
    enum What {
        WORKLOADS,
        INSTANCES,
        NODES,
        DEVICES,
        RESERVATIONS,
        POOLS,
        POLICY,
        ALL;

        /** Whether it is listed by the name of what it belongs to, and has no definition of its own. */
        boolean isPart() {
            return this == INSTANCES || this == DEVICES;
        }
    }

    enum Form {
        TABLE,
        NAME,
        YAML
    }

    @Parameters(
            index = "0",
            paramLabel = "WHAT",
            description =
                    "workloads, instances, nodes, devices, reservations, pools, policy or all. The singular will do.")
    String word = "";

    @Parameters(
            index = "1..*",
            paramLabel = "NAME",
            description = "The workloads, nodes or reservations whose definitions, instances or devices are wanted.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORM",
            description = "table, name, or yaml for a step file. Default: yaml with a NAME, else table.")
    @Nullable
    String output;

    @Mixin
    private LabelSelector selector = new LabelSelector();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "Only those in one of these states, such as waiting, failed, drain, lost or broken.")
    List<String> states = new ArrayList<>();

    @Option(
            names = "--node",
            paramLabel = "NODE",
            description = "Only the instances on this node, or the workloads that have one.")
    @Nullable
    String node;

    @Option(names = "--kind", paramLabel = "KIND", description = "Only the workloads that are a service, or a job.")
    @Nullable
    String kind;

    @Option(names = "--user", paramLabel = "NAME", description = "Only this user's workloads.")
    @Nullable
    String user;

    @Option(names = "--group", paramLabel = "NAME", description = "Only the workloads of this group and its subgroups.")
    @Nullable
    String group;

    @Mixin
    private JournalOptions source = new JournalOptions();

    @Override
    ExitCode run(Terminal terminal) {
        What what = switch (word) {
            case "workload", "instance", "node", "device", "reservation", "pool" ->
                Choices.of("WHAT", word + "s", What.class);
            default -> Choices.of("WHAT", word, What.class);
        };
        Form form = output != null
                ? Choices.of("--output", output, Form.class)
                : (names.isEmpty() || what.isPart()) && what != What.POLICY && what != What.ALL
                        ? Form.TABLE
                        : Form.YAML;
        checkOptions(what, form);
        if (what == What.POOLS) {
            List<PoolRow> rows = source.ask(
                    terminal,
                    journal -> journal.pools().stream()
                            .map(name -> FoldedPool.of(journal, name))
                            .filter(pool -> pool.engine().head().exists())
                            .map(PoolRows::pool)
                            .toList());
            list(terminal, form, rows, PoolRow::name, () -> RowsText.pools(terminal, rows));
            return ExitCode.DONE;
        }
        FoldedPool folded = source.askPool(terminal, history -> FoldedPool.at(history, Moment.END));
        Definitions pool = new Definitions(folded.engine());
        switch (what) {
            case WORKLOADS -> workloads(terminal, form, folded, pool);
            case INSTANCES -> instances(terminal, form, folded, pool);
            case DEVICES -> devices(terminal, form, folded, pool);
            case NODES -> nodes(terminal, form, folded, pool);
            case RESERVATIONS -> reservations(terminal, form, folded, pool);
            case POLICY ->
                StepOutput.print(
                        terminal,
                        json,
                        List.of(JsonNodeFactory.instance.objectNode().set("policy", pool.policy())));
            default -> StepOutput.print(terminal, json, pool.everything());
        }
        folded.notes().forEach(note -> terminal.note("berth: " + note + "."));
        return ExitCode.DONE;
    }

    private void checkOptions(What what, Form form) {
        boolean lists = what == What.WORKLOADS || what == What.NODES || what == What.RESERVATIONS || what.isPart();
        if (what == What.RESERVATIONS && (selector.isGiven() || !states.isEmpty())) {
            throw new CommandFailure(ExitCode.USAGE, "berth get " + word + " takes no --selector or --state.");
        }
        if (what != What.WORKLOADS
                && what != What.INSTANCES
                && Stream.of(node, kind, user, group).anyMatch(Objects::nonNull)) {
            throw new CommandFailure(
                    ExitCode.USAGE, "--node, --kind, --user and --group are for berth get workloads and instances.");
        }
        if (!lists && (selector.isGiven() || !states.isEmpty() || !names.isEmpty())) {
            throw new CommandFailure(
                    ExitCode.USAGE,
                    "berth get " + word + " takes no name, --selector or --state. Choose a pool with --pool.");
        }
        if (what.isPart() ? form == Form.YAML : !lists && (form == Form.YAML) == (what == What.POOLS)) {
            throw new CommandFailure(ExitCode.USAGE, "berth get " + word + " has no --output " + output + ".");
        }
        states.forEach(state -> Choices.require(
                "--state",
                state,
                switch (what) {
                    case NODES -> PoolRows.NODE_STATES;
                    case DEVICES -> PoolRows.DEVICE_STATES;
                    case INSTANCES -> PoolRows.INSTANCE_STATES;
                    default -> PoolRows.WORKLOAD_STATES;
                }));
    }

    /** Whatever their states. */
    private Stream<WorkloadRow> chosenWorkloads(FoldedPool folded, Definitions pool) {
        WorkloadKind wanted = kind == null ? null : Choices.of("--kind", kind, WorkloadKind.class);
        if (node != null) {
            KnownNames.require("node", node, folded.name(), pool.nodes(), ExitCode.USAGE);
        }
        Predicate<Map<String, String>> labels = selector.test();
        return named("workload", folded, PoolRows.workloads(folded.engine(), pool), WorkloadRow::name)
                .filter(row -> labels.test(row.labels()))
                .filter(row -> (node == null || row.nodes().contains(node)) && (wanted == null || row.kind() == wanted))
                .filter(row -> (user == null || user.equals(row.user())) && isInGroup(row.group()));
    }

    private boolean isWanted(Enum<?> state) {
        return states.isEmpty() || states.contains(Words.of(state));
    }

    private void instances(Terminal terminal, Form form, FoldedPool folded, Definitions pool) {
        ListMultimap<String, InstanceRow> all = PoolRows.instances(folded.engine(), pool);
        List<InstanceRow> rows = chosenWorkloads(folded, pool)
                .flatMap(workload -> all.get(workload.name()).stream()
                        .filter(row -> workload.states().of(row.state()) > 0))
                .filter(row -> isWanted(row.state()) && (node == null || node.equals(row.node())))
                .toList();
        list(
                terminal,
                form,
                rows,
                row -> row.workload() + "/" + row.instance(),
                () -> RowsText.instances(terminal, rows));
    }

    private void devices(Terminal terminal, Form form, FoldedPool folded, Definitions pool) {
        Predicate<Map<String, String>> labels = selector.test();
        List<DeviceRow> rows = named("node", folded, PoolRows.nodes(folded.engine(), pool), NodeRow::name)
                .flatMap(row -> PoolRows.devices(row, pool).stream())
                .filter(row -> labels.test(row.labels()) && isWanted(row.state()))
                .toList();
        list(terminal, form, rows, row -> row.node() + " " + row.use().id(), () -> DevicesText.table(terminal, rows));
    }

    private void workloads(Terminal terminal, Form form, FoldedPool folded, Definitions pool) {
        List<WorkloadRow> rows = chosenWorkloads(folded, pool)
                .filter(row -> states.isEmpty() || states.stream().anyMatch(row::isIn))
                .toList();
        if (form != Form.YAML) {
            List<WorkloadRow> listed =
                    form == Form.NAME ? rows : PoolRows.withForecasts(rows, folded, source.presentMs());
            list(terminal, form, listed, WorkloadRow::name, () -> RowsText.workloads(terminal, listed));
            return;
        }
        // Applying a finished job would run it again, so it is printed only when it is asked for.
        boolean finishedToo = !names.isEmpty() || states.contains("finished");
        print(terminal, "workloads", rows.stream().flatMap(row -> pool.entryOf(row.name(), finishedToo).stream()));
    }

    private boolean isInGroup(@Nullable String own) {
        return group == null
                || (own != null
                        && (own + ".").toLowerCase(Locale.ROOT).startsWith((group + ".").toLowerCase(Locale.ROOT)));
    }

    private void nodes(Terminal terminal, Form form, FoldedPool folded, Definitions pool) {
        Predicate<Map<String, String>> labels = selector.test();
        List<NodeRow> rows = named("node", folded, PoolRows.nodes(folded.engine(), pool), NodeRow::name)
                .filter(row -> labels.test(row.labels())
                        && (states.isEmpty() || states.stream().anyMatch(row::isIn)))
                .toList();
        if (form != Form.YAML) {
            list(terminal, form, rows, NodeRow::name, () -> {
                RowsText.nodes(terminal, rows);
                List<DeviceRow> devices = names.isEmpty()
                        ? List.of()
                        : rows.stream()
                                .flatMap(row -> PoolRows.devices(row, pool).stream())
                                .toList();
                if (!devices.isEmpty()) {
                    terminal.blankLine();
                    DevicesText.table(terminal, devices);
                }
            });
            return;
        }
        List<NodeState> nodes = rows.stream()
                .map(row -> requireNonNull(pool.nodes().get(row.name())))
                .filter(Definitions::stays)
                .toList();
        print(terminal, "nodes", nodes.stream().map(Definitions::entry));
        if (nodes.stream().anyMatch(it -> it.report() != null)) {
            terminal.note(
                    "berth: what hosts report is left out, as a step would override it. berth get nodes --json has it.");
        }
    }

    private void reservations(Terminal terminal, Form form, FoldedPool folded, Definitions pool) {
        List<ReservationView> rows = named(
                        "reservation",
                        folded,
                        Lists.transform(folded.engine().reservations(), ReservationView::of),
                        ReservationView::name)
                .toList();
        if (form == Form.YAML) {
            print(terminal, "reservations", rows.stream().flatMap(row -> pool.reservation(row.name()).stream()));
        } else {
            boolean paused = folded.engine().policy().paused();
            long presentMs = Math.max(folded.engine().head().timeMs(), source.presentMs());
            list(
                    terminal,
                    form,
                    rows,
                    ReservationView::name,
                    () -> RowsText.reservations(terminal, rows, paused, presentMs));
        }
    }

    /** All the rows, unless names are given. */
    private <T> Stream<T> named(String noun, FoldedPool pool, List<T> rows, Function<T, String> nameOf) {
        Map<String, T> byName = Maps.uniqueIndex(rows, nameOf::apply);
        return names.isEmpty()
                ? rows.stream()
                : names.stream()
                        .distinct()
                        .map(name -> KnownNames.require(noun, name, pool.name(), byName, ExitCode.USAGE));
    }

    private void print(Terminal terminal, String key, Stream<ObjectNode> entries) {
        StepCutter steps = new StepCutter(JsonNodeFactory.instance.objectNode());
        entries.forEach(entry -> steps.add(key, entry));
        if (steps.steps().get(0).isEmpty() && steps.steps().size() == 1) {
            terminal.note("berth: there is no definition to print. What is being removed has none.");
        } else {
            StepOutput.print(terminal, json, steps.steps());
        }
    }

    private <T> void list(Terminal terminal, Form form, List<T> rows, Function<T, String> nameOf, Runnable table) {
        if (form == Form.NAME) {
            rows.forEach(row -> terminal.print(StyledLine.of(json ? Json.of(nameOf.apply(row)) : nameOf.apply(row))));
        } else if (json) {
            rows.forEach(terminal::json);
        } else if (rows.isEmpty()) {
            terminal.note("berth: there are none.");
        } else {
            table.run();
        }
    }
}
