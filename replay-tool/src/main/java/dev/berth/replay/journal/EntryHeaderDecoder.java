package dev.berth.replay.journal;

import dev.berth.replay.journal.EntryHeader.Kind;
import dev.berth.schemas.avro.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;

/**
 * Steps through encoded journal records, reading the fields of an {@link EntryHeader} and skipping the rest. It follows the
 * writer's schema, so fields that another release has added or lacks do no harm.
 */
final class EntryHeaderDecoder {
    private enum Action {
        SKIP_NUMBER,
        SKIP_TEXT,
        SKIP_BYTES,
        EACH_PART,
        ONE_PART,
        EACH_ITEM,
        POOL,
        SEQ,
        TIME,
        FAMILY,
        KIND,
        WORKLOAD,
        INSTANCE,
        NEED,
        REVISION
    }

    /** What to do with one value. One class and a switch are much quicker here than a class for each action. */
    private static final class Step {
        final Action action;
        final Step[] parts;
        Kind[] kinds = {};
        int length;

        Step(Action action, Step... parts) {
            this.action = action;
            this.parts = parts;
        }
    }

    private final Step wholeRecord;
    private final List<String> after = new ArrayList<>();
    private String pool = "";
    private long seq;
    private long timeMs;
    private Kind kind = Kind.OTHER;
    private String latestWorkload = "";
    private boolean hasWorkload;
    private int instance;
    private int rulesRevision;

    EntryHeaderDecoder(Schema written) {
        wholeRecord = stepFor(written, "");
    }

    EntryHeader next(BlockCursor in, Supplier<JournalEntry> record) {
        hasWorkload = false;
        instance = -1;
        rulesRevision = 0;
        after.clear();
        takeParts(wholeRecord, in);
        List<String> needs = kind == Kind.DEFINES && !after.isEmpty() ? List.copyOf(after) : List.of();
        return new EntryHeader(
                pool, seq, timeMs, kind, hasWorkload ? latestWorkload : null, instance, needs, rulesRevision, record);
    }

    private void takeParts(Step whole, BlockCursor in) {
        for (Step part : whole.parts) {
            Step step = part.action == Action.ONE_PART ? part.parts[(int) in.number()] : part;
            switch (step.action) {
                case SKIP_NUMBER -> in.number();
                case SKIP_TEXT -> in.skip(in.number());
                case SKIP_BYTES -> in.skip(step.length);
                case EACH_PART -> takeParts(step, in);
                case EACH_ITEM -> takeItems(step, in);
                case POOL -> pool = in.text(pool);
                case SEQ -> seq = in.number();
                case TIME -> timeMs = in.number();
                case FAMILY -> kind = step.kinds[0];
                case KIND -> kind = step.kinds[(int) in.number()];
                case WORKLOAD -> {
                    latestWorkload = in.text(latestWorkload);
                    hasWorkload = true;
                }
                case INSTANCE -> instance = (int) in.number();
                case NEED -> after.add(in.text(""));
                case REVISION -> rulesRevision = (int) in.number();
                case ONE_PART -> throw new IllegalStateException("Avro has no union inside a union");
            }
        }
    }

    /** Items come in counted runs. A negative count is followed by the run's size in bytes. */
    private void takeItems(Step item, BlockCursor in) {
        for (long count = in.number(); count != 0; count = in.number()) {
            if (count < 0) {
                in.number();
            }
            for (long left = count; left != 0; left -= Long.signum(count)) {
                takeParts(item, in);
            }
        }
    }

    /** The path is of the field that has this type, such as {@code Decision.workload}. */
    private static Step stepFor(Schema type, String path) {
        return switch (type.getType()) {
            case RECORD -> fields(type, path);
            case UNION ->
                new Step(
                        Action.ONE_PART,
                        type.getTypes().stream().map(it -> stepFor(it, path)).toArray(Step[]::new));
            case ARRAY -> new Step(Action.EACH_ITEM, stepFor(type.getElementType(), path));
            case MAP -> new Step(Action.EACH_ITEM, new Step(Action.SKIP_TEXT), stepFor(type.getValueType(), path));
            case STRING, BYTES -> new Step(textAction(path));
            case INT, LONG -> new Step(numberAction(path));
            case ENUM -> symbol(type, path);
            case NULL -> bytes(0);
            case BOOLEAN -> bytes(1);
            case FLOAT -> bytes(Float.BYTES);
            case DOUBLE -> bytes(Double.BYTES);
            case FIXED -> bytes(type.getFixedSize());
        };
    }

    private static Step fields(Schema type, String path) {
        List<Step> steps = new ArrayList<>();
        if (path.equals("JournalEntry.event")) {
            steps.add(choosing(Action.FAMILY, Kind.of(type.getName(), "")));
        }
        type.getFields().forEach(field -> steps.add(stepFor(field.schema(), type.getName() + "." + field.name())));
        return new Step(Action.EACH_PART, steps.toArray(Step[]::new));
    }

    private static Action textAction(String path) {
        return switch (path) {
            case "JournalEntry.pool" -> Action.POOL;
            case "WorkloadFact.workload", "InstanceFact.workload", "HostFact.workload", "Decision.workload" ->
                Action.WORKLOAD;
            case "Dependency.workloads" -> Action.NEED;
            default -> Action.SKIP_TEXT;
        };
    }

    private static Action numberAction(String path) {
        return switch (path) {
            case "JournalEntry.seq" -> Action.SEQ;
            case "JournalEntry.timeMs" -> Action.TIME;
            case "PassOpened.rulesRevision" -> Action.REVISION;
            case "InstanceFact.instance", "HostFact.instance", "Decision.instance" -> Action.INSTANCE;
            default -> Action.SKIP_NUMBER;
        };
    }

    private static Step symbol(Schema type, String path) {
        if (!List.of("PoolFact.kind", "WorkloadFact.kind", "InstanceFact.kind", "HostFact.kind")
                .contains(path)) {
            return new Step(Action.SKIP_NUMBER);
        }
        String family = path.substring(0, path.indexOf('.'));
        Schema known = JournalEntry.getClassSchema().getField("event").schema().getTypes().stream()
                .filter(event -> event.getName().equals(family))
                .findFirst()
                .orElseThrow()
                .getField("kind")
                .schema();
        return choosing(
                Action.KIND,
                type.getEnumSymbols().stream()
                        .map(symbol -> known.hasEnumSymbol(symbol) ? Kind.of(family, symbol) : Kind.UNKNOWN)
                        .toArray(Kind[]::new));
    }

    private static Step choosing(Action action, Kind... kinds) {
        Step step = new Step(action);
        step.kinds = kinds;
        return step;
    }

    private static Step bytes(int length) {
        Step step = new Step(Action.SKIP_BYTES);
        step.length = length;
        return step;
    }
}
