package dev.berth.replay.journal;

import dev.berth.schemas.avro.JournalEntry;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A journal that can be read from the start, more than once. It may have grown between two readings. */
public interface Journal {
    /** What messages call it: a file's path or a topic's name. */
    String name();

    /**
     * Gives the reader each record from the start, in order within each pool, until it returns false or the present
     * end is reached. Gaps and unclosed passes are the reader's to find.
     *
     * @param pool the one pool that is wanted, or null for all. Records of other pools may be given too.
     */
    void read(@Nullable String pool, Predicate<JournalEntry> reader);

    /** Like {@link #read}, but free to put off decoding a record until it is asked for. */
    default void skim(@Nullable String pool, Predicate<EntryHeader> reader) {
        read(pool, record -> reader.test(EntryHeader.of(record)));
    }

    /** About how many records a whole reading of the pool gives, if that is known once a reading has begun. */
    default OptionalLong size(@Nullable String pool) {
        return OptionalLong.empty();
    }
}
