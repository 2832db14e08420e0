package dev.berth.client.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestHashTest {
    /** What the build of 0.1.0 gave for each step of the file. Pools have stored such hashes. */
    private static final List<String> RELEASED = List.of(
            "642760ed78357eeeff4eb06e759924bd2bcd15efe19deb53b6a2b7c56b4a8c49",
            "65076360730fc9650a05acdd8b125d860d407d3cc36f08faa19d9a5106ae0bd7",
            "4dadbade63515c62be0db28cfc1685ac85e30eb8dbf1917bf68c7f26f6f3cf5b");

    /** Each is a new field's type, its default, and another value. */
    private static final String NEW_FIELDS = """
            "int"                                                  | 0         | 1
            "long"                                                 | 600       | 0
            "float"                                                | 0.5       | 0.25
            "boolean"                                              | false     | true
            "boolean"                                              | true      | false
            "string"                                               | "usual"   | ""
            "bytes"                                                | "a"       | "b"
            ["int", "null"]                                        | 3         | 4
            {"type": "enum", "name": "E", "symbols": ["A", "B"]}   | "A"       | "B"
            {"type": "array", "items": "string"}                   | ["a"]     | []
            {"type": "map", "values": "long"}                      | {"a": 1}  | {}
            {"type": "record", "name": "R", "fields": [{"name": "n", "type": "int", "default": 1}]} | {"n": 2} | {"n": 1}
            """;

    @Test
    void theHashesThatTheFirstReleaseStoredStillMatch() throws IOException {
        assertThat(releasedRequests()).map(RequestHash::of).isEqualTo(RELEASED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = NEW_FIELDS)
    void aNewFieldCountsOnlyWhenItIsNotAtItsDefault(String type, String usual, String other) throws IOException {
        dev.berth.schemas.avro.Request sent =
                InputWire.toAvro(Names.DEFAULT_POOL, releasedRequests().get(2));
        sent.setId(null);
        Schema later = withWorkloadField(type, usual);
        GenericRecord read = new GenericDatumReader<GenericRecord>(sent.getSchema(), later)
                .read(null, DecoderFactory.get().binaryDecoder(Binary.write(sent), null));

        assertThat(RequestHash.ofBody(read)).isEqualTo(RELEASED.get(2));

        Schema.Field set = withWorkloadField(type, other)
                .getField("workloads")
                .schema()
                .getElementType()
                .getField("added");
        ((GenericRecord) ((List<?>) read.get("workloads")).get(0))
                .put("added", GenericData.get().getDefaultValue(set));
        assertThat(RequestHash.ofBody(read)).isNotEqualTo(RELEASED.get(2));
    }

    @Test
    void theIdIsLeftOut() {
        assertThat(RequestHash.of(Request.withId("a").stop(List.of("web")).build()))
                .isEqualTo(
                        RequestHash.of(Request.withId("b").stop(List.of("web")).build()));
    }

    @Test
    void aRequestKeepsItsHashOverTheWire() {
        for (int seed = 0; seed < 100; seed++) {
            Request request = new Samples(seed).of(Request.class);
            Request back = InputWire.request(
                    Binary.copy(InputWire.toAvro("p", request), dev.berth.schemas.avro.Request.class));
            assertThat(RequestHash.of(back)).as("seed %d", seed).isEqualTo(RequestHash.of(request));
        }
    }

    @Test
    void bodiesThatDifferOnlySlightlyHaveDifferentHashes() {
        Stream<Request.Builder> bodies = Stream.of(
                Request.withId("r"),
                Request.withId("r").note(""),
                Request.withId("r").stop(List.of("ab")),
                Request.withId("r").stop(List.of("a", "b")),
                Request.withId("r").stop(List.of("b", "a")),
                Request.withId("r").start(List.of("ab")),
                withWorkload(WorkloadSpec.named("w")),
                withWorkload(WorkloadSpec.named("w").only(List.of())),
                withWorkload(WorkloadSpec.named("w").preemptible(false)),
                Request.withId("r")
                        .workloads(List.of(
                                new WorkloadChange(WorkloadSpec.named("w").build(), false, List.of()))));

        assertThat(bodies.map(body -> RequestHash.of(body.build()))).doesNotHaveDuplicates();
    }

    private static List<Request> releasedRequests() throws IOException {
        try (InputStream in = Files.newInputStream(Path.of("src/test/resources/every-key-of-0.1.0.yaml"))) {
            return StepFiles.read("steps", in, number -> "r").stream()
                    .map(step -> ((Step.Valid) step.body()).request())
                    .toList();
        }
    }

    /** The request's schema, with a field called {@code added} among a workload's. */
    private static Schema withWorkloadField(String type, String usual) {
        String next = "{\"name\":\"maxPerNode\"";
        String added = "{\"name\":\"added\",\"type\":" + type + ",\"default\":" + usual + "},";
        return new Schema.Parser()
                .parse(dev.berth.schemas.avro.Request.getClassSchema()
                        .toString()
                        .replace(next, added + next));
    }

    private static Request.Builder withWorkload(WorkloadSpec.Builder workload) {
        return Request.withId("r").workloads(List.of(WorkloadChange.of(workload.build())));
    }
}
