package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Limits;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.Input;
import dev.berth.schemas.avro.InputKind;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.serde.OversizedRecordException;
import dev.berth.streams.monitor.Monitor;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Sends each input on to the pool that its value names. What has no pool or sender to answer is a dead letter. */
final class InputDecoder extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
    /** What routing may add to a request: names, a made-up id and numbers. */
    private static final int ENVELOPE_BYTES = 4096;

    private static final String LIMIT =
            "the limit is " + Limits.REQUEST_BYTES + " (" + (Limits.REQUEST_BYTES >> 20) + " MiB)";

    private final Topics topics;
    private final Codecs codecs;
    private final Monitor monitor;
    private final UnaryOperator<String> topicIds;
    private final Set<Integer> reportHashes = new HashSet<>();
    private @Nullable Sources sources;
    private @Nullable CommitPacer pacer;

    InputDecoder(Topics topics, Codecs codecs, Monitor monitor, UnaryOperator<String> topicIds) {
        this.topics = topics;
        this.codecs = codecs;
        this.monitor = monitor;
        this.topicIds = topicIds;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        super.init(context);
        pacer = new CommitPacer(context);
        sources = new Sources(topicIds);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        long startNanos = System.nanoTime();
        RecordMetadata place = context().recordMetadata().orElseThrow();
        route(record, requireNonNull(sources).of(place.topic(), place.partition(), place.offset()));
        boolean heartbeat =
                place.topic().equals(topics.capacity()) && record.value() != null && seenBefore(record.value());
        requireNonNull(pacer).worked(startNanos, !heartbeat);
    }

    @Override
    public void close() {
        if (pacer != null) {
            pacer.stop();
        }
    }

    /** A wrong answer only makes a commit come sooner or later. */
    private boolean seenBefore(byte[] report) {
        if (reportHashes.size() > Limits.NODES) {
            reportHashes.clear();
        }
        return !reportHashes.add(Hashing.murmur3_32_fixed().hashBytes(report).asInt());
    }

    private void route(Record<byte[], byte[]> record, Source source) {
        RoutedInput input;
        try {
            input = decode(record, source);
        } catch (SchedulerException stopping) {
            throw stopping;
        } catch (RuntimeException e) {
            setAside(record, source, String.valueOf(e.getMessage()));
            return;
        }
        byte[] value = codecs.routed.write(input);
        // A sender's schema may leave fields out, so a request can grow many times over when it is written in full.
        if (input.getInput().getKind() == InputKind.REQUEST && value.length > Limits.REQUEST_BYTES + ENVELOPE_BYTES) {
            refuse(input, tooLarge(record));
            value = codecs.routed.write(input);
        } else if (value.length > Limits.REQUEST_BYTES + ENVELOPE_BYTES) {
            setAside(record, source, "The value has " + value.length + " bytes, and " + LIMIT + ".");
            return;
        }
        context()
                .forward(
                        new Record<>(
                                input.getPool().getBytes(UTF_8),
                                value,
                                context().currentSystemTimeMs()),
                        SchedulerTopology.BY_POOL);
    }

    private void setAside(Record<byte[], byte[]> record, Source source, String cause) {
        context()
                .forward(
                        DeadLetter.of(record, source, cause, context().currentSystemTimeMs()),
                        SchedulerTopology.DEAD_LETTERS);
        monitor.deadLetters(source.getTopic()).increment();
    }

    private RoutedInput decode(Record<byte[], byte[]> record, Source source) {
        byte[] value = record.value();
        if (value == null) {
            return MarkerRecords.read(record, source)
                    .filter(marker -> source.getTopic().equals(topics.capacity()))
                    .orElseThrow(() ->
                            new RefusedException("The record has no value. A tombstone means nothing on this topic."));
        }
        // Compression lets a value past the topic's own limit.
        if (value.length > Topics.MAX_RECORD_BYTES) {
            throw new RefusedException("The value has " + value.length + " bytes, and " + LIMIT + ".");
        }
        if (source.getTopic().equals(topics.requests())) {
            return request(record, source);
        }
        if (source.getTopic().equals(topics.capacity())) {
            var report = codecs.reports.read(record.headers(), value);
            return fromHost(report.getPool(), new Input(InputKind.CAPACITY_REPORT, null, report, null, null), source);
        }
        var ack = codecs.acks.read(record.headers(), value);
        return fromHost(
                ack.getPool(),
                new Input(InputKind.ACK, null, null, InputWire.toAvro(null, InputWire.ack(ack)), null),
                source);
    }

    private static RoutedInput fromHost(@Nullable String named, Input input, Source source) {
        String pool = named == null ? Names.DEFAULT_POOL : named;
        Names.checkPool(pool);
        return new RoutedInput(pool, source, input, null, null, 0L);
    }

    private RoutedInput request(Record<byte[], byte[]> record, Source source) {
        dev.berth.schemas.avro.Request request;
        // Another serde than the built-in one reads a value of any size.
        boolean oversized = record.value().length > Limits.REQUEST_BYTES;
        try {
            request = codecs.requests.read(record.headers(), record.value());
        } catch (OversizedRecordException e) {
            oversized = true;
            request = dev.berth.schemas.avro.Request.newBuilder()
                    .setPool(e.text("pool").orElseThrow())
                    .setId(e.text("id").orElse(null))
                    .build();
        }
        if (request.getId() == null) {
            request.setId("at-" + source.getPartition() + "-" + source.getOffset() + "-" + record.timestamp());
        }
        RoutedInput input = new RoutedInput(
                request.getPool(), source, new Input(InputKind.REQUEST, request, null, null, null), null, null, 0L);
        try {
            Names.checkPool(request.getPool());
            Names.checkId(request.getId());
            if (oversized) {
                refuse(input, tooLarge(record));
            }
        } catch (RefusedException e) {
            refuse(input, String.valueOf(e.getMessage()));
        }
        return input;
    }

    /** The pool sends the refusal, so that its results stay in the order of its requests. */
    private static void refuse(RoutedInput input, String cause) {
        String pool = Names.printable(input.getPool());
        String id = Names.printable(input.getInput().getRequest().getId());
        input.setPool(pool);
        input.setInput(InputWire.inputToAvro(pool, Request.withId(id).build()));
        input.setRefusal(cause);
    }

    private static String tooLarge(Record<byte[], byte[]> request) {
        int bytes = request.value().length;
        return (bytes > Limits.REQUEST_BYTES
                        ? "the request has " + bytes + " bytes"
                        : "with its defaults filled in, the request is too large")
                + ", and " + LIMIT + "; split it into several steps";
    }
}
