package dev.berth.replay.journal;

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
import java.util.function.Predicate;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.apache.avro.specific.SpecificDatumReader;
import org.jspecify.annotations.Nullable;

/** A journal in an Avro container file. */
public final class JournalFile implements Journal {
    /** A container has no trailer, so only a count in its header shows that whole blocks are missing. */
    static final String RECORD_COUNT = "berth.records";

    private final Path path;

    public JournalFile(Path path) {
        this.path = path;
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        BerthSerdes.trustGeneratedClasses();
        try {
            checkIsContainer();
            try (SeekableFileInput input = new SeekableFileInput(path.toFile());
                    DataFileReader<JournalEntry> records = open(input)) {
                long count = 0;
                for (JournalEntry record = next(records, count); record != null; record = next(records, ++count)) {
                    if (!reader.test(record)) {
                        return;
                    }
                }
                String written = records.getMetaString(RECORD_COUNT);
                if (records.previousSync() != input.length()
                        || (written != null && !written.equals(Long.toString(count)))) {
                    throw new JournalException(damaged(count));
                }
            }
        } catch (IOException e) {
            throw new JournalException("cannot read " + path + ": " + reason(e), e);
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
            records = new DataFileReader<>(input, new SpecificDatumReader<>(JournalEntry.class));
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
