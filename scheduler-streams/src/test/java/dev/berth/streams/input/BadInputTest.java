package dev.berth.streams.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.topics.DeadLetterHeaders;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.AckOutcome;
import dev.berth.streams.Driver;
import dev.berth.streams.DriverTest;
import dev.berth.streams.Histories;
import dev.berth.streams.pool.Slicer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BadInputTest extends DriverTest {
    @Test
    void anInvalidPoolOrIdIsRefusedAndNotJournaled() {
        driver.send("", Request.withId("r").build());
        driver.send("x".repeat(100_000), Request.withId("r").build());
        driver.send(Driver.POOL, Request.withId("a\u001b[2J").build());

        assertThat(driver.outcomes())
                .extracting(RequestOutcome::refusal)
                .containsExactly(
                        "the pool's name is empty",
                        "the pool's name has 100000 characters, and the limit for a name is 253",
                        "the request's id has a control character");
        assertThat(driver.lastOutcome().id()).isEqualTo("a?[2J");
        assertThat(driver.read(driver.topics.journal())).isEmpty();
    }

    @Test
    void anUnknownSymbolIsRefused() {
        var request = InputWire.toAvro(Driver.POOL, Histories.request("r", "nodes: [{name: a}]"));
        request.getNodes().get(0).setMode(dev.berth.schemas.avro.NodeMode.UNKNOWN);
        driver.sendRaw(driver.topics.requests(), driver.codecs.requests.write(request));

        assertThat(driver.lastOutcome().refusal()).contains("node a: a NodeMode has a symbol");
    }

    @Test
    void whatHasNoSenderToAnswerIsADeadLetter() {
        driver.sendRaw(driver.topics.requests(), null);
        driver.sendRaw(
                driver.topics.acks(),
                driver.codecs.acks.write(new dev.berth.schemas.avro.Ack(
                        "p", "web", 0, AckOutcome.UNKNOWN, null, null, null, null, false, List.of())));
        driver.sendRaw(
                driver.topics.capacity(),
                driver.codecs.reports.write(new dev.berth.schemas.avro.CapacityReport(
                        " ", "a", Map.of(), Map.of(), Map.of(), false, null, 0L, null, null, List.of())));
        driver.sendRaw(
                driver.topics.capacity(),
                driver.codecs.reports.write(new dev.berth.schemas.avro.CapacityReport(
                        "p",
                        "a".repeat(5 << 20),
                        Map.of(),
                        Map.of(),
                        Map.of(),
                        false,
                        null,
                        0L,
                        null,
                        null,
                        List.of())));
        driver.sendRaw(driver.topics.requests(), new byte[Topics.MAX_RECORD_BYTES + 1]);

        assertThat(driver.read(driver.topics.deadLetters()).stream()
                        .map(letter -> Histories.header(letter.headers(), DeadLetterHeaders.CAUSE)))
                .satisfiesExactly(
                        cause -> assertThat(cause).contains("no value"),
                        cause -> assertThat(cause).contains("AckOutcome"),
                        cause -> assertThat(cause).contains("pool's name is empty"),
                        cause -> assertThat(cause).contains("the limit is 4194304"),
                        cause -> assertThat(cause).contains("4 MiB", "too large to copy"));
        assertThat(driver.read(driver.topics.journal())).isEmpty();
    }

    @Test
    void recordsWithAnUnknownSchemaAreDeadLettersAndThePoolGoesOn() {
        for (int i = 0; i < 50; i++) {
            driver.sendRaw(driver.topics.requests(), new byte[] {0, 0, 0, 1, 0, (byte) i});
        }
        driver.send("r", "{nodes: [{name: a}], workloads: [{name: web}]}");

        assertThat(driver.read(driver.topics.deadLetters()))
                .hasSize(50)
                .allSatisfy(letter -> assertThat(Histories.header(letter.headers(), DeadLetterHeaders.CAUSE))
                        .contains("schema id 256"));
        assertThat(driver.published()).containsExactly("p/a/web/0 start");
    }

    @Test
    void anEngineExceptionUndoesTheSliceAndThePoolGoesOn() {
        driver.send("nodes", "nodes: [{name: a, capacity: {cpu: 1}}]");
        Slicer sound = driver.slicer;
        driver.slicer = (engine, input, nowMs) -> {
            sound.next(engine, input, nowMs);
            throw new IllegalStateException("broken invariant");
        };
        driver.send("r", "workloads: [{name: lost, demand: {cpu: 1}}]");
        RequestOutcome failed = driver.lastOutcome();
        driver.slicer = sound;
        driver.send("r", "workloads: [{name: web, demand: {cpu: 1}}]");

        assertThat(failed.verdict()).isEqualTo(Event.Verdict.FAILED);
        assertThat(failed.refusal()).contains("nothing was changed", "broken invariant");
        assertThat(driver.published()).containsExactly("p/a/web/0 start");
        List<Entry> journal = driver.journal(Driver.POOL);
        Histories.assertGapless(journal);
        assertThat(journal).extracting(Entry::event).contains(new Event.Closed(Event.Verdict.FAILED, failed.refusal()));
    }

    @Test
    void aRecordThatKafkaWouldRefuseFailsItsPassAlone() {
        Slicer sound = driver.slicer;
        driver.slicer = (engine, input, nowMs) -> {
            Slice slice = sound.next(engine, input, nowMs);
            Policy huge = Policy.builder()
                    .quotaDimension("x".repeat(Topics.MAX_RECORD_BYTES))
                    .build();
            return new Slice(
                    slice.entries(),
                    slice.launches(),
                    slice.resources(),
                    slice.formerResources(),
                    List.of(new PolicyState(huge)),
                    List.of(),
                    List.of(),
                    true);
        };
        driver.send("r", "{nodes: [{name: a}], workloads: [{name: web}]}");

        assertThat(driver.lastOutcome().refusal()).contains("bytes in the pools store, and the limit is");
        assertThat(driver.journal(Driver.POOL)).hasSize(2);
        assertThat(driver.published()).isEmpty();
    }
}
