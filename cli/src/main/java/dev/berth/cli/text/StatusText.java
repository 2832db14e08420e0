package dev.berth.cli.text;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Table;
import dev.berth.cli.terminal.Table.Align;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.api.Ability;
import dev.berth.client.json.HeldNodes;
import dev.berth.client.json.ReservationView;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.report.DeviceUse;
import dev.berth.core.report.HeldRollout;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.Phase;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.status.StatusReport;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders a pool's status. However large the pool, it stays within a few screens unless asked for all. */
public final class StatusText {
    private static final int LISTED = 12;
    private static final int BAR_WIDTH = 24;
    private static final List<Align> BAR_COLUMNS = List.of(Align.LEFT, Align.LEFT, Align.RIGHT, Align.LEFT);
    private static final Set<Phase> AT_REST = EnumSet.of(Phase.RUNNING, Phase.WAITING, Phase.FINISHED);

    /** Those of a node whose host says nothing, and those of {@code berth agent}. */
    private static final Set<Abilities> USUAL_ABILITIES = Set.of(
            Abilities.BASELINE,
            new Abilities(Arrays.stream(Ability.values()).map(Words::of).collect(Collectors.toSet())));

    private final Terminal terminal;
    private final StatusReport status;
    private final boolean all;
    private final long presentMs;

    private StatusText(Terminal terminal, StatusReport status, boolean all, long presentMs) {
        this.presentMs = presentMs;
        this.terminal = terminal;
        this.status = status;
        this.all = all;
    }

    public static void print(Terminal terminal, StatusReport status, boolean all, long presentMs) {
        StatusText text = new StatusText(terminal, status, all, presentMs);
        text.printSummary();
        text.printNodes();
        text.printWaiting();
        text.printHeldUp();
        text.printFailures();
        text.printOthers();
        Phrases.notes(terminal, status.notes());
    }

    private void printSummary() {
        if (status.time() == null) {
            terminal.paragraph(Style.STRONG, "Pool " + status.pool() + " has no history up to that moment.");
            return;
        }
        terminal.paragraph(
                Style.STRONG, "Pool " + status.pool() + " at #" + status.seq() + ", " + Phrases.time(status.time()));
        terminal.paragraph(
                Style.PLAIN,
                Figures.count(status.nodes().size(), "node") + ", "
                        + Figures.count(status.workloads().size(), "workload") + ": "
                        + Figures.count(status.states().of(Phase.RUNNING), "instance") + " running"
                        + Stream.of(Phase.values())
                                .filter(phase -> phase == Phase.WAITING
                                        || (phase != Phase.RUNNING
                                                && status.states().of(phase) > 0))
                                .map(phase -> ", " + status.states().of(phase) + " " + WorkloadText.words(phase))
                                .collect(Collectors.joining()));
        printEach(
                status.awaitingFence(),
                "notice",
                notice -> terminal.paragraph(
                        StyledLine.of(Style.BAD, "Waiting for fenced: "), Style.BAD, notice.message()));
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
        printNodesThatAre(
                node -> node.liveness() == Liveness.LOST && !node.fenced(), Style.BAD, "Lost, and not fenced: ");
        printNodesThatAre(NodeUse::fenced, Style.BAD, "Fenced: ");
        printNodesThatAre(
                node -> node.liveness() == Liveness.SILENT, Style.WARNING, "Silent, and taking nothing new: ");
        printEach(
                status.nodes().stream().filter(node -> node.suspect() != null).toList(),
                "suspect node",
                this::printSuspect);
        printBrokenDevices();
        printEach(status.heldRollouts(), "rollout", this::printRollout);
        printEach(status.holds(), "hold", this::printHold);
        printEach(status.reservations(), "reservation", this::printReservation);
    }

    private void printBrokenDevices() {
        List<String> broken = status.nodes().stream()
                .flatMap(node -> node.devices().stream()
                        .filter(DeviceUse::broken)
                        .map(device -> device.id() + " of " + node.node()))
                .toList();
        if (!broken.isEmpty()) {
            terminal.paragraph(
                    Style.WARNING, "Broken devices: " + (all ? String.join(", ", broken) : Figures.some(broken)));
        }
    }

    private void printHold(HeldNodes hold) {
        terminal.paragraph(
                Style.WARNING,
                "Held for " + hold.workload() + "/" + hold.instance() + ": " + Figures.some(hold.nodes())
                        + (hold.from() == null ? "" : ", from " + Phrases.time(hold.from())));
    }

    private void printReservation(ReservationView it) {
        List<String> nodes = requireNonNullElse(it.nodes(), List.of());
        boolean overdue = status.paused() && it.overdueAt(presentMs);
        String from = Phrases.time(it.from());
        String until = Phrases.time(it.until());
        String window = overdue
                ? ". Its window is overdue because the pool is paused: it should have "
                        + (it.open() ? "closed at " + until : "opened at " + from + ", until " + until)
                : (it.open() ? ", now and" : ", from " + from) + " until " + until;
        terminal.paragraph(
                it.open() || overdue ? Style.WARNING : Style.PLAIN,
                "Reserved by " + it.name() + (it.group() == null ? "" : " for " + it.group()) + ": "
                        + (nodes.isEmpty() ? "no node" : all ? String.join(", ", nodes) : Figures.some(nodes))
                        + window
                        + (it.every() == null ? "" : ", every " + Figures.duration(it.every())));
    }

    private void printSuspect(NodeUse node) {
        NodeUse.Suspect suspect = requireNonNull(node.suspect());
        terminal.paragraph(
                StyledLine.of(Style.WARNING, "Suspect: "),
                Style.WARNING,
                node.node() + " is used only when no other node fits, since " + String.join(", ", suspect.failed())
                        + " failed there. That ends with a success there, or at " + Phrases.time(suspect.until())
                        + ".");
    }

    private void printRollout(HeldRollout rollout) {
        List<String> onTrial = Lists.transform(rollout.onTrial(), number -> rollout.workload() + "/" + number);
        terminal.paragraph(
                StyledLine.of(Style.WARNING, "Rollout: "),
                Style.WARNING,
                rollout.workload() + " is held up until " + Figures.some(onTrial)
                        + (onTrial.size() == 1 ? " has" : " have")
                        + " stayed up with the new run. " + Figures.count(rollout.behind(), "instance")
                        + (rollout.behind() == 1 ? " keeps" : " keep") + " the old one.");
    }

    private void printNodesThatAre(Predicate<NodeUse> which, Style style, String heading) {
        List<String> names =
                status.nodes().stream().filter(which).map(NodeUse::node).toList();
        if (!names.isEmpty()) {
            terminal.paragraph(style, heading + (all ? String.join(", ", names) : Figures.some(names)));
        }
    }

    private void printNodes() {
        if (status.nodes().isEmpty()) {
            return;
        }
        Set<String> reserved = ReservationView.openByNode(status.reservations()).keySet();
        List<NodeUse> shown = all || status.nodes().size() <= LISTED
                ? status.nodes()
                : status.nodes().stream()
                        .sorted(Comparator.comparing(NodeUse::liveness)
                                .reversed()
                                .thenComparing(
                                        node -> node.mode() == NodeMode.ACTIVE && !reserved.contains(node.node()))
                                .thenComparing(node -> node.suspect() == null)
                                .thenComparingDouble(node -> -fullness(node)))
                        .limit(LISTED)
                        .toList();
        Map<String, List<String>> residents = residents();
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
            StyledLine heading = StyledLine.of(Style.STRONG, node.node())
                    .add(Style.WARNING, node.mode() == NodeMode.ACTIVE ? "" : " (" + Words.of(node.mode()) + ")")
                    .add(Style.WARNING, reserved.contains(node.node()) ? " (reserved)" : "")
                    .add(
                            node.liveness() == Liveness.LOST ? Style.BAD : Style.WARNING,
                            node.fenced()
                                    ? " (fenced)"
                                    : node.liveness() == Liveness.LIVE ? "" : " (" + Words.of(node.liveness()) + ")");
            table.paragraph(
                    heading.add(Style.WARNING, node.suspect() == null ? "" : " (suspect)")
                            .add("  "),
                    contents(node, residents.getOrDefault(node.node(), List.of())));
            if (!USUAL_ABILITIES.contains(node.abilities())) {
                table.paragraph(StyledLine.of("  abilities: "), node.abilities().toString());
            }
            if (!node.devices().isEmpty()) {
                table.paragraph(StyledLine.of("  devices: "), DevicesText.counts(node.devices()));
            }
            if (!node.attributes().isEmpty()) {
                List<String> attributes = node.attributes().entrySet().stream()
                        .map(it -> it.getKey() + "=" + it.getValue())
                        .toList();
                table.paragraph(
                        StyledLine.of("  attributes: "),
                        all ? String.join(", ", attributes) : Figures.some(attributes));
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

    /** By node, the workload of each instance. Those that do not run come first, so that a long list hides none. */
    private Map<String, List<String>> residents() {
        ListMultimap<String, String> names = ArrayListMultimap.create();
        for (WorkloadUse use : status.workloads()) {
            use.notRunning()
                    .forEach(it -> names.put(it.node(), use.workload() + " (" + WorkloadText.words(it.state()) + ")"));
        }
        for (WorkloadUse use : status.workloads()) {
            Multiset<String> primaries = HashMultiset.create(requireNonNullElse(use.promoted(), List.of()));
            use.running()
                    .forEach(node -> names.put(node, use.workload() + (primaries.remove(node) ? " (primary)" : "")));
        }
        return Multimaps.asMap(names);
    }

    /** An instance that moves is named where its copy is, and only counted where it is to go. */
    private String contents(NodeUse node, List<String> residents) {
        List<String> names = Phrases.withCounts(residents);
        String listed = all ? String.join(", ", names) : Figures.some(names);
        int coming = node.instances() - residents.size();
        if (coming > 0) {
            return (names.isEmpty() ? "" : listed + "; ") + Figures.count(coming, "instance") + " to come";
        }
        return names.isEmpty() ? "empty" : listed;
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
        waiting.forEach(use -> reasons.merge(WorkloadText.waitsFor(use), (long) use.waiting(), Long::sum));
        terminal.blankLine();
        terminal.paragraph(
                StyledLine.of(Style.WARNING, "Waiting: "),
                Style.PLAIN,
                reasons.entrySet().stream()
                                .map(it -> it.getValue() + " " + it.getKey())
                                .collect(Collectors.joining(", "))
                        + ". berth why WORKLOAD has the figures.");
        printWorkloads(waiting, WorkloadText::waiting);
    }

    private void printHeldUp() {
        printSection("Not running as asked:", StatusText::isHeldUp);
    }

    private void printFailures() {
        List<WorkloadUse> failed = FailuresText.among(status.workloads());
        if (!failed.isEmpty()) {
            terminal.blankLine();
            terminal.print(StyledLine.of(Style.STRONG, "Last failures:"));
            printEach(failed, "workload", use -> FailuresText.print(terminal, use, all));
        }
    }

    private void printOthers() {
        printSection(
                status.paused() ? "Stopped, frozen or not yet decided:" : "Stopped, frozen or without instances:",
                use -> use.waiting() == 0 && !isHeldUp(use) && (use.running().isEmpty() || use.frozen()));
    }

    private static boolean isHeldUp(WorkloadUse use) {
        return !AT_REST.containsAll(use.states().phases().elementSet()) || WorkloadText.lacksPrimary(use);
    }

    private void printSection(String heading, Predicate<WorkloadUse> belongs) {
        List<WorkloadUse> listed = status.workloads().stream().filter(belongs).toList();
        if (!listed.isEmpty()) {
            terminal.blankLine();
            terminal.print(StyledLine.of(Style.STRONG, heading));
            printWorkloads(listed, WorkloadText::standing);
        }
    }

    private void printWorkloads(List<WorkloadUse> workloads, Function<WorkloadUse, String> describe) {
        List<WorkloadUse> shown = all ? workloads : workloads.subList(0, Math.min(LISTED, workloads.size()));
        Labelled rows = new Labelled();
        shown.forEach(use -> rows.add("  " + use.workload(), describe.apply(use)));
        rows.print(terminal);
        printRest(workloads.size() - shown.size(), "workload");
    }

    private <T> void printEach(List<T> items, String noun, Consumer<T> print) {
        int shown = all ? items.size() : Math.min(LISTED, items.size());
        items.subList(0, shown).forEach(print);
        printRest(items.size() - shown, noun);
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
