package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.client.wire.InputWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Head;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.PoolProgress;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.SentRequest;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.avro.StoredEntity;
import dev.berth.streams.records.Store;
import dev.berth.streams.records.StoreKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What one scheduler does with what a scheduler of another release has written. */
class LaterReleasesTest extends DriverTest {
    private static final String WEB = "{nodes: [{name: a}], workloads: [{name: web}]}";
    private static final String HEAD = StoreKeys.of(Driver.POOL, Head.START);

    @Test
    void aPoolHasTheVersionOfItsLatestPass() {
        driver.send("web", WEB);
        storeVersion(Engine.RULES_REVISION - 1);
        driver.restart();
        driver.send("halt", "stop: [web]");

        Engine folded = Engine.empty();
        driver.journal(Driver.POOL).forEach(folded::fold);
        assertThat(List.of(
                        storedHead().getHead().getRulesRevision(), folded.head().rulesRevision()))
                .containsOnly(Engine.RULES_REVISION);
    }

    @Test
    void nothingIsWrittenForANewerPoolThoughItHasWorkAndTimers() {
        SampleHistory.play(driver);
        SampleHistory.openLongPass(driver);
        driver.runRounds(1);
        storeVersion(Engine.RULES_REVISION + 1);
        driver.load(
                Store.POOLS,
                StoreKeys.of(Driver.POOL, "later").getBytes(UTF_8),
                driver.codecs.entities(Store.POOLS).write(new StoredEntity()));
        driver.restart();
        List<Object> before = written();

        driver.runRounds(10);
        driver.advance(Duration.ofDays(2));

        assertThat(written()).usingRecursiveComparison().isEqualTo(before);
        assertThatThrownBy(() -> driver.send("late", "note: not to be skipped"))
                .hasStackTraceContaining("a pool of a later release");
    }

    @Test
    void aFieldThatOnlyTheDecodingSchedulerKnewIsRefused() throws IOException {
        driver.route(laterWorkloads().write(routed(Histories.request("r", WEB)), 1));

        assertThat(driver.lastOutcome().refusal()).startsWith("workloads[0].later is a field");
        assertThat(driver.journalRecords()).isEmpty();
    }

    @Test
    void aFieldThatOnlyThePoolsLastSchedulerKnewIsRefusedFromTheBacklog() throws IOException {
        driver.load(
                Store.BACKLOG,
                StoreKeys.ofBacklog(Driver.POOL, 0).getBytes(UTF_8),
                laterWorkloads().write(routed(Histories.request("r", WEB)), 1));
        driver.load(
                Store.PROGRESS,
                Driver.POOL.getBytes(UTF_8),
                driver.codecs.progress.write(new PoolProgress(List.of(), 0L, 1L, 0)));
        driver.restart();
        driver.runRounds(2);

        assertThat(driver.lastOutcome().refusal()).startsWith("workloads[0].later is a field");
    }

    @Test
    void aFieldThatOnlyTheDecodingSchedulerLackedIsServed() {
        RoutedInput input = routed(Request.withId("r").build());
        input.setRefusal("workloads is a field that this release of Berth does not know");
        input.setSent(new SentRequest(
                ByteBuffer.wrap(
                        driver.codecs.requests.write(InputWire.toAvro(Driver.POOL, Histories.request("r", WEB)))),
                null));
        driver.route(driver.codecs.routed.write(input));

        assertThat(Histories.described(driver.lastOutcome().decisions()))
                .containsExactly("start web/0 on a (requested)");
    }

    private RoutedInput routed(Request request) {
        return RoutedInput.newBuilder()
                .setPool(Driver.POOL)
                .setSource(new Source(driver.topics.requests(), 0, 0L, Driver.TOPIC_ID))
                .setInput(InputWire.inputToAvro(Driver.POOL, request))
                .build();
    }

    private static LaterWriter laterWorkloads() {
        return new LaterWriter(registry.url(), "Workload");
    }

    private StoredEntity storedHead() {
        return driver.codecs
                .entities(Store.POOLS)
                .read(requireNonNull(driver.store(Store.POOLS).get(HEAD)));
    }

    private void storeVersion(int version) {
        StoredEntity stored = storedHead();
        stored.getHead().setRulesRevision(version);
        driver.load(
                Store.POOLS,
                HEAD.getBytes(UTF_8),
                driver.codecs.entities(Store.POOLS).write(stored));
    }

    private List<Object> written() {
        return List.of(
                driver.journalRecords().size(),
                driver.resultParts().size(),
                driver.published(),
                Stream.of(Store.values())
                        .filter(store -> store != Store.REQUEST_IDS)
                        .map(driver::store)
                        .toList());
    }
}
