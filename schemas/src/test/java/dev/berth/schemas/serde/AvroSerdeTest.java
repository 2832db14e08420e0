package dev.berth.schemas.serde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.avro.Request;
import dev.berth.schemas.avro.sample.Parcel;
import dev.berth.schemas.avro.sample.Receipt;
import dev.berth.schemas.avro.sample.Size;
import dev.berth.schemas.registry.CannedRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroSerdeTest {
    static {
        BerthSerdes.trustGeneratedClasses();
    }

    private static final String TOPIC = "parcels";
    private static final Schema SLIM_REQUEST = SchemaBuilder.record("dev.berth.schemas.avro.Request")
            .fields()
            .name("workloads")
            .type(Schema.createArray(SchemaBuilder.record("dev.berth.schemas.avro.Workload")
                    .fields()
                    .requiredString("name")
                    .endRecord()))
            .noDefault()
            .requiredString("id")
            .endRecord();
    private static final String HEADER = "__value_schema_id";
    private static final String PREFIX = "00 00000107";
    private static final String BARE_PARCEL = "0261 04 02 00 00 00 00";
    private static final Parcel SMALL =
            Parcel.newBuilder().setName("a").setWeight(2).setSize(Size.SMALL).build();
    private static final Parcel FULL = Parcel.newBuilder(SMALL)
            .setName("größer")
            .setWeight(Long.MAX_VALUE)
            .setTags(List.of("x", "y"))
            .setAmounts(Map.of("cpu", 1.5))
            .setPayload(ByteBuffer.wrap(new byte[] {1, 2, 3}))
            .setInner(SMALL)
            .build();

    @AutoClose
    private final CannedRegistry registry = CannedRegistry.start();

    private final Serde<Parcel> serde;

    AvroSerdeTest() throws IOException {
        registry.reply("/subjects/parcels-value/versions", 200, "{\"id\":263}");
        registry.serve("/schemas/ids/263", Parcel.getClassSchema());
        registry.serve("/schemas/guids/00010203-0405-0607-0809-0a0b0c0d0e0f", Parcel.getClassSchema());
        registry.serve("/schemas/ids/2", Receipt.getClassSchema());
        registry.serve("/schemas/ids/3", parcelWith().requiredLong("name").endRecord());
        registry.serve(
                "/schemas/ids/4",
                parcelWith()
                        .requiredString("name")
                        .name("nothing")
                        .type()
                        .array()
                        .items()
                        .nullType()
                        .noDefault()
                        .endRecord());
        serde = BerthSerdes.forValue(Parcel.class, Map.of(BerthSerdes.REGISTRY_URL, registry.url()));
    }

    @Test
    void writesTheMagicByteTheIdAndTheRecord() {
        assertThat(write(SMALL)).isEqualTo(hex(PREFIX + BARE_PARCEL));
        assertThat(read(write(FULL))).isEqualTo(FULL);
        assertThat(read(write(SMALL))).isEqualTo(SMALL);
        assertThat(registry.calls()).hasSize(2);
    }

    @Test
    void readsAListWhoseWriterKnowsFewerOfItsElementsFields() {
        Request request = slimRequests(1000).deserialize(TOPIC, hex("00 00000005 02 0261 00 0272"));

        assertThat(request.getWorkloads())
                .extracting(it -> it.getName() + " " + it.getRetries())
                .containsExactly("a 10");
    }

    @Test
    void readsSuchAListFromAContainerFile(@TempDir Path directory) throws IOException {
        File file = directory.resolve("old.avro").toFile();
        try (var writer = new DataFileWriter<>(new GenericDatumWriter<>()).create(SLIM_REQUEST, file)) {
            writer.appendEncoded(ByteBuffer.wrap(hex("02 0261 00 0272")));
        }

        try (var reader = new DataFileReader<>(file, BerthSerdes.containerReader(Request.class))) {
            assertThat(reader.next().getWorkloads()).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"100, 'The value has 109 bytes, and the limit is 100 bytes.'", "1000, With its defaults filled in"})
    void aValuePastTheLimitGivesOnlyItsTexts(int limit, String message) {
        Deserializer<Request> requests = slimRequests(limit);

        assertThatThrownBy(() -> requests.deserialize(TOPIC, hex("00 00000005 64" + "0261".repeat(50) + "00 0272")))
                .hasMessageStartingWith(message)
                .isInstanceOfSatisfying(OversizedRecordException.class, oversized -> {
                    assertThat(oversized.text("id")).contains("r");
                    assertThat(oversized.text("pool")).contains("default");
                    assertThat(oversized.text("note")).isEmpty();
                });
        assertThat(requests.deserialize(TOPIC, hex("00 00000005 02 0261 00 0272"))
                        .getId())
                .isEqualTo("r");
    }

    @Test
    void elementsThatTakeNoBytesCannotBeDeclaredWithoutEnd() {
        registry.serve(
                "/schemas/ids/6",
                SchemaBuilder.record("dev.berth.schemas.avro.Request")
                        .fields()
                        .name("unknown")
                        .type(Schema.createArray(Schema.create(Schema.Type.NULL)))
                        .noDefault()
                        .endRecord());

        assertThatThrownBy(() -> slimRequests(1000).deserialize(TOPIC, hex("00 00000006 0a 08 06 04 02 00")))
                .hasMessageContaining("truncated");
    }

    private Deserializer<Request> slimRequests(int limit) {
        registry.serve("/schemas/ids/5", SLIM_REQUEST);
        return BerthSerdes.forValue(
                        Request.class,
                        Map.of(BerthSerdes.REGISTRY_URL, registry.url(), BerthSerdes.MAX_VALUE_BYTES, limit))
                .deserializer();
    }

    @Test
    void aTombstoneStaysOne() {
        assertThat(serde.serializer().serialize(TOPIC, null)).isNull();
        assertThat(read(null)).isNull();
    }

    @Test
    void readsTheHeaderFormAndDoesNotPassTheHeaderOn() {
        Headers headers = new RecordHeaders().add(HEADER, hex("01 000102030405060708090a0b0c0d0e0f"));
        assertThat(serde.deserializer().deserialize(TOPIC, headers, hex(BARE_PARCEL)))
                .isEqualTo(SMALL);

        byte[] forwarded = serde.serializer().serialize(TOPIC, headers, FULL);
        assertThat(serde.deserializer().deserialize(TOPIC, headers, forwarded)).isEqualTo(FULL);

        headers.add(HEADER, hex("01 02"));
        assertThatThrownBy(() -> serde.deserializer().deserialize(TOPIC, headers, forwarded))
                .isInstanceOf(UndecodableRecordException.class)
                .hasMessageContaining(HEADER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            7b7d                                      | byte 0x7b, not the magic byte
            00 0000                                   | truncated
            00 00000107 0261 04 02 00 00 00 00 ffff   | 2 trailing bytes
            00 00000063 0261                          | schema id 99
            00 00000002 0261                          | sample.Receipt, not a dev.berth.schemas.avro.sample.Parcel
            00 00000003 02                            | cannot be read as Parcel
            00 00000107 0261 04 10 00 00 00 00        | cannot be read as Parcel
            # Each of these declares a billion bytes or items: a string, an array, a map, bytes, and nulls to skip.
            00 00000107 8080808008 61                 | truncated
            00 00000107 0261 04 02 8080808008 00      | truncated
            00 00000107 0261 04 02 00 8080808008 00   | truncated
            00 00000107 0261 04 02 00 00 8080808008   | truncated
            00 00000004 0261 8080808008 00            | truncated
            """)
    void anUndecodableValueSaysWhy(String value, String cause) {
        assertThatThrownBy(() -> read(hex(value)))
                .isInstanceOf(UndecodableRecordException.class)
                .hasMessageContaining(cause)
                .matches(failure -> !BerthSerdes.isRetriable(failure));
    }

    @Test
    void everyTruncationIsRefused() {
        byte[] whole = write(FULL);
        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(part), "the first %s bytes", length)
                    .isInstanceOf(UndecodableRecordException.class)
                    .hasMessageContaining("truncated");
        }
    }

    @Test
    void endlessNestingIsRefused() {
        byte[] nested = hex(PREFIX + "00 00 00 00 00 00 02".repeat(200_000));

        assertThatThrownBy(() -> read(nested))
                .isInstanceOf(UndecodableRecordException.class)
                .hasMessageContaining("nested too deeply");
    }

    @Test
    void damageYieldsARecordOrARefusalAndNothingElse() {
        long seed = 20_261_225;
        Random random = new Random(seed);
        for (int round = 0; round < 5_000; round++) {
            byte[] value = write(FULL);
            value[random.nextInt(5, value.length)] = (byte) random.nextInt();
            try {
                assertThat(read(value)).as("seed %s, round %s", seed, round).isNotNull();
            } catch (RuntimeException e) {
                assertThat(e).as("seed %s, round %s", seed, round).isInstanceOf(UndecodableRecordException.class);
            }
        }
    }

    @Test
    void aFailedWriteLeavesNothingInTheNext() {
        Parcel broken = Parcel.newBuilder(FULL).setInner(new Parcel()).build();

        assertThatThrownBy(() -> write(broken))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining("name");
        assertThat(write(SMALL)).isEqualTo(hex(PREFIX + BARE_PARCEL));
    }

    @Test
    void threadsShareOneSerde() {
        List<Parcel> parcels = IntStream.range(0, 20_000)
                .mapToObj(i -> Parcel.newBuilder(FULL).setName("parcel" + i).build())
                .toList();

        assertThat(parcels.parallelStream().map(parcel -> read(write(parcel))).toList())
                .isEqualTo(parcels);
    }

    private byte[] write(Parcel parcel) {
        return serde.serializer().serialize(TOPIC, parcel);
    }

    private Parcel read(byte @Nullable [] value) {
        return serde.deserializer().deserialize(TOPIC, value);
    }

    private static SchemaBuilder.FieldAssembler<Schema> parcelWith() {
        return SchemaBuilder.record(Parcel.class.getName()).fields();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
