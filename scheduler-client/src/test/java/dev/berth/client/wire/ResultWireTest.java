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
import dev.berth.core.model.Run;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Source;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultWireTest {
    private static final Source SOURCE = new Source("requests", 0, 5L, "id");

    @Test
    void aLargeOutcomeComesInSmallPartsThatCoverEverySlice() {
        Run run = new Run.Command(List.of("x".repeat(Limits.RUN_LENGTH)));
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
                            Amounts.NONE,
                            run,
                            0,
                            List.of(),
                            false)));
        }
        pass.add(new Entry(43, 0, new Event.Closed(Event.Verdict.ACCEPTED, null)));

        List<Result> parts = new ArrayList<>(ResultWire.earlyParts("p", "r", pass.subList(0, 20), SOURCE, 0));
        parts.addAll(ResultWire.parts(
                RequestOutcome.of("p", "r", 1, pass.subList(20, 43), List.of()), SOURCE, parts.size()));

        assertThat(parts).allSatisfy(part -> assertThat(Binary.write(part)).hasSizeLessThan(300_000));
        assertThat(parts).filteredOn(ResultWire::isLast).containsExactly(parts.get(parts.size() - 1));
        assertThat(ResultWire.outcome(parts)).isEqualTo(RequestOutcome.of("p", "r", pass, List.of()));
        assertThatThrownBy(() -> ResultWire.outcome(parts.subList(1, parts.size())))
                .hasMessageContaining("part 0 is missing");
    }
}
