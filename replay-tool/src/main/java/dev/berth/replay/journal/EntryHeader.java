package dev.berth.replay.journal;

import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.HostFact;
import dev.berth.schemas.avro.InstanceFact;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.PassClosed;
import dev.berth.schemas.avro.PassOpened;
import dev.berth.schemas.avro.PoolFact;
import dev.berth.schemas.avro.WorkloadFact;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * As much of a record as it takes to tell whether it is worth decoding.
 *
 * @param workload the one that a fact is about, if any
 * @param instance its number, or -1
 * @param after the names in the {@code after} of a workload that is defined
 * @param rulesRevision of a pass that opens, else 0
 * @param record decodes the whole of it
 */
public record EntryHeader(
        String pool,
        long seq,
        long timeMs,
        Kind kind,
        @Nullable String workload,
        int instance,
        List<String> after,
        int rulesRevision,
        Supplier<JournalEntry> record) {

    public enum Kind {
        OPENS,
        CLOSES,
        DEFINES,
        REMOVES,
        FINISHES_JOB,
        FORGETS_JOB,
        PLACES,
        /** It takes an instance off its node, or makes it restart. */
        DISTURBS,
        DECIDES,
        /** A copy ended by itself, which may count for or against its node. */
        ENDS_COPY,
        CONFIRMS_STOP,
        STAYS_UP,
        /** It keeps count of use or of demand, which no chain of causes passes through. */
        TALLIES,
        /** A kind from a later release, which may be about anything. */
        UNKNOWN,
        OTHER;

        /** The names are those of the schema: an event's record, and the symbol in its {@code kind}. */
        static Kind of(String family, String symbol) {
            return switch (family + "." + symbol) {
                case "PassOpened." -> OPENS;
                case "PassClosed." -> CLOSES;
                case "Decision." -> DECIDES;
                case "WorkloadFact.SET" -> DEFINES;
                case "WorkloadFact.REMOVED" -> REMOVES;
                case "WorkloadFact.JOB_FINISHED" -> FINISHES_JOB;
                case "WorkloadFact.JOB_FORGOTTEN" -> FORGETS_JOB;
                case "InstanceFact.PLACED" -> PLACES;
                case "InstanceFact.UNPLACED", "InstanceFact.RESTART_DUE" -> DISTURBS;
                case "HostFact.ENDED" -> ENDS_COPY;
                case "HostFact.STOP_CONFIRMED" -> CONFIRMS_STOP;
                case "HostFact.STAYED_UP" -> STAYS_UP;
                case "PoolFact.SHARE_SET", "PoolFact.DEMAND_COUNTED" -> TALLIES;
                default -> symbol.equals("UNKNOWN") ? UNKNOWN : OTHER;
            };
        }
    }

    /** For a record that is decoded already. */
    public static EntryHeader of(JournalEntry record) {
        Object event = record.getEvent();
        if (event instanceof PassOpened opened) {
            return of(record, Kind.OPENS, null, -1, List.of(), opened.getRulesRevision());
        } else if (event instanceof PassClosed) {
            return of(record, Kind.CLOSES, null, -1, List.of(), 0);
        } else if (event instanceof Decision it) {
            return of(
                    record,
                    Kind.DECIDES,
                    it.getWorkload(),
                    it.getInstance() == null ? -1 : it.getInstance(),
                    List.of(),
                    0);
        } else if (event instanceof InstanceFact it) {
            return of(
                    record,
                    Kind.of("InstanceFact", it.getKind().name()),
                    it.getWorkload(),
                    it.getInstance(),
                    List.of(),
                    0);
        } else if (event instanceof HostFact it) {
            return of(
                    record, Kind.of("HostFact", it.getKind().name()), it.getWorkload(), it.getInstance(), List.of(), 0);
        } else if (event instanceof WorkloadFact it) {
            List<String> after = it.getSpec() == null
                    ? List.of()
                    : it.getSpec().getAfter().stream()
                            .flatMap(need -> need.getWorkloads().stream())
                            .toList();
            return of(record, Kind.of("WorkloadFact", it.getKind().name()), it.getWorkload(), -1, after, 0);
        }
        Kind kind =
                event instanceof PoolFact it ? Kind.of("PoolFact", it.getKind().name()) : Kind.OTHER;
        return of(record, kind, null, -1, List.of(), 0);
    }

    private static EntryHeader of(
            JournalEntry record, Kind kind, @Nullable String workload, int instance, List<String> after, int revision) {
        return new EntryHeader(
                record.getPool(),
                record.getSeq(),
                record.getTimeMs(),
                kind,
                workload,
                instance,
                after,
                revision,
                () -> record);
    }
}
