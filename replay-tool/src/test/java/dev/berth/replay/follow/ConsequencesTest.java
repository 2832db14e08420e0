package dev.berth.replay.follow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.berth.client.steps.Step;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Ack;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.core.report.Unsettled;
import dev.berth.replay.SimulatedJournal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a request that bears on roles counts as carried out. */
class ConsequencesTest {
    private static final String SCORES =
            "attributes: [{node: a, name: master-pg, value: \"9\"}, {node: b, name: master-pg, value: \"%d\"}]\n";
    private static final String NODES = "nodes: [{name: a, confirms: true}, {name: b, confirms: true}]\n";
    private static final String PG = "workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {}%s}]\n";
    private static final String ADOPTED = ", runningOn: [a, b], promotedOn: [a]";

    private final Engine engine = Engine.empty();
    private Consequences awaited = new Consequences();
    private int requests;

    private Request request(String step) {
        return ((Step.Valid) SimulatedJournal.steps("id: r" + requests++ + "\n" + step)
                        .get(0)
                        .body())
                .request();
    }

    private void send(String step) {
        Request request = request(step);
        awaited = new Consequences();
        awaited.expect(request);
        engine.decide(request, 0).forEach(awaited::see);
    }

    private void ack(int instance, Ack.Outcome outcome) {
        engine.decide(new Ack(new InstanceId("pg", instance), outcome, null, null), 0)
                .forEach(awaited::see);
    }

    private List<String> left() {
        Consequences.Standing standing = awaited.judge(engine, 0);
        assertThat(standing.cause()).isNull();
        assertThat(standing.done()).isEqualTo(standing.unsettled().isEmpty());
        return Lists.transform(standing.unsettled(), Unsettled::toString);
    }

    @Test
    void aSwitchoverIsDoneOnceThePromotionIsConfirmed() {
        send(NODES + SCORES.formatted(5) + PG.formatted(ADOPTED));
        ack(0, Ack.Outcome.STARTED);
        ack(1, Ack.Outcome.STARTED);
        send("move: [{workload: pg, to: b}]");
        assertThat(left()).containsExactly("pg/0 is being demoted on a", "pg/1 waits to be promoted on b");
        ack(0, Ack.Outcome.DEMOTED);
        assertThat(left()).containsExactly("pg/1 is being promoted on b");
        ack(1, Ack.Outcome.PROMOTED);
        assertThat(left()).isEmpty();
    }

    @Test
    void hostsHaveUntilAckTimeoutToReportAScore() {
        send(NODES + PG.formatted(""));
        ack(0, Ack.Outcome.STARTED);
        ack(1, Ack.Outcome.STARTED);
        assertThat(left()).containsExactly("pg/0 waits for a to report a score that allows a promotion");
        assertThat(awaited.dependsOnTime()).isTrue();
        assertThat(awaited.judge(engine, engine.policy().ackTimeout().toMillis())
                        .cause())
                .isEqualTo("pg/0 has no score, and no primary of pg can be chosen");
    }

    @Test
    void aDrainThatLeavesNoPrimarySaysSo() {
        send(NODES + SCORES.formatted(-1) + PG.formatted(ADOPTED));
        send("nodes: [{name: a, mode: drain}]");
        ack(0, Ack.Outcome.DEMOTED);
        ack(0, Ack.Outcome.STOPPED);
        assertThat(awaited.judge(engine, engine.policy().ackTimeout().toMillis())
                        .cause())
                .isEqualTo("pg/1 has a negative score, and no primary of pg can be chosen");
    }
}
