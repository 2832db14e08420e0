package dev.berth.replay.follow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.berth.core.engine.Engine;
import dev.berth.replay.SimulatedJournal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitingForTimeTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "workloads: [{name: web, notBefore: 2000-01-01T01:00:00Z}]",
                "workloads: [{name: db, notBefore: 2000-01-01T01:00:00Z}, {name: web, after: [db]}]",
                "workloads: [{name: web}], reservations: [{name: r, nodes: [a], from: 2000-01-01T00:00:00Z, until: 2000-01-01T01:00:00Z}]"
            })
    void aServiceIsWaitedForUntilItsTimeHasCome(String step) {
        Engine engine = Engine.empty();
        Consequences consequences = new Consequences();
        consequences.expectWorkload("web");
        List<Consequences.Standing> standings = new ArrayList<>();

        SimulatedJournal.simulate("{nodes: [{name: a}], " + step + "}\n---\nadvance: 2h", (pool, pass) -> {
            pass.forEach(engine::fold);
            standings.add(consequences.judge(engine, engine.head().timeMs()));
        });

        assertThat(standings).allMatch(it -> it.cause() == null);
        assertThat(standings.get(0).done()).isFalse();
        assertThat(Iterables.getLast(standings).done()).isTrue();
    }
}
