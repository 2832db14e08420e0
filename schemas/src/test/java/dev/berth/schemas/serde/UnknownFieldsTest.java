package dev.berth.schemas.serde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.avro.Request;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.sample.Parcel;
import dev.berth.schemas.registry.CannedRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownFieldsTest {
    private static final String PARCEL = """
            {'type':'record','name':'dev.berth.schemas.avro.sample.Parcel','fields':[
              %s, {'name':'name','type':'string'}, {'name':'inner','type':['null','Parcel']}]}""";
    private static final String ROUTED = """
            {'type':'record','name':'dev.berth.schemas.avro.RoutedInput','fields':[
              {'name':'hops','type':'int','default':0}, {'name':'pool','type':'string'},
              {'name':'input','type':{'type':'record','name':'Input','fields':[
                {'name':'kind','type':{'type':'enum','name':'InputKind','symbols':['REQUEST']}},
                {'name':'request','type':{'type':'record','name':'Request','fields':[
                  {'name':'workloads','type':{'type':'array','items':{'type':'record','name':'Workload','fields':[
                    {'name':'name','type':'string'}, {'name':'later','type':'int','default':0}]}}}]}}]}}]}""";

    @AutoClose
    private final CannedRegistry registry = CannedRegistry.start();

    UnknownFieldsTest() throws IOException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int','default':3                                    | 3              | 0
            'long','default':0                                   | 0              | 1
            'float','default':0.5                                | 0.5            | 1.5
            'double','default':1                                 | 1.0            | 0.0
            'boolean','default':true                             | true           | false
            'string','default':'x'                               | 'x'            | ''
            'bytes','default':'x'                                | 'x'            | 'y'
            {'type':'fixed','name':'F','size':1},'default':'x'   | 'x'            | 'y'
            ['null','int'],'default':null                        | null           | {'int':0}
            ['int','null'],'default':null                        | null           | {'int':0}
            ['int','null'],'default':2                           | {'int':2}      | null
            ['null','int'],'default':2                           | {'int':2}      | null
            ['null','int']                                       | null           | {'int':0}
            {'type':'array','items':'int'},'default':[]          | []             | [0]
            {'type':'array','items':'int'},'default':[1,2]       | [1,2]          | [1]
            {'type':'map','values':'int'},'default':{}           | {}             | {'a':0}
            {'type':'map','values':'int'},'default':{'a':1,'b':2} | {'b':2,'a':1} | {'a':1}
            {'type':'enum','name':'E','symbols':['A','B']},'default':'B' | 'B'    | 'A'
            {'type':'record','name':'R','fields':[{'name':'n','type':'int'}]},'default':{'n':1} | {'n':1} | {'n':2}
            """)
    void aNewFieldIsReadOnlyAtItsDefault(String type, String atDefault, String set) throws IOException {
        String schema = PARCEL.formatted("{'name':'later','type':" + type + "}");
        String value = "{'later':" + atDefault
                + ",'name':'a','inner':{'dev.berth.schemas.avro.sample.Parcel':{'later':%s,'name':'b','inner':null}}}";

        assertThat(parcel(schema, value.formatted(atDefault)).getInner().getName())
                .isEqualTo("b");
        assertThatExceptionOfType(UnknownFieldException.class)
                .isThrownBy(() -> parcel(schema, value.formatted(set)))
                .withMessage("inner.later is a field that this release of Berth does not know")
                .satisfies(e -> assertThat(e.known(Parcel.class).getName()).isEqualTo("a"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int'
            'int','default':null
            """)
    void aNewFieldWithoutAUsableDefaultAlwaysCounts(String type) {
        assertThatThrownBy(() -> parcel(
                        PARCEL.formatted("{'name':'later','type':" + type + "}"),
                        "{'later':0,'name':'a','inner':null}"))
                .isInstanceOf(UnknownFieldException.class);
    }

    @Test
    void aNewSymbolCountsOnlyWhereItIsUsed() throws IOException {
        String schema =
                PARCEL.formatted("{'name':'size','type':{'type':'enum','name':'Size','symbols':['HUGE','SMALL']}}");

        assertThat(parcel(schema, "{'size':'SMALL','name':'a','inner':null}").getSize())
                .hasToString("SMALL");
        assertThatThrownBy(() -> parcel(schema, "{'size':'HUGE','name':'a','inner':null}"))
                .hasMessage("size is HUGE, a symbol that this release of Berth does not know");
    }

    @Test
    void onlyTheStrictRecordIsCheckedAndNamed() throws IOException {
        String value = "{'hops':2,'pool':'p','input':{'kind':'REQUEST','request':{'workloads':"
                + "[{'name':'a','later':0},{'name':'b','later':%d}]}}}";

        assertThat(read(RoutedInput.class, Request.class, ROUTED, value.formatted(0))
                        .getPool())
                .isEqualTo("p");
        assertThatThrownBy(() -> read(RoutedInput.class, Request.class, ROUTED, value.formatted(1)))
                .hasMessageStartingWith("workloads[1].later is a field");
    }

    @Test
    void theValuesOfAWriterWithNothingNewAreNotSearched() throws IOException {
        Schema request = Request.getClassSchema();
        Schema routed = RoutedInput.getClassSchema();
        Schema older = parse(PARCEL.formatted("{'name':'weight','type':'int'}").replace('\'', '"'));

        assertThat(UnknownFields.between(
                        parse(Files.readString(Path.of("avsc", "next", "Request.avsc"))), request, request))
                .isEmpty();
        assertThat(UnknownFields.between(routed, routed, request)).isEmpty();
        assertThat(UnknownFields.between(older, Parcel.getClassSchema(), Parcel.getClassSchema()))
                .isEmpty();
    }

    private Parcel parcel(String schema, String json) throws IOException {
        return read(Parcel.class, Parcel.class, schema, json);
    }

    private <T extends SpecificRecord> T read(
            Class<T> type, Class<? extends SpecificRecord> strict, String schema, String json) throws IOException {
        Schema writer = parse(schema.replace('\'', '"'));
        registry.serve("/schemas/ids/1", writer);
        Object value = new GenericDatumReader<>(writer)
                .read(null, DecoderFactory.get().jsonDecoder(writer, json.replace('\'', '"')));
        ByteArrayOutputStream framed = new ByteArrayOutputStream();
        framed.write(new byte[] {0, 0, 0, 0, 1});
        new GenericDatumWriter<>(writer).write(value, EncoderFactory.get().directBinaryEncoder(framed, null));
        return BerthSerdes.forValue(type, Map.of(BerthSerdes.REGISTRY_URL, registry.url()), strict)
                .deserializer()
                .deserialize("topic", framed.toByteArray());
    }

    private static Schema parse(String schema) {
        return new Schema.Parser().setValidateDefaults(false).parse(schema);
    }
}
