package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.likes;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.times;
import static dev.berth.core.model.Ack.Outcome.STOPPED;
import static dev.berth.core.model.Ack.Outcome.STUCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.Policy;
import dev.berth.core.report.WorkloadUse;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a copy goes on holding while it stops, and when it cannot be stopped. */
class StuckCopiesTest {
    private final Scenario pool = new Scenario();

    StuckCopiesTest() {
        pool.nodes(node("a", 4).confirms(true));
    }

    private void moveOneOntoItsStoppingSibling() {
        pool.nodes(node("b", 4).confirms(true));
        pool.adopt(service("web", 1).instances(times(2)).maxPerNode(1), "a", "b");
        pool.submit(service("web", 1).maxPerNode(1).only(List.of("b")));
        pool.ack("web", 0, STOPPED).expect();
    }

    @Test
    void aStoppingCopyCountsAgainstMaxPerNode() {
        moveOneOntoItsStoppingSibling();

        pool.ack("web", 1, STOPPED).expect("start web/0 on b: ineligible");
    }

    @Test
    void aStuckCopyCountsAgainstMaxPerNode() {
        moveOneOntoItsStoppingSibling();

        pool.ack("web", 1, STUCK).expect("wait web: no-node");
        pool.ack("web", 1, STOPPED).expect("start web/0 on b: requested");
    }

    @Test
    void statusCountsWithheldStartsAndStuckCopies() {
        moveOneOntoItsStoppingSibling();
        assertThat(pool.engine().workload("web").orElseThrow())
                .returns(1, WorkloadUse::withheld)
                .returns(0, WorkloadUse::stuck);

        pool.ack("web", 1, STUCK);
        assertThat(pool.engine().workload("web").orElseThrow())
                .returns(0, WorkloadUse::withheld)
                .returns(1, WorkloadUse::stuck);
    }

    @Test
    void aStuckCopyCountsAgainstItsGroupsCap() {
        pool.policy(Policy.builder().groups(List.of(group("lab", 2, false))));
        pool.adopt(service("old", 2).group("lab"), "a");
        pool.stop("old");
        pool.ack("old", 0, STUCK);

        pool.submit(service("new", 2).group("lab")).expect("wait new: quota");
        pool.ack("old", 0, STOPPED).expect("start new/0 on a: requested");
    }

    @Test
    void aStartWhoseCounterIsStuckBeginsToWait() {
        Amounts licence = amounts("licence", 1);
        pool.policy(Policy.builder().counters(licence));
        pool.adopt(service("old", 1).counters(licence), "a");
        pool.stop("old");
        pool.submit(service("new", 1).counters(licence)).expect();

        pool.ack("old", 0, STUCK).expect("wait new: counter");
        pool.ack("old", 0, STOPPED).expect("start new/0 on a: requested");
    }

    @Test
    void noneOfAGangStartsWhileSomeOfItsRoomIsStuck() {
        pool.adopt(service("old", 4), "a");
        pool.nodes(node("b", 4));
        pool.stop("old");
        pool.submit(service("solver", 4).instances(times(2)).gang(true));

        pool.ack("old", 0, STUCK).expect("wait solver: gang");
        pool.ack("old", 0, STOPPED);

        assertThat(pool.running("solver")).containsExactlyInAnyOrder("a", "b");
    }

    private void stallFourMovesBehindAStuckOne() {
        pool.adopt(service("web", 1).instances(times(4)).prefer(likes("b", 9)), "a", "a", "a", "a");
        pool.nodes(node("b", 4).confirms(true)).expect("stop web/0 on a: preferred to b");
        pool.ack("web", 0, STUCK).expect();
    }

    @Test
    void aPreemptorGetsJustTheRoomItNeedsFromMovesThatWaitForAStuckCopy() {
        pool.policy(Policy.builder().preemption(true));
        stallFourMovesBehindAStuckOne();

        assertThat(pool.submit(service("urgent", 2).priority(5).only(List.of("a")))
                        .decisions())
                .containsExactlyInAnyOrder("stop web/2 on a: preferred to b", "stop web/3 on a: preferred to b");
        pool.ack("web", 2, STOPPED);
        pool.ack("web", 3, STOPPED);

        assertThat(pool.running("urgent")).containsExactly("a");
    }

    @Test
    void withoutPreemptionAHigherPriorityWaitsForThoseMoves() {
        stallFourMovesBehindAStuckOne();

        pool.submit(service("urgent", 2).priority(5).only(List.of("a"))).expect();
    }
}
