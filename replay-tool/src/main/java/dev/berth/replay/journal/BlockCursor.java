package dev.berth.replay.journal;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * A place in a block of Avro's binary encoding. Avro's own decoder is made for streams, and takes twice as long to skip.
 * Past the block's end, each method throws {@link IndexOutOfBoundsException}.
 */
final class BlockCursor {
    private final byte[] bytes;
    private int at;

    BlockCursor(byte[] bytes) {
        this.bytes = bytes;
    }

    int position() {
        return at;
    }

    /** An int or a long: seven bits a byte, lowest first, with the sign in the lowest bit. */
    long number() {
        long bits = bytes[at++];
        if (bits < 0) {
            bits &= 0x7f;
            int shift = 7;
            for (byte next = -1; next < 0; shift += 7) {
                next = bytes[at++];
                bits |= (next & 0x7fL) << shift;
            }
        }
        return (bits >>> 1) ^ -(bits & 1);
    }

    void skip(long length) {
        at += (int) Objects.checkIndex(length, bytes.length - at + 1L);
    }

    /** Gives {@code likely} itself if it is that, which spares making a string and hashing it. */
    String text(String likely) {
        long length = number();
        int from = at;
        skip(length);
        boolean same = length == likely.length();
        for (int i = 0; same && i < length; i++) {
            same = bytes[from + i] == likely.charAt(i);
        }
        return same ? likely : new String(bytes, from, at - from, StandardCharsets.UTF_8);
    }
}
