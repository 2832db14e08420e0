package dev.berth.replay.journal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.MoreExecutors;
import dev.berth.core.model.Figures;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.jspecify.annotations.Nullable;

/** A journal in an Avro container file. */
public final class JournalFile implements Journal {
    /** A container has no trailer, so only a count in its header shows that whole blocks are missing. */
    static final String RECORD_COUNT = "berth.records";

    /** Where a block begins. */
    private record Mark(long position, long recordsBefore) {}

    /** A {@code failure} came after its records, which a reader that stops among them need not hear of. */
    private record Batch(
            Mark start,
            List<JournalEntry> records,
            boolean more,
            @Nullable JournalException failure) {}

    private final Path path;
    /** By pool, and by the sequence number of the block's first record. */
    private final Map<String, NavigableMap<Long, Mark>> marks = new HashMap<>();

    private OptionalLong size = OptionalLong.empty();

    public JournalFile(Path path) {
        this.path = path;
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public OptionalLong size() {
        return size;
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        readFrom(null, reader);
    }

    @Override
    public void readFrom(String pool, long seq, Predicate<JournalEntry> reader) {
        Map.Entry<Long, Mark> mark = marksOf(pool).floorEntry(seq);
        readFrom(mark == null ? null : mark.getValue(), reader);
    }

    private void readFrom(@Nullable Mark from, Predicate<JournalEntry> reader) {
        try {
            checkIsContainer();
            try (SeekableFileInput input = new SeekableFileInput(path.toFile());
                    DataFileReader<JournalEntry> records = open(input)) {
                String written = records.getMetaString(RECORD_COUNT);
                Long declared = written == null ? null : Longs.tryParse(written);
                size = declared == null ? OptionalLong.empty() : OptionalLong.of(declared);
                if (from != null) {
                    records.seek(from.position());
                }
                OptionalLong count = give(records, from == null ? 0 : from.recordsBefore(), reader);
                if (count.isPresent()
                        && (records.previousSync() != input.length() || (written != null && !size.equals(count)))) {
                    throw new JournalException(damaged(count.getAsLong()));
                }
            }
        } catch (IOException e) {
            throw new JournalException("cannot read " + path + ": " + reason(e), e);
        }
    }

    /**
     * Decoding takes about as long as folding, so another thread decodes the next batch while the reader has this one.
     *
     * @return how many records the file has, unless the reader stopped
     */
    private OptionalLong give(DataFileReader<JournalEntry> records, long before, Predicate<JournalEntry> reader) {
        ExecutorService decoder = Executors.newSingleThreadExecutor();
        CompletableFuture<Batch> ahead = CompletableFuture.completedFuture(batch(records, before));
        try {
            while (true) {
                Batch batch = ahead.join();
                long count = batch.start().recordsBefore() + batch.records().size();
                if (!batch.records().isEmpty()) {
                    JournalEntry first = batch.records().get(0);
                    marksOf(first.getPool()).putIfAbsent(first.getSeq(), batch.start());
                }
                if (batch.more()) {
                    ahead = CompletableFuture.supplyAsync(() -> batch(records, count), decoder);
                }
                if (!batch.records().stream().allMatch(reader)) {
                    return OptionalLong.empty();
                }
                if (batch.failure() != null) {
                    throw batch.failure();
                }
                if (!batch.more()) {
                    return OptionalLong.of(count);
                }
            }
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        } finally {
            // The file must outlive the decoding that is under way.
            MoreExecutors.shutdownAndAwaitTermination(decoder, 1, TimeUnit.MINUTES);
        }
    }

    /** One block, so that a later reading can begin where a batch does. */
    private Batch batch(DataFileReader<JournalEntry> records, long before) {
        Mark start = new Mark(records.previousSync(), before);
        List<JournalEntry> batch = new ArrayList<>();
        try {
            while (true) {
                long block = records.previousSync();
                JournalEntry record = next(records, before + batch.size());
                if (record == null) {
                    return new Batch(start, batch, false, null);
                }
                batch.add(record);
                if (records.previousSync() != block) {
                    return new Batch(start, batch, true, null);
                }
            }
        } catch (JournalException e) {
            return new Batch(start, batch, false, e);
        }
    }

    private NavigableMap<Long, Mark> marksOf(String pool) {
        return marks.computeIfAbsent(pool, name -> new TreeMap<>());
    }

    private void checkIsContainer() throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new JournalException(
                    path + " is not a regular file. A journal is read more than once, so save it first.");
        }
        if (!isContainer(path)) {
            throw notAJournal();
        }
    }

    private DataFileReader<JournalEntry> open(SeekableFileInput input) {
        DataFileReader<JournalEntry> records;
        try {
            records = new DataFileReader<>(input, BerthSerdes.containerReader(JournalEntry.class));
        } catch (IOException | RuntimeException e) {
            throw new JournalException(damaged(0), e);
        }
        if (!records.getSchema()
                .getFullName()
                .equals(JournalEntry.getClassSchema().getFullName())) {
            throw notAJournal();
        }
        return records;
    }

    private @Nullable JournalEntry next(DataFileReader<JournalEntry> records, long count) {
        try {
            return records.hasNext() ? records.next() : null;
        } catch (RuntimeException e) {
            if (!records.getSchema().equals(JournalEntry.getClassSchema())) {
                throw new JournalException(
                        damaged(count) + " If a later release of Berth wrote it, use that release.", e);
            }
            throw new JournalException(damaged(count), e);
        }
    }

    private String damaged(long count) {
        return path + " is cut short or damaged after " + Figures.count(count, "record") + ". Copy or export it again.";
    }

    private JournalException notAJournal() {
        return new JournalException(
                path + " is not a journal. Write one with berth export or berth simulate --journal.");
    }

    static boolean isContainer(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC);
        }
    }

    /** The commonest failures have only the path as their message. */
    static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
