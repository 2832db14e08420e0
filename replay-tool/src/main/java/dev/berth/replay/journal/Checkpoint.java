package dev.berth.replay.journal;

import dev.berth.schemas.avro.PartKind;
import dev.berth.schemas.avro.StoredCheckpoint;
import dev.berth.schemas.avro.StoredPart;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A pool as it stood at the end of a pass, and what had happened in it since an earlier one. As a {@link Span}, it is
 * the entry that closed that pass.
 *
 * @param reader fetches a part's bytes, and throws {@link Damaged} if they are gone
 */
public record Checkpoint(StoredCheckpoint header, Function<StoredPart, byte[]> reader) implements Span {
    /** One of a later format is passed over. */
    public static final int FORMAT = 2;

    /** The journal can still answer without it. */
    public static final class Damaged extends RuntimeException {
        public Damaged(@Nullable Throwable cause) {
            super("a checkpoint is damaged", cause);
        }
    }

    public static int crc(byte[] part) {
        return Checksums.crc(ByteBuffer.wrap(part));
    }

    public static boolean isReadable(StoredCheckpoint header) {
        return header.getFormat() <= FORMAT;
    }

    @Override
    public long seq() {
        return header.getSeq();
    }

    @Override
    public long lastSeq() {
        return seq();
    }

    @Override
    public long timeMs() {
        return header.getTimeMs();
    }

    public List<StoredPart> parts(PartKind kind) {
        return header.getParts().stream().filter(part -> part.getKind() == kind).toList();
    }

    public byte[] read(StoredPart part) {
        byte[] bytes = reader.apply(part);
        if (crc(bytes) != part.getCrc()) {
            throw new Damaged(null);
        }
        return bytes;
    }

    public List<byte[]> read(PartKind kind) {
        return parts(kind).stream().map(this::read).toList();
    }

    /** Its header, for a copy whose parts lie elsewhere. */
    public StoredCheckpoint storedAs(List<StoredPart> parts) {
        return new StoredCheckpoint(
                header.getFormat(),
                header.getAfterSeq(),
                seq(),
                timeMs(),
                header.getEntities(),
                header.getFootprintBytes(),
                parts);
    }
}
