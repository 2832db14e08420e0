package dev.berth.replay.journal;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Ints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.jspecify.annotations.Nullable;

/** A CRC for each block, kept in the file's header. Deflate, the one codec that every Avro reader has, has none. */
final class Checksums {
    static final String KEY = "berth.crc32c";

    /** Null in a file that another program wrote. */
    private final @Nullable ByteBuffer expected;

    /** It is part of each sum, as a block means something else under another schema. */
    private final int ofSchema;

    Checksums(DataFileStream<?> file) {
        byte[] saved = file.getMeta(KEY);
        expected = saved == null ? null : ByteBuffer.wrap(saved);
        ofSchema = crc(ByteBuffer.wrap(file.getMeta(DataFileConstants.SCHEMA)));
    }

    /** Reads the file to its end, and gives the value for {@link #KEY}. */
    static byte[] of(DataFileStream<?> file) throws IOException {
        ByteArrayOutputStream sums = new ByteArrayOutputStream();
        Checksums summing = new Checksums(file);
        while (file.hasNext()) {
            sums.write(Ints.toByteArray(summing.sum(file.nextBlock())));
        }
        return sums.toByteArray();
    }

    void checkNext(byte[] block) {
        Preconditions.checkState(
                expected == null || expected.getInt() == sum(ByteBuffer.wrap(block)), "a block's checksum is wrong");
    }

    private int sum(ByteBuffer block) {
        return ofSchema ^ crc(block);
    }

    private static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
