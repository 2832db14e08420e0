package dev.berth.replay.journal;

import dev.berth.client.wire.JournalWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.PassOpened;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;

/** Writes a journal file whole or not at all: until {@link #commit}, what was at its path stays. */
public final class JournalFileWriter implements AutoCloseable {
    private final Path name;
    private final Path target;
    private final Path uncounted;
    private final Path counted;
    private final DataFileWriter<JournalEntry> writer = container();
    private long records;

    private JournalFileWriter(Path name, Path target) throws IOException {
        this.name = name;
        this.target = target;
        this.uncounted = scratchBeside(target);
        this.counted = scratchBeside(target);
        writer.create(JournalEntry.getClassSchema(), Files.newOutputStream(uncounted));
    }

    /** Fails at once if the path cannot be written, or holds something other than an earlier journal. */
    public static JournalFileWriter create(Path path) {
        BerthSerdes.trustGeneratedClasses();
        try {
            if (!Files.exists(path)) {
                return new JournalFileWriter(path, path);
            }
            if (!Files.isRegularFile(path) || (Files.size(path) > 0 && !JournalFile.isContainer(path))) {
                throw new JournalException(
                        path + " exists and is not a journal, so it is left alone. Name another file.");
            }
            return new JournalFileWriter(path, path.toRealPath());
        } catch (IOException e) {
            throw failure(path, e);
        }
    }

    /** For a record that another release may have written. One with newer rules has lost what this release lacks. */
    public void copy(JournalEntry record) {
        if (record.getEvent() instanceof PassOpened opened && opened.getRulesRevision() > Engine.RULES_REVISION) {
            throw new JournalException("pool " + record.getPool() + " was decided by newer rules from #"
                    + record.getSeq() + " on, so a copy by this release would not be whole, and nothing was written."
                    + " Use the release of Berth that wrote it.");
        }
        append(record);
    }

    private void append(JournalEntry record) {
        try {
            writer.append(record);
            records++;
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    public void append(String pool, List<Entry> entries) {
        entries.forEach(entry -> append(JournalWire.toAvro(pool, entry, null)));
    }

    public long records() {
        return records;
    }

    /** Puts the file in place. Its blocks are copied behind a header that can now count and sum them. */
    public void commit() {
        try {
            writer.close();
            try (DataFileReader<JournalEntry> summed = readUncounted();
                    DataFileReader<JournalEntry> blocks = readUncounted();
                    DataFileWriter<JournalEntry> whole = container()) {
                whole.setMeta(JournalFile.RECORD_COUNT, records)
                        .setMeta(Checksums.KEY, Checksums.of(summed))
                        .create(JournalEntry.getClassSchema(), counted.toFile());
                whole.appendAllFrom(blocks, false);
                whole.fSync();
            }
            Files.move(counted, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    @Override
    public void close() {
        try {
            try {
                writer.close();
            } finally {
                Files.deleteIfExists(uncounted);
                Files.deleteIfExists(counted);
            }
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    private DataFileReader<JournalEntry> readUncounted() throws IOException {
        return new DataFileReader<>(uncounted.toFile(), new SpecificDatumReader<>(JournalEntry.class));
    }

    private static DataFileWriter<JournalEntry> container() {
        DataFileWriter<JournalEntry> container = new DataFileWriter<>(new SpecificDatumWriter<>(JournalEntry.class));
        container.setCodec(CodecFactory.deflateCodec(1));
        return container;
    }

    private static Path scratchBeside(Path target) {
        Path scratch = target.resolveSibling(".berth-" + UUID.randomUUID() + ".part");
        // For an interrupt, which does not close this writer.
        scratch.toFile().deleteOnExit();
        return scratch;
    }

    private static JournalException failure(Path path, IOException e) {
        return new JournalException("cannot write " + path + ": " + JournalFile.reason(e), e);
    }
}
