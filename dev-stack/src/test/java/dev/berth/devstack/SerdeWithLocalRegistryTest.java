package dev.berth.devstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.schemas.avro.sample.Ticket;
import dev.berth.schemas.registry.RegistryClient;
import dev.berth.schemas.serde.BerthSerdes;
import dev.berth.schemas.serde.UndecodableRecordException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(KafkaExtension.class)
class SerdeWithLocalRegistryTest {
    private static final Ticket TICKET = new Ticket("a", 3L);

    @Test
    void anOutageIsRetriableAndTheSameSerdeRecovers(@TempDir Path directory) {
        byte[] value;
        int port;
        Serde<Ticket> reader;
        try (LocalRegistry registry = LocalRegistry.start(directory, 0)) {
            Map<String, String> settings = Map.of(BerthSerdes.REGISTRY_URL, registry.url());
            value = BerthSerdes.forValue(Ticket.class, settings).serializer().serialize("t", TICKET);
            reader = BerthSerdes.forValue(Ticket.class, settings);
            port = registry.port();
        }

        assertThatThrownBy(() -> reader.deserializer().deserialize("t", value))
                .matches(BerthSerdes::isRetriable)
                .hasMessageContaining(port + " cannot be reached");
        assertThatThrownBy(() -> reader.serializer().serialize("t", TICKET)).matches(BerthSerdes::isRetriable);

        LocalRegistry restarted = LocalRegistry.start(directory, port);
        try (restarted) {
            assertThat(reader.deserializer().deserialize("t", value)).isEqualTo(TICKET);
        }
        assertThat(reader.deserializer().deserialize("t", value))
                .as("from the cache")
                .isEqualTo(TICKET);
    }

    @Test
    void olderAndNewerWritersAreResolved(TestKafka kafka) {
        String topic = kafka.topic("tickets");
        RegistryClient registry = new RegistryClient(kafka.clientSettings());
        Serde<Ticket> serde = BerthSerdes.forValue(Ticket.class, kafka.clientSettings());
        int older = registry.register(topic + "-value", named().endRecord());
        byte[] current = serde.serializer().serialize(topic, TICKET);
        int newer = registry.register(
                topic + "-value",
                named().name("row")
                        .type()
                        .stringType()
                        .stringDefault("")
                        .name("seats")
                        .type()
                        .longType()
                        .longDefault(1)
                        .endRecord());

        assertThat(serde.deserializer().deserialize(topic, framed(older, new byte[] {2, 'a'})))
                .isEqualTo(new Ticket("a", 1L));
        assertThat(serde.deserializer().deserialize(topic, current)).isEqualTo(TICKET);
        assertThat(serde.deserializer().deserialize(topic, framed(newer, new byte[] {2, 'a', 2, 'F', 6})))
                .isEqualTo(TICKET);
        assertThatThrownBy(() -> serde.deserializer().deserialize(topic, framed(-1, new byte[] {2, 'a'})))
                .isInstanceOf(UndecodableRecordException.class);
    }

    @Test
    void anIncompatibleSchemaIsRefusedForGood(TestKafka kafka) {
        String topic = kafka.topic("tickets");
        new RegistryClient(kafka.clientSettings())
                .register(topic + "-value", named().requiredString("seats").endRecord());
        Serde<Ticket> serde = BerthSerdes.forValue(Ticket.class, kafka.clientSettings());

        assertThatThrownBy(() -> serde.serializer().serialize(topic, TICKET))
                .hasMessageContaining("409")
                .matches(failure -> !BerthSerdes.isRetriable(failure));
    }

    @Test
    void withoutAutoRegistrationAWriterFindsWhatAnotherLanguageRegistered(TestKafka kafka) {
        String topic = kafka.topic("tickets");
        Map<String, Object> settings = kafka.clientSettings();
        settings.put("auto.register.schemas", "false");
        Serde<Ticket> serde = BerthSerdes.forValue(Ticket.class, settings);
        assertThatThrownBy(() -> serde.serializer().serialize(topic, TICKET)).hasMessageContaining("40401");

        Schema plain = named().name("seats").type().longType().longDefault(1).endRecord();
        int id = new RegistryClient(settings).register(topic + "-value", plain);

        assertThat(serde.serializer().serialize(topic, TICKET)).isEqualTo(framed(id, new byte[] {2, 'a', 6}));
    }

    private static SchemaBuilder.FieldAssembler<Schema> named() {
        return SchemaBuilder.record(Ticket.class.getName()).fields().requiredString("name");
    }

    private static byte[] framed(int id, byte[] avro) {
        return ByteBuffer.allocate(5 + avro.length)
                .put((byte) 0)
                .putInt(id)
                .put(avro)
                .array();
    }
}
