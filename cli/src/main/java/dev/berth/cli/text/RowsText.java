package dev.berth.cli.text;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultiset;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.ReservationView;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.report.Forecast;
import dev.berth.core.report.Phase;
import dev.berth.replay.status.PoolRows.InstanceRow;
import dev.berth.replay.status.PoolRows.NodeRow;
import dev.berth.replay.status.PoolRows.PoolRow;
import dev.berth.replay.status.PoolRows.WorkloadRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The tables of {@code berth get}. */
public final class RowsText {
    private static final int NODES_SHOWN = 4;
    private static final int DIMENSIONS_SHOWN = 6;

    private RowsText() {}

    /** The last columns are shown only where a workload has devices, roles, or a start that can be foreseen. */
    public static void workloads(Terminal terminal, List<WorkloadRow> rows) {
        Map<String, Function<WorkloadRow, String>> columns = new LinkedHashMap<>();
        columns.put("name", WorkloadRow::name);
        columns.put("kind", row -> Words.of(row.kind()));
        columns.put(
                "state",
                row -> row.state()
                        + (row.waitReason() != null && row.state().equals(Words.of(Phase.WAITING))
                                ? ":" + Words.of(row.waitReason())
                                : ""));
        columns.put("running", row -> share(row, Phase.RUNNING));
        columns.put("finished", row -> row.kind() == WorkloadKind.JOB ? share(row, Phase.FINISHED) : "");
        columns.put("user", row -> Strings.nullToEmpty(row.user()));
        columns.put("nodes", row -> some(row.nodes()));
        if (rows.stream().anyMatch(row -> !row.devices().isEmpty())) {
            columns.put(
                    "devices",
                    row -> some(row.devices().stream()
                            .flatMap(it ->
                                    it.ids().stream().map(id -> row.nodes().size() == 1 ? id : it.node() + ":" + id))
                            .distinct()
                            .toList()));
        }
        if (rows.stream().anyMatch(row -> row.promoted() != null)) {
            columns.put(
                    "primary",
                    row -> row.promoted() == null ? "" : row.promoted().isEmpty() ? "none" : some(row.promoted()));
        }
        Optional<Forecast> any = rows.stream()
                .flatMap(row -> Stream.ofNullable(row.forecast()))
                .filter(it -> it.outcome() != Forecast.Outcome.BLOCKED)
                .findFirst();
        any.ifPresent(
                it -> columns.put("start", row -> row.forecast() == null ? "" : ForecastText.cell(row.forecast())));
        ListText.print(
                terminal,
                List.copyOf(columns.keySet()),
                Lists.transform(
                        rows,
                        row -> columns.values().stream()
                                .map(cell -> cell.apply(row))
                                .toList()));
        any.ifPresent(it -> terminal.note("berth: each start assumes that " + ForecastText.assumed(it)
                + ". berth why says what keeps an unknown one."));
    }

    public static void instances(Terminal terminal, List<InstanceRow> rows) {
        ListText.print(
                terminal,
                List.of("name", "state", "node", "devices"),
                Lists.transform(
                        rows,
                        row -> List.of(
                                row.workload() + "/" + row.instance(),
                                Words.of(row.state()),
                                Strings.nullToEmpty(row.node()),
                                String.join(",", row.devices()))));
    }

    private static String share(WorkloadRow row, Phase phase) {
        return row.states().of(phase) + "/" + row.states().phases().size();
    }

    public static void reservations(Terminal terminal, List<ReservationView> rows, boolean paused, long presentMs) {
        Predicate<ReservationView> overdue = row -> paused && row.overdueAt(presentMs);
        ListText.print(
                terminal,
                List.of("name", "state", "from", "until", "every", "for", "nodes"),
                Lists.transform(
                        rows,
                        row -> List.of(
                                row.name(),
                                row.open() ? "open" : overdue.test(row) ? "overdue" : "coming",
                                Figures.time(row.from().toEpochMilli()),
                                Figures.time(row.until().toEpochMilli()),
                                row.every() == null ? "" : Figures.duration(row.every()),
                                Strings.nullToEmpty(row.group()),
                                some(requireNonNullElse(row.nodes(), List.of())))));
        List<String> late =
                rows.stream().filter(overdue).map(ReservationView::name).toList();
        if (!late.isEmpty()) {
            terminal.note("berth: overdue because the pool is paused, so that no window opens or closes: "
                    + Figures.some(late) + ".");
        }
    }

    private static String some(List<String> nodes) {
        int hidden = nodes.size() - NODES_SHOWN;
        return String.join(",", Iterables.limit(nodes, NODES_SHOWN)) + (hidden > 0 ? ",+" + hidden : "");
    }

    /** With the dimensions that most nodes have. */
    public static void nodes(Terminal terminal, List<NodeRow> rows) {
        Multiset<String> had = TreeMultiset.create();
        rows.forEach(row -> had.addAll(row.limit().dimensions()));
        List<String> dimensions = Multisets.copyHighestCountFirst(had).elementSet().stream()
                .limit(DIMENSIONS_SHOWN)
                .toList();
        boolean anyDevices = rows.stream().anyMatch(row -> !row.devices().isEmpty());
        ListText.print(
                terminal,
                Streams.concat(
                                Stream.of("name", "state", "instances"),
                                dimensions.stream(),
                                Stream.of("devices").filter(it -> anyDevices))
                        .toList(),
                Lists.transform(
                        rows,
                        row -> Streams.concat(
                                        Stream.of(row.name(), row.state(), Integer.toString(row.instances())),
                                        dimensions.stream().map(dimension -> use(row, dimension)),
                                        Stream.of(DevicesText.counts(row.devices()))
                                                .filter(it -> anyDevices))
                                .toList()));
    }

    private static String use(NodeRow row, String dimension) {
        return row.limit().dimensions().contains(dimension)
                ? Figures.roughly((double) row.used().of(dimension)) + "/"
                        + Figures.roughly((double) row.limit().of(dimension))
                : "";
    }

    public static void pools(Terminal terminal, List<PoolRow> rows) {
        ListText.print(
                terminal,
                List.of("name", "state", "nodes", "workloads", "running", "waiting"),
                Lists.transform(
                        rows,
                        row -> Stream.of(
                                        row.name(),
                                        row.paused() ? "paused" : "active",
                                        row.nodes(),
                                        row.workloads(),
                                        row.states().of(Phase.RUNNING),
                                        row.states().of(Phase.WAITING))
                                .map(String::valueOf)
                                .toList()));
    }
}
