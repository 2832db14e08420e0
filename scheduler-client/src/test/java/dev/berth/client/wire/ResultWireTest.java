package dev.berth.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResultWireTest {
    private static final Source SOURCE = new Source("requests", 0, 5L, "id");

    @Test
    void aLargeOutcomeComesInSmallPartsThatCoverEverySlice() {
        Amounts wide = new Amounts(IntStream.range(0, Limits.DIMENSIONS)
                .boxed()
                .collect(Collectors.toMap(number -> "x".repeat(250) + number, number -> 1L)));
        List<Entry> pass = new ArrayList<>();
        pass.add(new Entry(1, 0, new Event.Opened(Request.withId("r").build(), 1)));
        pass.add(new Entry(2, 0, new PoolFact.Warned("mind")));
        for (int i = 0; i < 40; i++) {
            pass.add(new Entry(
                    i + 3L,
                    0,
                    new Decision.Start(
                            new InstanceId("w", i),
                            "a",
                            Reason.REQUESTED,
                            null,
                            false,
                            wide,
                            7,
                            0,
                            false,
                            null,
                            List.of())));
        }
        pass.add(new Entry(43, 0, new Event.Closed(Event.Verdict.ACCEPTED, null)));

        List<Result> parts = new ArrayList<>(ResultWire.earlyParts("p", "r", pass.subList(0, 20), SOURCE, 0, false));
        parts.addAll(ResultWire.parts(
                RequestOutcome.of("p", "r", 1, pass.subList(20, 43), List.of()), SOURCE, parts.size()));

        assertThat(parts).allSatisfy(part -> assertThat(Binary.write(part)).hasSizeLessThan(300_000));
        assertThat(parts).filteredOn(ResultWire::isLast).containsExactly(parts.get(parts.size() - 1));
        assertThat(ResultWire.outcome(parts)).isEqualTo(RequestOutcome.of("p", "r", pass, List.of()));
        assertThatThrownBy(() -> ResultWire.outcome(parts.subList(1, parts.size())))
                .hasMessageContaining("part 0 is missing");

        ResultJoiner few = new ResultJoiner(25);
        parts.forEach(few::add);
        assertThat(few.outcome().decisions())
                .isEqualTo(SequencedDecision.among(pass).subList(0, 25));
        assertThat(few.outcome().moreDecisions()).isEqualTo(15);
        assertThat(few.outcome().warnings())
                .containsExactly(
                        "mind",
                        "this answer leaves out 15 decisions and 0 warnings; the journal and the results topic have them all");
    }
}
