package dev.berth.replay.journal;

import com.google.common.primitives.Longs;
import dev.berth.core.model.Figures;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.jspecify.annotations.Nullable;

/** A journal in an Avro container file. */
public final class JournalFile implements Journal {
    /** A container has no trailer, so only a count in its header shows that whole blocks are missing. */
    static final String RECORD_COUNT = "berth.records";

    private final Path path;
    private OptionalLong size = OptionalLong.empty();

    public JournalFile(Path path) {
        this.path = path;
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public OptionalLong size(@Nullable String pool) {
        return size;
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        skim(pool, header -> reader.test(header.record().get()));
    }

    @Override
    public void skim(@Nullable String pool, Predicate<EntryHeader> reader) {
        try {
            checkIsContainer();
            try (SeekableFileInput input = new SeekableFileInput(path.toFile());
                    DataFileReader<JournalEntry> records = open(input)) {
                String written = records.getMetaString(RECORD_COUNT);
                Long declared = written == null ? null : Longs.tryParse(written);
                size = declared == null ? OptionalLong.empty() : OptionalLong.of(declared);
                OptionalLong count = give(records, reader);
                if (count.isPresent()
                        && (records.previousSync() != input.length() || (written != null && !size.equals(count)))) {
                    throw new JournalException(damaged(count.getAsLong()));
                }
            }
        } catch (IOException e) {
            throw new JournalException("cannot read " + path + ": " + reason(e), e);
        }
    }

    /** Returns how many records the file has, unless the reader stopped. */
    private OptionalLong give(DataFileReader<JournalEntry> records, Predicate<EntryHeader> reader) {
        // Avro keeps its readers by the identity of their schemas.
        Schema ours = JournalEntry.getClassSchema();
        Schema written = records.getSchema().equals(ours) ? ours : records.getSchema();
        try (Blocks blocks = new Blocks(records, written, (count, cause) -> undecodable(written, count, cause))) {
            for (Optional<List<EntryHeader>> block = blocks.next(); block.isPresent(); block = blocks.next()) {
                for (EntryHeader header : block.get()) {
                    if (!reader.test(header)) {
                        return OptionalLong.empty();
                    }
                }
            }
            return OptionalLong.of(blocks.given());
        }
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

    private JournalException undecodable(Schema written, long count, Exception cause) {
        boolean ours = written.equals(JournalEntry.getClassSchema());
        return new JournalException(
                damaged(count) + (ours ? "" : " If a later release of Berth wrote it, use that release."), cause);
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
