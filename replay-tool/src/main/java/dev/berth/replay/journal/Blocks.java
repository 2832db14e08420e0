package dev.berth.replay.journal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;

/** A container file's blocks. Another thread inflates and skims them, and keeps a few ahead of their reader. */
final class Blocks implements AutoCloseable {
    private static final int AHEAD = 16;

    private final DataFileStream<?> file;
    private final EntryHeaderDecoder headerDecoder;
    private final DatumReader<JournalEntry> decoder;
    private final Damage damage;
    private final Checksums checksums;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Deque<Future<Optional<List<EntryHeader>>>> coming = new ArrayDeque<>();
    private long given;
    private long skimmed;

    interface Damage {
        JournalException after(long records, Exception cause);
    }

    Blocks(DataFileStream<?> file, Schema written, Damage damage) {
        this.file = file;
        this.damage = damage;
        checksums = new Checksums(file);
        headerDecoder = new EntryHeaderDecoder(written);
        decoder = BerthSerdes.containerReader(JournalEntry.class);
        decoder.setSchema(written);
    }

    /** How many records the blocks so far had. */
    long given() {
        return given;
    }

    /** Empty at the end. */
    Optional<List<EntryHeader>> next() {
        while (coming.size() < AHEAD) {
            coming.add(thread.submit(this::read));
        }
        try {
            Optional<List<EntryHeader>> block = requireNonNull(Futures.getUnchecked(coming.remove()));
            given += block.map(List::size).orElse(0);
            return block;
        } catch (UncheckedExecutionException e) {
            throw damage.after(given, e);
        } catch (ExecutionError e) {
            // Running out of memory is not damage, and has a message of its own.
            throw (Error) requireNonNull(e.getCause());
        }
    }

    private Optional<List<EntryHeader>> read() throws IOException {
        if (!file.hasNext()) {
            return Optional.empty();
        }
        long records = file.getBlockCount();
        ByteBuffer reused = file.nextBlock();
        byte[] bytes = new byte[reused.remaining()];
        reused.get(bytes);
        checksums.checkNext(bytes);

        long before = skimmed;
        skimmed += records;
        BlockCursor in = new BlockCursor(bytes);
        List<EntryHeader> headers = new ArrayList<>();
        while (headers.size() < records) {
            int from = in.position();
            headers.add(headerDecoder.next(in, () -> decode(bytes, from, before)));
        }
        Preconditions.checkState(in.position() == bytes.length, "a block is longer than its records");
        return Optional.of(headers);
    }

    private JournalEntry decode(byte[] block, int from, long recordsBefore) {
        try {
            return decoder.read(null, DecoderFactory.get().binaryDecoder(block, from, block.length - from, null));
        } catch (IOException | RuntimeException e) {
            throw damage.after(recordsBefore, e);
        }
    }

    /** The file must outlive the reading that is under way. */
    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(thread, 1, TimeUnit.MINUTES);
    }
}
