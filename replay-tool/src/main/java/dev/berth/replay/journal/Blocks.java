package dev.berth.replay.journal;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.avro.file.DataFileStream;

/** A container file's blocks. Inflating takes as long as skimming, so another thread keeps a few blocks ahead. */
final class Blocks implements AutoCloseable {
    private static final int AHEAD = 16;

    static final class Block {
        final long records;
        final byte[] bytes;

        /** Copies, as the file's reader may use the buffer again. */
        private Block(long records, ByteBuffer buffer) {
            this.records = records;
            bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
        }
    }

    private final DataFileStream<?> file;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Deque<Future<Optional<Block>>> coming = new ArrayDeque<>();

    Blocks(DataFileStream<?> file) {
        this.file = file;
    }

    /** Empty at the end. It throws an unchecked exception for a block that cannot be read. */
    Optional<Block> next() {
        while (coming.size() < AHEAD) {
            coming.add(thread.submit(this::read));
        }
        return requireNonNull(Futures.getUnchecked(coming.remove()));
    }

    private Optional<Block> read() throws IOException {
        return file.hasNext() ? Optional.of(new Block(file.getBlockCount(), file.nextBlock())) : Optional.empty();
    }

    /** The file must outlive the reading that is under way. */
    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(thread, 1, TimeUnit.MINUTES);
    }
}
