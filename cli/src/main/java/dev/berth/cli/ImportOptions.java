package dev.berth.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.berth.client.steps.Quantities;
import dev.berth.client.steps.Spelling;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Words;
import dev.berth.ingest.csv.Columns;
import dev.berth.ingest.csv.CsvImporter;
import dev.berth.ingest.csv.RowFilter;
import dev.berth.ingest.htcondor.HtCondorImporter;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.kubernetes.KubernetesImporter;
import dev.berth.ingest.openstack.OpenStackImporter;
import dev.berth.ingest.pacemaker.PacemakerImporter;
import dev.berth.ingest.table.DecimalMark;
import java.nio.file.Path;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The kinds of source, and the options that say how to read one. */
final class ImportOptions {
    static final String KINDS = "pacemaker, openstack, htcondor, kubernetes or csv";

    enum Kind {
        PACEMAKER,
        OPENSTACK,
        HTCONDOR,
        KUBERNETES,
        CSV,
        SWF
    }

    @Option(names = "--name", paramLabel = "COLUMN", description = "csv: the column of names. Default: name.")
    private @Nullable String name;

    @Option(
            names = "--amount",
            paramLabel = "DIM=COLUMN:UNIT",
            description =
                    "csv: a dimension, as in cpu=cores or memory=ram:Mi. Repeat it for each. Default: the columns cpu, memory, disk and gpu.")
    private List<String> amounts = new ArrayList<>();

    @Option(
            names = "--label",
            paramLabel = "[KEY=]COLUMN",
            description = "csv: a column to keep as a label. Repeat it for each.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--gpu-model",
            paramLabel = "COLUMN",
            description = "csv: the model of a node's cards, or the models that a workload takes, as in T4|A10.")
    private @Nullable String gpuModel;

    @Option(
            names = "--gpu-memory",
            paramLabel = "COLUMN:UNIT",
            description = "csv: the memory of each of a node's cards, as in vram:Gi.")
    private @Nullable String gpuMemory;

    @Option(
            names = "--where",
            paramLabel = "COLUMN=VALUE",
            description = "csv: read only the rows with this value, or with != those without it. Repeat it for each.")
    private List<String> conditions = new ArrayList<>();

    @Option(names = "--decimal", paramLabel = "MARK", description = "csv: point or comma, for numbers such as 1,024.")
    private @Nullable String decimal;

    /** What only {@code import} needs, since a report has no workloads, ratios or reservations. */
    static final class ForSteps {
        @Option(
                names = "--as",
                paramLabel = "ROWS",
                description = "csv: what each row is, nodes or workloads. Default: nodes.")
        private @Nullable String rows;

        @Option(
                names = "--field",
                paramLabel = "FIELD=COLUMN",
                description =
                        "csv: the column of a workload's instances, priority, group, user, runningOn, timeLimit, notBefore or stopped.")
        private List<String> fields = new ArrayList<>();

        @Option(
                names = "--ignore-power-state",
                description =
                        "csv: import the rows that are off or in maintenance like the rest, not stopped or cordoned.")
        private boolean ignorePowerState;

        @Option(
                names = "--overcommit",
                paramLabel = "DIM=RATIO",
                description = "openstack: an allocation ratio. Default: cpu=4 and memory=1.")
        private List<String> overcommit = new ArrayList<>();

        @Option(
                names = "--reserved",
                paramLabel = "DIM=AMOUNT",
                description = "openstack: what each host keeps. Default: memory=512Mi.")
        private List<String> reserved = new ArrayList<>();

        @Option(
                names = "--devices",
                paramLabel = "FILE",
                description = "pacemaker: write the fence devices to this file for berth fencer, and not as workloads.")
        @Nullable
        Path devices;

        @Option(
                names = "--assume-fenced",
                description =
                        "pacemaker: take the unclean nodes to be off, so that their work does not wait for fenced.")
        private boolean assumeFenced;

        @Option(
                names = "--with-secrets",
                description = "pacemaker: keep parameters that look like secrets. The journal then has them for ever.")
        private boolean withSecrets;

        @Option(
                names = "--time-zone",
                paramLabel = "ZONE",
                description =
                        "pacemaker: the nodes' zone, for date rules, as in Europe/Berlin or +01:00. Default: this host's.")
        private @Nullable String timeZone;

        @Mixin
        SwfOptions log = new SwfOptions();
    }

    boolean isGiven() {
        return name != null
                || decimal != null
                || gpuModel != null
                || gpuMemory != null
                || !amounts.isEmpty()
                || !labels.isEmpty()
                || !conditions.isEmpty();
    }

    /** The kind that the word names, if the options are all its own. */
    Kind kind(String word, ForSteps more) {
        Kind kind = choose("the kind", word, List.of(Kind.values()));
        if (kind != Kind.CSV && (isGiven() || more.rows != null || !more.fields.isEmpty() || more.ignorePowerState)) {
            throw misuse(
                    "--as, --name, --amount, --label, --field, --where, --gpu-model, --gpu-memory, --decimal and --ignore-power-state are for csv only.");
        }
        if (kind != Kind.OPENSTACK && !(more.overcommit.isEmpty() && more.reserved.isEmpty())) {
            throw misuse("--overcommit and --reserved are for openstack only.");
        }
        if (kind != Kind.PACEMAKER
                && (more.devices != null || more.assumeFenced || more.withSecrets || more.timeZone != null)) {
            throw misuse("--devices, --assume-fenced, --with-secrets and --time-zone are for pacemaker only.");
        }
        if (kind != Kind.SWF && more.log.isGiven()) {
            throw misuse("--processors, --nodes, --without-users and --with-groups are for swf only.");
        }
        return kind;
    }

    Importer importer(String word, ForSteps more) {
        return switch (kind(word, more)) {
            case PACEMAKER ->
                new PacemakerImporter(
                        Clock.system(zone(more.timeZone)),
                        new PacemakerImporter.Choices(more.assumeFenced, more.devices != null, more.withSecrets));
            case OPENSTACK ->
                new OpenStackImporter(amounts("--overcommit", more.overcommit), amounts("--reserved", more.reserved));
            case HTCONDOR -> new HtCondorImporter();
            case KUBERNETES -> new KubernetesImporter();
            case CSV -> csv(more);
            case SWF -> throw misuse("swf is a log of jobs, and lists no nodes to report. Give it to berth import.");
        };
    }

    private static ZoneId zone(@Nullable String name) {
        try {
            return name == null ? ZoneId.systemDefault() : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw misuse("--time-zone " + name + " is no zone. Write one such as Europe/Berlin, UTC or +01:00.");
        }
    }

    private Importer csv(ForSteps more) {
        CsvImporter.Rows rows =
                choose("--as", requireNonNullElse(more.rows, "nodes"), List.of(CsvImporter.Rows.values()));
        if (rows == CsvImporter.Rows.NODES && !more.fields.isEmpty()) {
            throw misuse("--field is for workloads. Add --as workloads.");
        }
        if (rows == CsvImporter.Rows.WORKLOADS && gpuMemory != null) {
            throw misuse(
                    "--gpu-memory is for nodes. For what a workload needs, give --amount gpuMemory=" + gpuMemory + ".");
        }
        Map<Columns.Field, String> fields = new TreeMap<>();
        pairs("--field", more.fields)
                .forEach((field, column) ->
                        fields.put(choose("--field", field, List.of(Columns.Field.values())), column));
        if (more.ignorePowerState && fields.containsKey(Columns.Field.STOPPED)) {
            throw misuse("give either --field stopped or --ignore-power-state.");
        }
        List<Columns.Amount> dimensions =
                amounts.stream().map(Columns.Amount::parse).toList();
        if (dimensions.stream().map(Columns.Amount::dimension).distinct().count() < dimensions.size()) {
            throw misuse("--amount gives a dimension twice.");
        }
        return new CsvImporter(
                rows,
                new Columns(
                        requireNonNullElse(name, "name"),
                        dimensions,
                        pairs("--label", labels),
                        fields,
                        gpuModel,
                        gpuMemory == null ? null : Columns.Amount.parse(Cards.MEMORY + "=" + gpuMemory)),
                decimal == null
                        ? DecimalMark.UNKNOWN
                        : choose("--decimal", decimal, List.of(DecimalMark.POINT, DecimalMark.COMMA)),
                new RowFilter(
                        conditions.stream().map(RowFilter.Condition::parse).toList()),
                more.ignorePowerState);
    }

    private static Amounts amounts(String option, List<String> given) {
        Map<String, Long> amounts = new TreeMap<>();
        pairs(option, given).forEach((dimension, text) -> {
            if (!dimension.equals("cpu") && !dimension.equals("memory")) {
                throw misuse(option + " takes cpu=NUMBER or memory=NUMBER.");
            }
            try {
                amounts.put(dimension, Quantities.thousandths(text));
            } catch (IllegalArgumentException e) {
                throw misuse(option + " " + dimension + ": " + text + " is " + e.getMessage() + ".");
            }
            if (text.startsWith("-")) {
                throw misuse(option + " " + dimension + " cannot be negative.");
            }
        });
        return new Amounts(amounts);
    }

    /** A word without {@code =} is both the key and the value. */
    private static Map<String, String> pairs(String option, List<String> given) {
        Map<String, String> pairs = new TreeMap<>();
        for (String pair : given) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            if (parts.contains("") || pairs.put(parts.get(0), parts.get(parts.size() - 1)) != null) {
                throw misuse(option + " " + pair + " has an empty side, or repeats an earlier key.");
            }
        }
        return pairs;
    }

    private static <E extends Enum<E>> E choose(String what, String word, List<E> choices) {
        List<String> words = choices.stream().map(Words::key).toList();
        return choices.stream()
                .filter(choice -> Words.key(choice).equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> misuse(what + " is \"" + word + "\", and must be one of " + String.join(", ", words)
                        + "."
                        + Spelling.suggest(word, words).map(hint -> " " + hint).orElse("")));
    }

    private static CommandFailure misuse(String message) {
        return new CommandFailure(ExitCode.USAGE, message);
    }
}
