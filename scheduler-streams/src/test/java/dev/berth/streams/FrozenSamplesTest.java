package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.MoreCollectors;
import dev.berth.client.wire.DecisionWire;
import dev.berth.client.wire.EntityWire;
import dev.berth.client.wire.JournalWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Launch;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Role;
import dev.berth.core.report.NodeUse;
import dev.berth.devstack.LocalRegistry;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.registry.RegistryClient;
import dev.berth.schemas.serde.BerthSerdes;
import dev.berth.streams.records.Store;
import dev.berth.streams.records.StoreKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each release leaves the records of {@link SampleHistory}, with its registry's file. Never change them: fix the code.
 * {@code -Dberth.freeze=VERSION} writes this release's.
 */
class FrozenSamplesTest {
    private static final Path SAMPLES = Path.of("..", "schemas", "samples");
    private static final String SCHEMAS = "schemas.json";
    /** A line has a topic, a key in hexadecimal, and a value in Base64. */
    private static final String RECORDS = "records.tsv";

    @BeforeAll
    static void freezeIfAsked(@TempDir Path directory) throws IOException {
        String version = System.getProperty("berth.freeze");
        if (version == null) {
            return;
        }
        assertThat(SAMPLES.resolve(version).resolve(RECORDS))
                .withFailMessage("Release %s has its records, and they are never written again.", version)
                .doesNotExist();
        List<String> lines = new ArrayList<>();
        try (LocalRegistry registry = LocalRegistry.start(directory, 0);
                Driver driver = new Driver(Driver.codecs(registry), directory.resolve("state"))) {
            SampleHistory.play(driver);
            SampleHistory.openLongPass(driver);
            driver.runRounds(1);
            driver.send("behind", "start: [db]");
            for (var record : driver.read(driver.topics.journal())) {
                lines.add(line(
                        driver.topics.journal(),
                        HexFormat.of().formatHex(record.key().getBytes(UTF_8)),
                        record.value()));
            }
            for (Store store : Store.values()) {
                assertThat(driver.changelog(store)).as("%s", store).isNotEmpty();
                driver.changelog(store)
                        .forEach((key, value) -> lines.add(line(store.changelog(driver.topics), key, value)));
            }
        }
        Path release = Files.createDirectories(SAMPLES.resolve(version));
        Files.write(release.resolve(RECORDS), lines);
        Files.copy(directory.resolve(SCHEMAS), release.resolve(SCHEMAS));
    }

    static List<Path> releases() throws IOException {
        try (Stream<Path> folders = Files.list(SAMPLES)) {
            return folders.filter(Files::isDirectory).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void aReleasesRecordsLoseNothingAndItsPoolGoesOn(Path release, @TempDir Path directory) throws IOException {
        Files.copy(release.resolve(SCHEMAS), directory.resolve(SCHEMAS));
        try (LocalRegistry registry = LocalRegistry.start(directory, 0);
                Driver driver = new Driver(Driver.codecs(registry), directory.resolve("state"))) {
            RegistryClient schemas = new RegistryClient(Map.of(BerthSerdes.REGISTRY_URL, registry.url()));
            List<Entry> journal = new ArrayList<>();
            List<Entity> stored = new ArrayList<>();
            for (String line : Files.readAllLines(release.resolve(RECORDS))) {
                List<String> columns = Splitter.on('\t').splitToList(line);
                byte[] value = Base64.getDecoder().decode(columns.get(2));
                if (columns.get(0).equals(driver.topics.journal())) {
                    JournalEntry record = driver.codecs.journal.read(value);
                    Entry entry = JournalWire.entry(record);
                    assertKept(schemas, value, driver.codecs.journal.write(rewritten(entry, record, journal)));
                    journal.add(entry);
                    continue;
                }
                Store store = Stream.of(Store.values())
                        .filter(it -> it.changelog(driver.topics).equals(columns.get(0)))
                        .collect(MoreCollectors.onlyElement());
                byte[] key = HexFormat.of().parseHex(columns.get(1));
                driver.load(store, key, value);
                if (Store.OF_ENTITIES.contains(store)) {
                    Entity entity =
                            EntityWire.entity(driver.codecs.entities(store).read(value));
                    assertKept(schemas, value, driver.codecs.entities(store).write(EntityWire.toAvro(entity)));
                    assertThat(StoreKeys.storeOf(entity)).isEqualTo(store);
                    assertThat(StoreKeys.of(Driver.POOL, entity)).isEqualTo(new String(key, UTF_8));
                    stored.add(entity);
                }
            }
            Engine folded = Engine.empty();
            journal.forEach(folded::fold);
            assertThat(withoutHead(folded.entities())).containsExactlyInAnyOrderElementsOf(withoutHead(stored));

            assertGoesOn(driver, journal);
        }
    }

    /** A start of 0.1.0 had its run. That is not lost if the digest finds it among the definitions. */
    private static JournalEntry rewritten(Entry entry, JournalEntry frozen, List<Entry> before) {
        JournalEntry again = JournalWire.toAvro(Driver.POOL, entry, frozen.getSource());
        if (entry.event() instanceof Decision.Start start
                && ((dev.berth.schemas.avro.Decision) frozen.getEvent()).getRun() != null) {
            for (Entry earlier : before) {
                if (earlier.event() instanceof WorkloadFact.WorkloadSet set
                        && Allocation.of(set.spec()).revision() == start.revision()) {
                    again.setEvent(DecisionWire.forHost(
                            Driver.POOL,
                            new SequencedDecision(entry.seq(), entry.timeMs(), start),
                            new Launch(
                                    start,
                                    set.spec().run(),
                                    List.of(),
                                    null,
                                    new Launch.RoleOrder(Role.UNPROMOTED, 0, 0),
                                    null,
                                    null)));
                }
            }
        }
        return again;
    }

    private static void assertGoesOn(Driver driver, List<Entry> journal) {
        assertThat(storedUse(driver)).isNotEmpty();
        Collection<byte[]> frozenUse = driver.store(Store.NODE_UTILIZATION).values();
        driver.restart();
        driver.runRounds(10);
        if (journal.get(0).event() instanceof Event.Opened first && first.rulesRevision() < Engine.RULES_REVISION) {
            assertThat(driver.store(Store.NODE_UTILIZATION).values()).doesNotContainAnyElementsOf(frozenUse);
        }
        driver.sendFrom(0, Driver.TOPIC_ID, Histories.request("read-again", "note: skipped"));
        driver.sendFrom(1_000, Driver.TOPIC_ID, Histories.request(SampleHistory.FIRST_ID, SampleHistory.FIRST));
        driver.advance(Duration.ofHours(25));

        assertThat(driver.outcomes())
                .allMatch(outcome -> outcome.refusal() == null)
                .extracting(outcome -> outcome.id() + (outcome.repeat() ? " again" : ""))
                .containsExactly("long", "behind", SampleHistory.FIRST_ID + " again");
        assertThat(driver.published()).contains("p/e/z/0 start", "p/a/job/0 tombstone");
        journal.addAll(driver.journal(Driver.POOL));
        Histories.assertGapless(journal);
        Engine folded = Engine.empty();
        journal.forEach(folded::fold);
        assertThat(storedUse(driver))
                .containsExactlyInAnyOrderElementsOf(folded.status().nodes());
    }

    private static List<NodeUse> storedUse(Driver driver) {
        return driver.store(Store.NODE_UTILIZATION).values().stream()
                .map(value -> NodeWire.use(driver.codecs.utilization.read(value)))
                .toList();
    }

    /** Taken into the engine's types and written again, a value still says all that it said to its own release. */
    private static void assertKept(RegistryClient schemas, byte[] frozen, byte[] rewritten) throws IOException {
        Schema then = schemas.schema(ByteBuffer.wrap(frozen).getInt(1));
        assertThat(read(schemas, rewritten, then)).isEqualTo(read(schemas, frozen, then));
    }

    private static Object read(RegistryClient schemas, byte[] value, Schema as) throws IOException {
        return new GenericDatumReader<>(schemas.schema(ByteBuffer.wrap(value).getInt(1)), as)
                .read(null, DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null));
    }

    /** A fold does not know how far an open pass has come. */
    private static List<Entity> withoutHead(List<Entity> entities) {
        return entities.stream().filter(entity -> !(entity instanceof Head)).toList();
    }

    private static String line(String topic, String key, byte[] value) {
        return topic + '\t' + key + '\t' + Base64.getEncoder().encodeToString(value);
    }
}
