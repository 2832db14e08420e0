package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.changes;
import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static dev.berth.core.example.Specs.times;
import static dev.berth.core.model.Ack.Outcome.STARTED;
import static dev.berth.core.model.Ack.Outcome.STOPPED;
import static dev.berth.core.model.Ack.Outcome.STUCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an old copy holds once its workload has changed. */
class AllocationsTest {
    private final Scenario pool = new Scenario();

    private void startWeb() {
        pool.nodes(node("a", 8).confirms(true));
        pool.submit(web(4, "v1"));
        pool.ack("web", 0, STARTED);
        pool.ack("web", 1, STARTED);
    }

    private static WorkloadSpec.Builder web(double cpu, String version) {
        return service("web", cpu).instances(times(2)).run(command(version));
    }

    @Test
    void anOldCopyIsInUseUntilItsTurnAndKeepsOthersWaitingUntilItHasStopped() {
        startWeb();
        pool.submit(service("batch", 6));

        pool.submit(web(1, "v2")).expect("stop web/0 on a: requested");
        assertThat(pool.use("a").used()).isEqualTo(amounts("cpu", 5));
        assertThat(pool.engine().explainWait("batch").orElseThrow().findings())
                .extracting(Finding::detail)
                .anyMatch(detail -> detail.contains("old demand of web/1 on a"));
        pool.ack("web", 0, STOPPED).expect("start web/0 on a: requested");
        pool.ack("web", 0, STARTED).expect();
        pool.advance(Recovery.DEFAULT.minReady()).expect("stop web/1 on a: requested");
        pool.ack("web", 1, STOPPED).expect("start web/1 on a: requested", "start batch/0 on a: requested");
    }

    @Test
    void aStuckOldCopyKeepsItsWholeDemand() {
        startWeb();
        pool.submit(web(1, "v2"));

        pool.ack("web", 0, STUCK);

        assertThat(pool.use("a").used()).isEqualTo(amounts("cpu", 8));
    }

    @Test
    void anOldCopyKeepsTheSizeThatItWasLastGiven() {
        startWeb();
        pool.submit(web(3, "v1")).expect();
        assertThat(pool.use("a").used()).isEqualTo(amounts("cpu", 6));

        pool.submit(web(1, "v2"));

        assertThat(pool.use("a").used()).isEqualTo(amounts("cpu", 4));
    }

    @Test
    void aDimensionThatOnlyAnOldCopyDemandsIsStillCounted() {
        pool.nodes(node("a", 8).confirms(true));
        pool.adopt(web(1, "v1").demand(amounts("gpu", 1)), "a", "a");

        pool.submit(web(1, "v2"));

        assertThat(pool.use("a").used().of("gpu")).isEqualTo(1000);
    }

    @Test
    void aRolloutThatIsOverAtOnceFreesItsRoomBeforeAnyoneIsPreempted() {
        pool.policy(Policy.builder().preemption(true));
        pool.nodes(node("a", 8));
        pool.submit(web(4, "v1"));

        Scenario.Outcome outcome =
                pool.submit(web(1, "v2"), service("urgent", 6).priority(9));

        assertThat(outcome.events(Decision.Stop.class))
                .extracting(Decision.Stop::reason)
                .containsOnly(Reason.REQUESTED);
        assertThat(pool.running("web")).hasSize(2);
        assertThat(pool.running("urgent")).containsExactly("a");
    }

    @Test
    void whatTheFirstRulesStartedKeepsItsDemandToo() {
        Engine old = Engine.empty();
        Engine today = Engine.empty();
        for (Entry entry : today.decide(
                step().nodes(List.of(node("a", 8).confirms(true).build()))
                        .workloads(List.of(new WorkloadChange(web(4, "v1").build(), null, List.of("a", "a"))))
                        .build(),
                0)) {
            old.fold(
                    entry.event() instanceof Event.Opened opened
                            ? new Entry(entry.seq(), entry.timeMs(), new Event.Opened(opened.input(), 1))
                            : entry);
        }
        Engine upgraded = Engine.restore(old.entities());

        upgraded.decide(step().workloads(changes(web(1, "v2"))).build(), 1);

        assertThat(old.entities()).isNotEqualTo(today.entities());
        assertThat(upgraded.status().nodes().get(0).used()).isEqualTo(amounts("cpu", 5));
    }
}
