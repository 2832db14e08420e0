package dev.berth.ingest.csv;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.berth.client.steps.Quantities;
import dev.berth.client.steps.Spelling;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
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
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    public CsvImporter(Rows rows, Columns columns, DecimalMark numbers) {
        this.rows = rows;
        this.columns = columns;
        this.numbers = numbers;
    }

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        List<ImportedNode> nodes = new ArrayList<>();
        List<WorkloadChange> workloads = new ArrayList<>();
        Map<String, Row> seen = new HashMap<>();
        for (Source source : sources) {
            SourceTable table = table(source, warnings);
            List<Columns.Amount> amounts = amounts(table);
            warnOfUnused(table, amounts, warnings);
            for (Row row : table.rows()) {
                String name = name(row, seen);
                Map<String, String> labels = new TreeMap<>();
                columns.labels().forEach((label, column) -> labels.put(label, row.text(column)));
                labels.values().removeIf(String::isEmpty);
                Amounts size = size(row, name, amounts, warnings);
                if (rows == Rows.NODES) {
                    nodes.add(ImportedNode.of(name, size, labels, NodeMode.ACTIVE)
                            .withCards(cards(row, name, size, warnings), warnings));
                } else {
                    workloads.add(workload(
                            row,
                            WorkloadSpec.named(name)
                                    .demand(size)
                                    .labels(labels)
                                    .requireDevice(models(row, name, size, warnings))));
                }
            }
        }
        return new ImportedInventory(ImportedPolicy.NONE, nodes, workloads);
    }

    private SourceTable table(Source source, Warnings warnings) {
        Set<String> wanted = columns.named().stream().map(Row::key).collect(Collectors.toSet());
        SourceTable table = SourceTable.ofCsv(source, keys -> keys.containsAll(wanted), numbers, warnings)
                .orElseThrow(() -> noHeader(source));
        if (table.rows().isEmpty()) {
            throw source.error("it has a header and no rows.");
        }
        return table;
    }

    private ImportException noHeader(Source source) {
        List<String> titles = SourceTable.likelyTitles(source);
        if (titles.isEmpty()) {
            return source.error("it is empty.");
        }
        String missing = columns.named().stream()
                .filter(column ->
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
                        .filter(table::has)
                        .map(Columns.Amount::parse)
                        .toList()
                : columns.amounts();
        if (amounts.isEmpty()) {
            throw table.source()
                    .error("it has no column called cpu, memory, disk or gpu, only " + String.join(", ", table.titles())
                            + ". Say which hold amounts, as in --amount memory=ram:Mi.");
        }
        return amounts;
    }

    private void warnOfUnused(SourceTable table, List<Columns.Amount> amounts, Warnings warnings) {
        Set<String> used = Stream.concat(
                        columns.named().stream(), amounts.stream().flatMap(amount -> amount.factors().stream()))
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

    private static Amounts size(Row row, String name, List<Columns.Amount> amounts, Warnings warnings) {
        Map<String, Long> size = new TreeMap<>();
        for (Columns.Amount amount : amounts) {
            if (amount.factors().stream().anyMatch(column -> row.text(column).isEmpty())) {
                warnings.add(name, "its " + amount.dimension() + " is blank, and is left out");
                continue;
            }
            BigDecimal product =
                    BigDecimal.valueOf(row.thousandths(amount.factors().get(0), amount.unit()));
            for (String column : Iterables.skip(amount.factors(), 1)) {
                product = product.multiply(Figures.units(row.thousandths(column, "")));
            }
            if (product.stripTrailingZeros().scale() > 0
                    || product.compareTo(BigDecimal.valueOf(Limits.AMOUNT_THOUSANDTHS)) > 0) {
                throw row.error(
                        "its " + amount.dimension() + " is finer than a thousandth, or past the limit of 10^15.");
            }
            size.put(amount.dimension(), product.longValueExact());
        }
        return new Amounts(size);
    }

    private List<DeviceSpec> cards(Row row, String name, Amounts size, Warnings warnings) {
        if (size.of(Cards.COUNT) == 0) {
            return List.of();
        }
        Map<String, Long> each = new TreeMap<>(Map.of(Cards.COUNT, 1000L));
        if (columns.gpuMemory() != null) {
            each.putAll(size(row, name, List.of(columns.gpuMemory()), warnings).thousandths());
        }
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

    private WorkloadChange workload(Row row, WorkloadSpec.Builder workload) {
        Function<Columns.Field, Optional<String>> filled =
                field -> Optional.ofNullable(columns.fields().get(field))
                        .filter(column -> !row.text(column).isEmpty());
        List<String> runningOn = Splitter.onPattern("[,;\\s]")
                .omitEmptyStrings()
                .splitToList(
                        filled.apply(Columns.Field.RUNNING_ON).map(row::text).orElse(""));
        int instances = filled.apply(Columns.Field.INSTANCES).map(row::whole).orElse(Math.max(1, runningOn.size()));
        if (instances < 0) {
            throw row.error("the number of instances is negative.");
        }
        Duration limit = filled.apply(Columns.Field.TIME_LIMIT)
                .map(column -> row.read(column, Quantities::duration))
                .orElse(null);
        if (Duration.ZERO.equals(limit)) {
            throw row.error("its time limit is 0. Leave the cell blank for none.");
        }
        workload.instances(new InstanceCount.Fixed(instances))
                .kind(columns.fields().containsKey(Columns.Field.TIME_LIMIT) ? WorkloadKind.JOB : WorkloadKind.SERVICE)
                .timeLimit(limit)
                .notBefore(filled.apply(Columns.Field.NOT_BEFORE)
                        .map(column -> row.read(column, Quantities::time))
                        .orElse(null))
                .priority(filled.apply(Columns.Field.PRIORITY).map(row::whole).orElse(0))
                .group(filled.apply(Columns.Field.GROUP).map(row::text).orElse(null))
                .user(filled.apply(Columns.Field.USER).map(row::text).orElse(null));
        return new WorkloadChange(workload.build(), null, runningOn);
    }
}
