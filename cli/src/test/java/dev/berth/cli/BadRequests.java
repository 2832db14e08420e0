package dev.berth.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import dev.berth.client.topics.Connection;
import dev.berth.core.model.Limits;
import dev.berth.schemas.avro.Group;
import dev.berth.schemas.avro.Node;
import dev.berth.schemas.avro.Policy;
import dev.berth.schemas.avro.Request;
import dev.berth.schemas.avro.Workload;
import dev.berth.schemas.registry.RegistryClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Requests as a producer that checks nothing would send them, each with words that its refusal must have. */
final class BadRequests {
    static final String POOL = "strict";

    private final Traffic traffic;
    private final Connection connection;

    BadRequests(Traffic traffic, Connection connection) {
        this.traffic = traffic;
        this.connection = connection;
    }

    /** No sender can be told of these. */
    Map<String, byte @Nullable []> undecodable() {
        byte[] whole = encode(request -> request.setNote("cut short"));
        byte[] prefix = Arrays.copyOf(whole, 5);
        Map<String, byte @Nullable []> values = new LinkedHashMap<>();
        values.put("truncated: its " + (whole.length - 3) + " bytes", Arrays.copyOf(whole, whole.length - 3));
        values.put("id 99999", ByteBuffer.wrap(whole.clone()).putInt(1, 99_999).array());
        values.put("tombstone", null);
        // A pool's name of 1 GiB, and then a list of as many nodes.
        values.put(
                "truncated: its 10 bytes", Bytes.concat(prefix, HexFormat.of().parseHex("8080808008")));
        values.put(
                "truncated: its 16 bytes", Bytes.concat(prefix, HexFormat.of().parseHex("0270000000008080808008")));
        return values;
    }

    Map<String, byte[]> refusable() throws IOException {
        String costly = "[1,2,3,4,5,6,7,8,9].all(%s, ";
        return ImmutableMap.ofEntries(
                workload("stickiness is NAN", it -> it.setStickiness(Double.NaN)),
                node("load is NAN", it -> it.setMetrics(Map.of("load", Double.NaN))),
                workload(
                        "steps on each node, and the limit is 2000",
                        it -> it.setRequire((costly.repeat(8) + "true" + ")".repeat(8))
                                .formatted((Object[]) "a b c d e f g h".split(" ")))),
                workload(
                        "4097 characters, past the limit",
                        it -> it.setRequire("true" + " ".repeat(Limits.EXPRESSION_LENGTH - 3))),
                workload("254 characters, past the limit", it -> it.setName("n".repeat(Limits.NAME_LENGTH + 1))),
                workload("1000001 instances are past the limit", it -> it.setInstances(Limits.INSTANCES + 1)),
                node(
                        "65 dimensions are past the limit",
                        it -> it.setCapacity(IntStream.rangeClosed(0, Limits.DIMENSIONS)
                                .boxed()
                                .collect(Collectors.toMap(i -> "d" + i, i -> 1000L)))),
                Map.entry(
                        "17 levels are past the limit",
                        encode(request -> request.setPolicy(Policy.newBuilder()
                                .setGroups(IntStream.rangeClosed(0, Limits.GROUP_LEVELS)
                                        .mapToObj(i -> Group.newBuilder()
                                                .setName("g" + ".g".repeat(i))
                                                .setQuota(1000L)
                                                .build())
                                        .toList())
                                .build()))),
                Map.entry(
                        "100001 nodes are past the limit",
                        encode(request -> request.setNodes(IntStream.rangeClosed(0, Limits.NODES)
                                .mapToObj(
                                        i -> Node.newBuilder().setName("n" + i).build())
                                .toList()))),
                Map.entry("(4 MiB); split it", encode(request -> request.setNote("x".repeat(Limits.REQUEST_BYTES)))),
                Map.entry("with its defaults filled in", twoMillionWorkloads()));
    }

    static String aliasBomb() {
        StringBuilder yaml = new StringBuilder("stop:\n- &l0 [a, a, a, a, a, a, a, a, a]\n");
        for (int level = 1; level < 12; level++) {
            yaml.append("- &l%d [%s]\n"
                    .formatted(level, String.join(", ", Collections.nCopies(9, "*l" + (level - 1)))));
        }
        return yaml.toString();
    }

    /** Under 4 MiB as sent, by a schema whose workloads have only a name. Read in full, they would fill 1 GB. */
    private byte[] twoMillionWorkloads() throws IOException {
        Schema workload = SchemaBuilder.record(Workload.class.getName())
                .fields()
                .requiredString("name")
                .endRecord();
        Schema slim = SchemaBuilder.record(Request.class.getName())
                .fields()
                .name("workloads")
                .type(Schema.createArray(workload))
                .noDefault()
                .requiredString("pool")
                .endRecord();
        GenericRecord request = new GenericRecordBuilder(slim)
                .set(
                        "workloads",
                        Collections.nCopies(
                                2_000_000,
                                new GenericRecordBuilder(workload)
                                        .set("name", "w")
                                        .build()))
                .set("pool", POOL)
                .build();
        int id = new RegistryClient(connection.clientSettings()).register("slim-value", slim);
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(ByteBuffer.allocate(5).putInt(1, id).array());
        BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(value, null);
        new GenericDatumWriter<GenericRecord>(slim).write(request, encoder);
        encoder.flush();
        return value.toByteArray();
    }

    private Map.Entry<String, byte[]> workload(String cause, Consumer<Workload> change) {
        Workload workload = Workload.newBuilder().setName("w").build();
        change.accept(workload);
        return Map.entry(cause, encode(request -> request.setWorkloads(List.of(workload))));
    }

    private Map.Entry<String, byte[]> node(String cause, Consumer<Node> change) {
        Node node = Node.newBuilder().setName("n").build();
        change.accept(node);
        return Map.entry(cause, encode(request -> request.setNodes(List.of(node))));
    }

    private byte[] encode(Consumer<Request> change) {
        Request request = Request.newBuilder().setPool(POOL).build();
        change.accept(request);
        return traffic.encode(request);
    }
}
