package dev.berth.cli.text;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.report.Phase;
import dev.berth.replay.status.PoolRows.NodeRow;
import dev.berth.replay.status.PoolRows.PoolRow;
import dev.berth.replay.status.PoolRows.WorkloadRow;
import java.util.List;
import java.util.stream.Stream;

/** The tables of {@code berth get}. */
public final class RowsText {
    private static final int NODES_SHOWN = 4;
    private static final int DIMENSIONS_SHOWN = 6;

    /** The last is shown only where a workload has roles. */
    private static final List<String> WORKLOAD_COLUMNS =
            List.of("name", "kind", "state", "running", "finished", "user", "nodes", "primary");

    private RowsText() {}

    public static void workloads(Terminal terminal, List<WorkloadRow> rows) {
        boolean roles = rows.stream().anyMatch(row -> row.promoted() != null);
        int columns = roles ? WORKLOAD_COLUMNS.size() : WORKLOAD_COLUMNS.size() - 1;
        ListText.print(terminal, WORKLOAD_COLUMNS.subList(0, columns), Lists.transform(rows, row -> {
            int all = row.states().phases().size();

            return List.of(
                            row.name(),
                            Words.of(row.kind()),
                            row.state()
                                    + (row.waitReason() != null && row.state().equals(Words.of(Phase.WAITING))
                                            ? ":" + Words.of(row.waitReason())
                                            : ""),
                            row.states().of(Phase.RUNNING) + "/" + all,
                            row.kind() == WorkloadKind.JOB ? row.states().of(Phase.FINISHED) + "/" + all : "",
                            Strings.nullToEmpty(row.user()),
                            some(row.nodes()),
                            row.promoted() == null ? "" : row.promoted().isEmpty() ? "none" : some(row.promoted()))
                    .subList(0, columns);
        }));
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
        ListText.print(
                terminal,
                Stream.concat(Stream.of("name", "state", "instances"), dimensions.stream())
                        .toList(),
                Lists.transform(
                        rows,
                        row -> Stream.concat(
                                        Stream.of(row.name(), row.state(), Integer.toString(row.instances())),
                                        dimensions.stream().map(dimension -> use(row, dimension)))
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
