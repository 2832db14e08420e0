package dev.berth.cli.text;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Table;
import dev.berth.cli.terminal.Table.Align;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.HeldNodes;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.why.OpeningSentences;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Renders a pool's status. However large the pool, it stays within a few screens unless asked for all. */
public final class StatusText {
    private static final int LISTED = 12;
    private static final int BAR_WIDTH = 24;
    private static final List<Align> BAR_COLUMNS = List.of(Align.LEFT, Align.LEFT, Align.RIGHT, Align.LEFT);

    private final Terminal terminal;
    private final StatusReport status;
    private final boolean all;

    private StatusText(Terminal terminal, StatusReport status, boolean all) {
        this.terminal = terminal;
        this.status = status;
        this.all = all;
    }

    public static void print(Terminal terminal, StatusReport status, boolean all) {
        StatusText text = new StatusText(terminal, status, all);
        text.printSummary();
        text.printNodes();
        text.printWaiting();
        text.printHeldUp();
        text.printOthers();
        Phrases.notes(terminal, status.notes());
    }

    private void printSummary() {
        if (status.time() == null) {
            terminal.paragraph(Style.STRONG, "Pool " + status.pool() + " has no history up to that moment.");
            return;
        }
        long running = status.workloads().stream()
                .mapToLong(use -> use.running().size())
                .sum();
        long waiting =
                status.workloads().stream().mapToLong(WorkloadUse::waiting).sum();
        terminal.paragraph(
                Style.STRONG, "Pool " + status.pool() + " at #" + status.seq() + ", " + Phrases.time(status.time()));
        terminal.paragraph(
                Style.PLAIN,
                Figures.count(status.nodes().size(), "node") + ", "
                        + Figures.count(status.workloads().size(), "workload") + ": "
                        + Figures.count(running, "instance") + " running, " + waiting + " waiting"
                        + total(WorkloadUse::withheld, " waiting for hosts") + total(WorkloadUse::stuck, " stuck"));
        if (status.paused()) {
            terminal.paragraph(Style.WARNING, "Paused: nothing is decided until the policy says paused: false.");
        }
        if (status.givenUpSeq() != null) {
            List<String> held = status.workloads().stream()
                    .filter(use -> use.quarantine() != Quarantine.NONE)
                    .map(use -> use.workload() + " (" + Words.of(use.quarantine()) + ")")
                    .toList();
            terminal.paragraph(
                    Style.BAD,
                    "A pass did not settle, and was given up at #" + status.givenUpSeq()
                            + ". That is a fault in Berth: please report it with the journal."
                            + (held.isEmpty()
                                    ? ""
                                    : " In quarantine until changed or cleared: "
                                            + (all ? String.join(", ", held) : Figures.some(held))));
        }
        printNodesThatAre(Liveness.LOST, Style.BAD, "Lost or fenced: ");
        printNodesThatAre(Liveness.SILENT, Style.WARNING, "Silent, and taking nothing new: ");
        HeldNodes hold = status.hold();
        if (hold != null) {
            terminal.paragraph(
                    Style.WARNING,
                    "Held for " + hold.workload() + "/" + hold.instance() + ": " + Figures.some(hold.nodes()));
        }
    }

    private String total(ToLongFunction<WorkloadUse> count, String words) {
        long total = status.workloads().stream().mapToLong(count).sum();
        return total == 0 ? "" : ", " + total + words;
    }

    private void printNodesThatAre(Liveness liveness, Style style, String heading) {
        List<String> names = status.nodes().stream()
                .filter(node -> node.liveness() == liveness)
                .map(NodeUse::node)
                .toList();
        if (!names.isEmpty()) {
            terminal.paragraph(style, heading + (all ? String.join(", ", names) : Figures.some(names)));
        }
    }

    private void printNodes() {
        if (status.nodes().isEmpty()) {
            return;
        }
        List<NodeUse> shown = all || status.nodes().size() <= LISTED
                ? status.nodes()
                : status.nodes().stream()
                        .sorted(Comparator.comparing(NodeUse::liveness)
                                .reversed()
                                .thenComparing(node -> node.mode() == NodeMode.ACTIVE)
                                .thenComparingDouble(node -> -fullness(node)))
                        .limit(LISTED)
                        .toList();
        Map<String, List<String>> residents = new HashMap<>();
        for (WorkloadUse use : status.workloads()) {
            use.running()
                    .forEach(node -> residents
                            .computeIfAbsent(node, name -> new ArrayList<>())
                            .add(use.workload()));
        }
        Table table = new Table(BAR_COLUMNS);
        if (status.nodes().size() > 1) {
            table.paragraph(StyledLine.of(Style.STRONG, "All nodes"), "");
            for (String dimension : union(status.limit().keySet(), status.used().keySet())) {
                bar(
                        table,
                        dimension,
                        status.used().getOrDefault(dimension, 0.0),
                        status.limit().getOrDefault(dimension, 0.0));
            }
        }
        for (NodeUse node : shown) {
            List<String> names = Phrases.withCounts(residents.getOrDefault(node.node(), List.of()));
            StyledLine heading = StyledLine.of(Style.STRONG, node.node())
                    .add(Style.WARNING, node.mode() == NodeMode.ACTIVE ? "" : " (" + Words.of(node.mode()) + ")")
                    .add(
                            node.liveness() == Liveness.LOST ? Style.BAD : Style.WARNING,
                            node.liveness() == Liveness.LIVE ? "" : " (" + Words.of(node.liveness()) + ")");
            table.paragraph(
                    heading.add("  "),
                    names.isEmpty() ? "empty" : all ? String.join(", ", names) : Figures.some(names));
            if (!node.abilities().equals(Abilities.BASELINE)) {
                table.paragraph(StyledLine.of("  abilities: "), node.abilities().toString());
            }
            for (String dimension : union(node.limit().dimensions(), node.used().dimensions())) {
                bar(
                        table,
                        dimension,
                        node.used().of(dimension) / 1000.0,
                        node.limit().of(dimension) / 1000.0);
            }
        }
        terminal.blankLine();
        table.print(terminal);
        printRest(status.nodes().size() - shown.size(), "node");
    }

    private void printWaiting() {
        List<WorkloadUse> waiting = status.workloads().stream()
                .filter(use -> use.waiting() > 0)
                .sorted(Comparator.comparingInt(WorkloadUse::priority).reversed())
                .toList();
        if (waiting.isEmpty()) {
            return;
        }
        Map<String, Long> reasons = new TreeMap<>();
        waiting.forEach(use -> reasons.merge(
                OpeningSentences.waitsFor(use.waitReason(), use.frozen()), (long) use.waiting(), Long::sum));
        terminal.blankLine();
        terminal.paragraph(
                StyledLine.of(Style.WARNING, "Waiting: "),
                Style.PLAIN,
                reasons.entrySet().stream()
                                .map(it -> it.getValue() + " " + it.getKey())
                                .collect(Collectors.joining(", "))
                        + ". berth why WORKLOAD has the figures.");
        printWorkloads(waiting, Phrases::waiting);
    }

    private void printHeldUp() {
        printSection("Waiting for hosts, or stuck:", StatusText::isHeldUp);
    }

    private void printOthers() {
        printSection(
                status.paused() ? "Stopped, frozen or not yet decided:" : "Stopped, frozen or without instances:",
                use -> use.waiting() == 0 && !isHeldUp(use) && (use.running().isEmpty() || use.frozen()));
    }

    private static boolean isHeldUp(WorkloadUse use) {
        return use.withheld() > 0 || use.stuck() > 0;
    }

    private void printSection(String heading, Predicate<WorkloadUse> belongs) {
        List<WorkloadUse> listed = status.workloads().stream().filter(belongs).toList();
        if (!listed.isEmpty()) {
            terminal.blankLine();
            terminal.print(StyledLine.of(Style.STRONG, heading));
            printWorkloads(listed, Phrases::standing);
        }
    }

    private void printWorkloads(List<WorkloadUse> workloads, Function<WorkloadUse, String> describe) {
        List<WorkloadUse> shown = all ? workloads : workloads.subList(0, Math.min(LISTED, workloads.size()));
        Labelled rows = new Labelled();
        shown.forEach(use -> rows.add("  " + use.workload(), describe.apply(use)));
        rows.print(terminal);
        printRest(workloads.size() - shown.size(), "workload");
    }

    private void printRest(int count, String noun) {
        if (count > 0) {
            terminal.print(StyledLine.of(
                    Style.FAINT, "... and " + Figures.count(count, "more " + noun) + ", which --all lists."));
        }
    }

    private static void bar(Table table, String dimension, double used, double limit) {
        if (used == 0 && limit == 0) {
            return;
        }
        double share = used / limit;
        // Only what is really empty or really full looks it.
        int filled = share >= 1 ? BAR_WIDTH : (int) Math.min(BAR_WIDTH - 1, Math.ceil(share * BAR_WIDTH));
        Style style = share > 1 ? Style.BAD : share >= 0.9 ? Style.WARNING : Style.GOOD;
        table.row(List.of(
                StyledLine.of("  " + dimension),
                StyledLine.of("[")
                        .add(style, "#".repeat(filled))
                        .add(Style.FAINT, ".".repeat(BAR_WIDTH - filled))
                        .add("]"),
                StyledLine.of(limit > 0 ? (long) Math.floor(share * 100 + 1e-9) + "%" : ""),
                StyledLine.of(Phrases.amount(used) + " of " + Phrases.amount(limit))
                        .add(Style.BAD, share > 1 ? " (over)" : "")));
    }

    private static double fullness(NodeUse node) {
        return node.used().thousandths().entrySet().stream()
                .filter(used -> used.getValue() > 0)
                .mapToDouble(used -> (double) used.getValue() / node.limit().of(used.getKey()))
                .max()
                .orElse(0);
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        Set<String> union = new TreeSet<>(some);
        union.addAll(others);
        return union;
    }
}
