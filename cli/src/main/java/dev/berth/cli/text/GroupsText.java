package dev.berth.cli.text;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Table;
import dev.berth.cli.terminal.Table.Align;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Figures;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.report.GroupUse;
import dev.berth.replay.status.GroupsReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Renders the tree of groups. Among siblings, the branch with the earliest turn comes first. */
public final class GroupsText {
    private final List<GroupUse> groups;
    private final Map<String, Integer> turns = new HashMap<>();
    private final Map<String, List<GroupUse>> children = new HashMap<>();
    private final boolean severalDimensions;
    private final boolean anyLimit;
    private final Table table;

    private GroupsText(List<GroupUse> groups) {
        this.groups = groups;
        severalDimensions = groups.get(0).dimensions().size() > 1;
        anyLimit = groups.stream().flatMap(group -> group.dimensions().stream()).anyMatch(in -> in.limit() != null);
        table = new Table(columns(
                List.of(Align.LEFT, Align.RIGHT, Align.RIGHT),
                Align.LEFT,
                Align.RIGHT,
                Align.RIGHT,
                List.of(Align.RIGHT, Align.RIGHT, Align.RIGHT, Align.LEFT)));
        for (GroupUse group : groups) {
            turns.put(group.name(), turns.size() + 1);
            // The root's own workloads take their turn beside its children.
            children.computeIfAbsent(
                            Objects.requireNonNullElse(group.parent(), GroupSpec.ROOT), name -> new ArrayList<>())
                    .add(group);
        }
    }

    public static void print(Terminal terminal, GroupsReport report) {
        if (report.groups().isEmpty()) {
            terminal.paragraph(
                    Style.PLAIN,
                    "Pool " + report.pool() + " has no groups, and so no quotas. The policy key groups declares them.");
        } else {
            terminal.paragraph(
                    Style.STRONG,
                    "Pool " + report.pool() + " at #" + report.seq() + ", in "
                            + report.groups().get(0).dimensions().stream()
                                    .map(GroupUse.InDimension::dimension)
                                    .collect(Collectors.joining(", "))
                            + ". The lowest key is served first.");
            GroupsText text = new GroupsText(report.groups());
            text.printTree(terminal);
            text.printUsers(terminal);
        }
        Phrases.notes(terminal, report.notes());
    }

    /** Without those that this pool has no use for. */
    private <T> List<T> columns(List<T> first, T dimension, T quota, T limit, List<T> last) {
        List<T> columns = new ArrayList<>(first);
        if (severalDimensions) {
            columns.add(dimension);
        }
        columns.add(quota);
        if (anyLimit) {
            columns.add(limit);
        }
        columns.addAll(last);
        return columns;
    }

    private void printTree(Terminal terminal) {
        table.row(
                Style.FAINT,
                columns(
                        List.of("group", "turn", "key"),
                        "of",
                        "quota",
                        "limit",
                        List.of("in use", "borrowed", "waiting", "surplus")));
        addRows(children.getOrDefault(GroupSpec.ROOT, List.of()), "");
        terminal.blankLine();
        table.print(terminal);
        if (groups.stream().flatMap(group -> group.dimensions().stream()).anyMatch(in -> !in.promised())) {
            terminal.paragraph(Style.FAINT, "A quota in brackets is a part of what is left over. It is no cap.");
        }
    }

    private void addRows(List<GroupUse> siblings, String indent) {
        for (GroupUse group : siblings.stream()
                .filter(it -> !it.name().equals(GroupSpec.ROOT)
                        || Iterables.any(it.dimensions(), in -> in.quota() + in.inUse() + in.waiting() > 0))
                .sorted(Comparator.comparingInt(this::earliestTurn))
                .toList()) {
            List<String> head = List.of(
                    indent + group.name(),
                    String.valueOf(turns.get(group.name())),
                    GroupUse.isLast(group.key()) ? "last" : Phrases.digits(group.key(), 4));
            String surplus = group.autoregroup() ? "regroups" : group.capped() ? "capped" : "accepts";
            for (GroupUse.InDimension in : group.dimensions()) {
                table.row(
                        Style.PLAIN,
                        columns(
                                head,
                                in.dimension(),
                                in.promised() ? Phrases.amount(in.quota()) : "(" + Phrases.amount(in.quota()) + ")",
                                in.limit() == null ? "" : Phrases.amount(in.limit()),
                                List.of(
                                        Phrases.amount(in.inUse()),
                                        Phrases.amount(in.borrowed()),
                                        Phrases.amount(in.waiting()),
                                        surplus)));
                head = List.of("", "", "");
                surplus = "";
            }
            addRows(below(group), indent + "  ");
        }
    }

    private List<GroupUse> below(GroupUse group) {
        return group.name().equals(GroupSpec.ROOT) ? List.of() : children.getOrDefault(group.name(), List.of());
    }

    private int earliestTurn(GroupUse group) {
        return below(group).stream()
                .mapToInt(this::earliestTurn)
                .reduce(requireNonNull(turns.get(group.name())), Math::min);
    }

    private void printUsers(Terminal terminal) {
        if (groups.stream()
                .flatMap(group -> group.users().stream())
                .allMatch(user -> user.user().isEmpty())) {
            return;
        }
        boolean anyDominant = groups.stream()
                .flatMap(group -> group.users().stream())
                .anyMatch(user -> user.dominantUse() > user.inUse());
        int shown = anyDominant ? 7 : 6;
        Table users = new Table(
                List.of(Align.LEFT, Align.RIGHT, Align.RIGHT, Align.RIGHT, Align.RIGHT, Align.RIGHT, Align.LEFT)
                        .subList(0, shown));
        users.row(
                Style.FAINT,
                List.of("user", "in use", "waiting", "average", "factor", "standing", "dominant")
                        .subList(0, shown));
        for (GroupUse group : groups) {
            if (!group.users().isEmpty()) {
                users.paragraph(StyledLine.of(Style.STRONG, group.name()), "");
            }
            group.users().stream()
                    .sorted(Comparator.comparingDouble(GroupUse.UserUse::standing))
                    .forEach(user -> users.row(
                            Style.PLAIN,
                            List.of(
                                            "  " + (user.user().isEmpty() ? "(no user)" : user.user()),
                                            Phrases.amount(user.dominantUse()),
                                            Phrases.amount(user.waiting()),
                                            Phrases.digits(user.average(), 4),
                                            Figures.number(user.factor()),
                                            Phrases.digits(user.standing(), 4),
                                            user.dominant())
                                    .subList(0, shown)));
        }
        terminal.blankLine();
        users.print(terminal);
        terminal.paragraph(
                Style.FAINT,
                "Standing is use x average x factor. In a group, the lowest is served first."
                        + (anyDominant
                                ? " Use is the share of the pool in the dominant dimension, counted as that share of its cpu, or in percent if it has none."
                                : ""));
    }
}
