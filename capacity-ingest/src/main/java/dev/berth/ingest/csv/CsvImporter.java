package dev.berth.ingest.csv;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.berth.client.steps.Spelling;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.DecimalMark;
import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports spreadsheets in which each row is a node, or each a workload. */
public final class CsvImporter implements Importer {
    private static final List<String> USUAL_DIMENSIONS = List.of("cpu", "memory", "disk", "gpu");
    private static final Pattern SUMMARY = Pattern.compile("(?i)((grand |sub)?totals?|sum|average):?");

    private static final Pattern OF_CARDS = Pattern.compile("(?i)gpu|card|model|vram");

    public enum Rows {
        NODES,
        WORKLOADS
    }

    private final Rows rows;
    private final Columns columns;
    private final DecimalMark numbers;
    private final RowFilter filter;
    private final boolean ignorePowerState;

    public CsvImporter(Rows rows, Columns columns, DecimalMark numbers, RowFilter filter, boolean ignorePowerState) {
        this.rows = rows;
        this.columns = columns;
        this.numbers = numbers;
        this.filter = filter;
        this.ignorePowerState = ignorePowerState;
    }

    public CsvImporter(Rows rows, Columns columns, DecimalMark numbers) {
        this(rows, columns, numbers, RowFilter.NONE, false);
    }

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        return inventory(tables(sources, warnings), warnings);
    }

    /** Which rows are read matters to a report too. */
    @Override
    public List<ImportedNode> nodes(List<Source> sources, Warnings warnings) {
        return inventory(tables(sources, warnings), new Warnings()).nodes();
    }

    private ImportedInventory inventory(List<SourceTable> tables, Warnings warnings) {
        List<ImportedNode> nodes = new ArrayList<>();
        List<WorkloadChange> workloads = new ArrayList<>();
        Map<String, Row> seen = new HashMap<>();
        for (SourceTable table : tables) {
            List<AmountColumn> amounts = amounts(table).stream()
                    .map(amount -> new AmountColumn(amount, "--amount " + amount.dimension() + "=", table, warnings))
                    .toList();
            List<AmountColumn> ofEachCard = Stream.ofNullable(columns.gpuMemory())
                    .map(amount -> new AmountColumn(amount, "--gpu-memory ", table, warnings))
                    .toList();
            PowerColumn power = power(table);
            MaintenanceColumns maintenance =
                    rows == Rows.NODES && !ignorePowerState ? MaintenanceColumns.of(table) : MaintenanceColumns.NONE;
            WorkloadRows workloadRows = new WorkloadRows(columns.fields(), power, warnings);
            List<Row> withCards = new ArrayList<>();
            warnOfUnused(table, amounts, power, maintenance, warnings);
            for (Row row : table.rows()) {
                String name = name(row, seen);
                Map<String, String> labels = new TreeMap<>();
                columns.labels().forEach((label, column) -> labels.put(label, row.text(column)));
                labels.values().removeIf(String::isEmpty);
                Amounts size = size(row, name, amounts, warnings);
                if (rows == Rows.WORKLOADS) {
                    WorkloadSpec.Builder workload = WorkloadSpec.named(name)
                            .demand(size)
                            .labels(labels)
                            .requireDevice(models(row, name, size, warnings));
                    workloads.add(workloadRows.read(row, name, workload));
                    continue;
                }
                ImportedNode node = ImportedNode.of(name, size, labels, mode(row, name, power, maintenance, warnings));
                if (size.of(Cards.COUNT) > 0) {
                    withCards.add(row);
                    node = node.withCards(cards(row, name, size, ofEachCard, warnings), warnings);
                }
                nodes.add(node);
            }
            amounts.forEach(amount -> amount.checkUnit(table.rows()));
            ofEachCard.forEach(amount -> amount.checkUnit(withCards));
        }
        return new ImportedInventory(ImportedPolicy.NONE, nodes, workloads);
    }

    private List<SourceTable> tables(List<Source> sources, Warnings warnings) {
        return filter.apply(
                sources.stream().map(source -> table(source, warnings)).toList(), warnings);
    }

    private SourceTable table(Source source, Warnings warnings) {
        Set<String> wanted = named().map(Row::key).collect(Collectors.toSet());
        SourceTable table = SourceTable.ofCsv(source, keys -> keys.containsAll(wanted), numbers, warnings)
                .orElseThrow(() -> noHeader(source));
        if (table.rows().isEmpty()) {
            throw source.error("it has a header and no rows.");
        }
        return table;
    }

    private Stream<String> named() {
        return Stream.concat(columns.named().stream(), filter.columns().stream());
    }

    private @Nullable PowerColumn power(SourceTable table) {
        String asked = columns.fields().get(Columns.Field.STOPPED);
        if (asked != null) {
            return PowerColumn.named(table.title(asked));
        }
        return ignorePowerState ? null : PowerColumn.find(table, columns.name()).orElse(null);
    }

    /** Hosts have many states besides on and off, so only those that are known to take no work count. */
    private static NodeMode mode(
            Row row, String name, @Nullable PowerColumn power, MaintenanceColumns maintenance, Warnings warnings) {
        Optional<String> cause = power != null && power.state(row) == PowerColumn.State.OFF
                ? Optional.of(power.title() + " it is not running")
                : maintenance.against(row).map(title -> title + " it is out of service");
        cause.ifPresent(text ->
                warnings.add(name, "by its " + text + ", so it is cordoned; --ignore-power-state leaves it active"));
        return cause.isPresent() ? NodeMode.CORDON : NodeMode.ACTIVE;
    }

    private ImportException noHeader(Source source) {
        List<String> titles = SourceTable.likelyTitles(source);
        if (titles.isEmpty()) {
            return source.error("it is empty.");
        }
        String missing = named().filter(column ->
                        titles.stream().noneMatch(title -> Row.key(title).equals(Row.key(column))))
                .findFirst()
                .orElse(columns.name());
        return source.error("it has no column \"" + missing + "\". "
                + Spelling.suggest(missing, titles).map(hint -> hint + " ").orElse("")
                + "Its header seems to be: " + titles.stream().limit(30).collect(Collectors.joining(", ")) + "."
                + (missing.equals(columns.name()) ? " Give the column of names with --name." : ""));
    }

    private List<Columns.Amount> amounts(SourceTable table) {
        List<Columns.Amount> amounts = columns.amounts().isEmpty()
                ? USUAL_DIMENSIONS.stream()
                        .flatMap(dimension -> usual(dimension, table).stream())
                        .toList()
                : columns.amounts();
        if (amounts.isEmpty()) {
            throw table.source()
                    .error("it has no column called cpu, memory, disk or gpu, only " + String.join(", ", table.titles())
                            + ". Say which hold amounts, as in --amount memory=ram:Mi.");
        }
        return amounts;
    }

    private static Optional<Columns.Amount> usual(String dimension, SourceTable table) {
        return Optional.of(dimension)
                .filter(table::has)
                .map(table::title)
                .or(() -> table.titles().stream()
                        .filter(title -> HeaderUnits.names(title, dimension))
                        .findFirst())
                .map(title -> new Columns.Amount(dimension, List.of(title), null));
    }

    private void warnOfUnused(
            SourceTable table,
            List<AmountColumn> amounts,
            @Nullable PowerColumn power,
            MaintenanceColumns maintenance,
            Warnings warnings) {
        Set<String> used = Streams.concat(
                        named(),
                        amounts.stream().flatMap(amount -> amount.factors().stream()),
                        Stream.ofNullable(power).map(PowerColumn::title),
                        maintenance.titles().stream())
                .map(Row::key)
                .collect(Collectors.toSet());
        table.titles().stream()
                .filter(title -> !used.contains(Row.key(title)))
                .forEach(title -> warnings.add(
                        title,
                        "the column is left out; --amount or --label would keep it"
                                + (OF_CARDS.matcher(title).find() ? ", or --gpu-model or --gpu-memory" : "")));
    }

    private String name(Row row, Map<String, Row> seen) {
        String name = row.text(columns.name());
        if (name.isEmpty()) {
            throw row.error(columns.name() + " is blank. Fill it in, or take the row out.");
        }
        if (CharMatcher.javaIsoControl().matchesAnyOf(name)) {
            throw row.error(
                    Names.printable(name) + " has a control character, such as a tab or a line break. Take it out.");
        }
        if (SUMMARY.matcher(name).matches()) {
            throw row.error("\"" + name + "\" looks like a summary of the other rows. Take the row out, or rename it.");
        }
        Row earlier = seen.put(name, row);
        if (earlier != null) {
            throw row.error(name + " is also on " + earlier.place() + " of "
                    + earlier.source().name() + ". Rename one, or take it out.");
        }
        return name;
    }

    private static Amounts size(Row row, String name, List<AmountColumn> amounts, Warnings warnings) {
        Map<String, Long> size = new TreeMap<>();
        for (AmountColumn amount : amounts) {
            amount.thousandths(row)
                    .ifPresentOrElse(
                            thousandths -> size.put(amount.dimension(), thousandths),
                            () -> warnings.add(name, "its " + amount.dimension() + " is blank, and is left out"));
        }
        return new Amounts(size);
    }

    private List<DeviceSpec> cards(Row row, String name, Amounts size, List<AmountColumn> ofEach, Warnings warnings) {
        Map<String, Long> each = new TreeMap<>(Map.of(Cards.COUNT, 1000L));
        each.putAll(size(row, name, ofEach, warnings).thousandths());
        String model = model(row);
        DeviceSpec card = new DeviceSpec(
                Cards.COUNT, null, new Amounts(each), model.isEmpty() ? Map.of() : Map.of(Cards.MODEL, model), false);
        return Cards.alike(card, Cards.COUNT, size.of(Cards.COUNT), cause -> warnings.add(name, cause));
    }

    private Map<String, String> models(Row row, String name, Amounts size, Warnings warnings) {
        List<String> models = Splitter.onPattern("[|,;]")
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(model(row))
                .distinct()
                .toList();
        if (models.isEmpty()) {
            return Map.of();
        }
        if (size.of(Cards.COUNT) == 0) {
            warnings.add(name, "it demands no gpu, so its model of card is left out");
            return Map.of();
        }
        return Map.of(Cards.COUNT, NodeCondition.labelIn(Cards.MODEL, models).celForDevices());
    }

    /** A no-break space would keep two files' models apart unseen. */
    private String model(Row row) {
        return columns.gpuModel() == null
                ? ""
                : CharMatcher.whitespace().trimAndCollapseFrom(row.text(columns.gpuModel()), ' ');
    }
}
