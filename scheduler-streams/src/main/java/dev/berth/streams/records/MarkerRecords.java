package dev.berth.streams.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.client.topics.Keys;
import dev.berth.client.wire.InputWire;
import dev.berth.core.model.Tick;
import dev.berth.schemas.avro.Marker;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.Record;

/**
 * A marker as the capacity topic has it: a tombstone for a key that no node can have, with its content in headers. So
 * it needs no schema, and other readers never take it for a node.
 */
public final class MarkerRecords {
    static final String MARKER = "berth.marker";
    public static final String PARTITIONS = "berth.partitions";

    private static final Pattern CONTENT =
            Pattern.compile("(\\d{1,9}) (\\p{XDigit}{1,16}) (\\d{1,18}) (.{1,253})", Pattern.DOTALL);

    private MarkerRecords() {}

    public static Record<String, byte[]> of(String pool, long run, long sentMs) {
        Record<String, byte[]> record = new Record<>(Keys.node(pool, ""), null, sentMs);
        record.headers().add(MARKER, (Long.toHexString(run) + " " + sentMs + " " + pool).getBytes(UTF_8));
        return record;
    }

    /** Only a partitioner is told how many partitions there are now, so it notes that on the marker. */
    public static Set<Integer> toEveryPartition(Headers headers, int partitions) {
        headers.add(PARTITIONS, Integer.toString(partitions).getBytes(UTF_8));
        return IntStream.range(0, partitions).boxed().collect(Collectors.toSet());
    }

    /** Empty for any other record. */
    public static Optional<RoutedInput> read(Record<byte[], byte[]> record, Source source) {
        Header marker = record.headers().lastHeader(MARKER);
        Header partitions = record.headers().lastHeader(PARTITIONS);
        if (record.value() != null || marker == null || partitions == null) {
            return Optional.empty();
        }
        Matcher content = CONTENT.matcher(text(partitions) + " " + text(marker));
        if (!content.matches()) {
            return Optional.empty();
        }
        String pool = content.group(4);
        return Optional.of(RoutedInput.newBuilder()
                .setPool(pool)
                .setSource(source)
                .setInput(InputWire.inputToAvro(pool, new Tick()))
                .setMarker(new Marker(
                        Long.parseUnsignedLong(content.group(2), 16),
                        Long.valueOf(content.group(3)),
                        Integer.valueOf(content.group(1))))
                .build());
    }

    private static String text(Header header) {
        return header.value() == null ? "" : new String(header.value(), UTF_8);
    }
}
