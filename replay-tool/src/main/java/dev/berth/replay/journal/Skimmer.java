package dev.berth.replay.journal;

import dev.berth.replay.journal.Headline.Kind;
import dev.berth.schemas.avro.JournalEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Steps through encoded journal records, reading the fields of a {@link Headline} and skipping the rest. It follows the
 * writer's schema, so fields that another release has added or lacks do no harm. Skipping is several times as quick as
 * decoding.
 */
final class Skimmer {
    private interface Step {
        void take() throws IOException;
    }

    private final Step wholeRecord;
    private BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);

    private String pool = "";
    private long seq;
    private long timeMs;
    private Kind kind = Kind.OTHER;
    private @Nullable String workload;
    private int instance;
    private final List<String> after = new ArrayList<>();
    private int rulesRevision;

    Skimmer(Schema written) {
        wholeRecord = stepFor(written, "");
    }

    void begin(byte[] block) {
        in = DecoderFactory.get().binaryDecoder(block, in);
    }

    int bytesLeft() throws IOException {
        return in.inputStream().available();
    }

    Headline next(Supplier<JournalEntry> record) throws IOException {
        workload = null;
        instance = -1;
        rulesRevision = 0;
        after.clear();
        wholeRecord.take();
        List<String> needs = kind == Kind.DEFINES && !after.isEmpty() ? List.copyOf(after) : List.of();
        return new Headline(pool, seq, timeMs, kind, workload, instance, needs, rulesRevision, record);
    }

    /** The path is of the field that has this type, such as {@code Decision.workload}. */
    private Step stepFor(Schema type, String path) {
        return switch (type.getType()) {
            case RECORD -> fields(type, path);
            case UNION -> {
                Step[] branches =
                        type.getTypes().stream().map(it -> stepFor(it, path)).toArray(Step[]::new);
                yield () -> branches[in.readIndex()].take();
            }
            case ARRAY -> items(stepFor(type.getElementType(), path));
            case MAP -> {
                Step value = stepFor(type.getValueType(), path);
                yield items(() -> {
                    in.skipString();
                    value.take();
                });
            }
            case STRING -> text(path);
            case INT, LONG -> number(path);
            case ENUM -> symbol(type, path);
            case BYTES -> () -> in.skipBytes();
            case FIXED -> () -> in.skipFixed(type.getFixedSize());
            case BOOLEAN -> () -> in.readBoolean();
            case FLOAT -> () -> in.readFloat();
            case DOUBLE -> () -> in.readDouble();
            case NULL -> () -> {};
        };
    }

    private Step fields(Schema type, String path) {
        List<Step> steps = new ArrayList<>();
        if (path.equals("JournalEntry.event")) {
            Kind family = Kind.of(type.getName(), "");
            steps.add(() -> kind = family);
        }
        type.getFields().forEach(field -> steps.add(stepFor(field.schema(), type.getName() + "." + field.name())));
        Step[] all = steps.toArray(Step[]::new);
        return () -> {
            for (Step step : all) {
                step.take();
            }
        };
    }

    /** Items come in counted runs. A negative count is followed by the run's size in bytes. */
    private Step items(Step item) {
        return () -> {
            for (long count = in.readLong(); count != 0; count = in.readLong()) {
                if (count < 0) {
                    in.readLong();
                }
                for (long left = count; left != 0; left -= Long.signum(count)) {
                    item.take();
                }
            }
        };
    }

    private Step text(String path) {
        return switch (path) {
            case "JournalEntry.pool" -> () -> pool = in.readString();
            case "WorkloadFact.workload", "InstanceFact.workload", "HostFact.workload", "Decision.workload" ->
                () -> workload = in.readString();
            case "Dependency.workloads" -> () -> after.add(in.readString());
            default -> () -> in.skipString();
        };
    }

    private Step number(String path) {
        return switch (path) {
            case "JournalEntry.seq" -> () -> seq = in.readLong();
            case "JournalEntry.timeMs" -> () -> timeMs = in.readLong();
            case "PassOpened.rulesRevision" -> () -> rulesRevision = in.readInt();
            case "InstanceFact.instance", "HostFact.instance", "Decision.instance" -> () -> instance = in.readInt();
            default -> () -> in.readLong();
        };
    }

    private Step symbol(Schema type, String path) {
        if (!List.of("PoolFact.kind", "WorkloadFact.kind", "InstanceFact.kind", "HostFact.kind")
                .contains(path)) {
            return () -> in.readEnum();
        }
        String family = path.substring(0, path.indexOf('.'));
        Schema known = JournalEntry.getClassSchema().getField("event").schema().getTypes().stream()
                .filter(event -> event.getName().equals(family))
                .findFirst()
                .orElseThrow()
                .getField("kind")
                .schema();
        Kind[] kinds = type.getEnumSymbols().stream()
                .map(symbol -> known.hasEnumSymbol(symbol) ? Kind.of(family, symbol) : Kind.UNKNOWN)
                .toArray(Kind[]::new);
        return () -> kind = kinds[in.readEnum()];
    }
}
