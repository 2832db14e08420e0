package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.hard;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Policy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fine points of making room. */
class EvictionRulesTest {
    private final Scenario pool = new Scenario();

    EvictionRulesTest() {
        pool.policy(Policy.builder().preemption(true));
        pool.nodes(node("a", 4));
    }

    @Test
    void theYoungestIsTheLatestStartedAndNotTheLatestAskedFor() {
        pool.submit(service("first", 2), service("second", 2));
        pool.submit(service("first", 2).run(command("v2")));

        assertThat(pool.submit(service("urgent", 2).priority(1)).decisions())
                .contains("stop first/0 on a: preempted for urgent");
    }

    @Test
    void aVictimThatTurnsOutNotToBeNeededIsSpared() {
        pool.submit(service("big", 3).priority(1), service("small", 1));

        pool.submit(service("urgent", 3).priority(2))
                .expect("stop big/0 on a: preempted for urgent", "start urgent/0 on a: requested", "wait big: no-room");
    }

    @Test
    void aLentPriorityStillProtectsInALaterStep() {
        pool.submit(service("db", 4), service("web", 0).after(needs("db")).priority(9));

        pool.submit(service("batch", 4).priority(5)).expect("wait batch: no-room");
    }

    @Test
    void aWorkloadThatAsksForNoInstanceOnAnyNodeLendsNoPriority() {
        pool.submit(service("old", 4));

        pool.submit(
                        service("db", 4),
                        service("web", 0)
                                .instances(new InstanceCount.PerNode(Map.of("a", 0)))
                                .after(needs("db"))
                                .priority(9))
                .expect("wait db: no-room");
    }

    @Test
    void anEvictionNeverFreesACounter() {
        pool.policy(Policy.builder().counters(amounts("licence", 1)));
        pool.submit(service("low", 4).counters(amounts("licence", 1)));

        pool.submit(service("urgent", 4).priority(1).counters(amounts("licence", 1)))
                .expect("wait urgent: counter");
    }

    @Test
    void whatTheNewcomerMustBeApartFromGoesFirst() {
        pool.submit(service("rival", 2).priority(1), service("low", 2));

        pool.submit(service("urgent", 2).priority(2).apart(hard("rival")));

        assertThat(pool.running("urgent")).containsExactly("a");
        assertThat(pool.running("low")).containsExactly("a");
    }

    @Test
    void reclaimIsTriedBeforePreemption() {
        pool.policy(Policy.builder().reclaim(true).groups(List.of(group("ours", 3, true), group("theirs", 1, true))));
        pool.submit(
                service("borrower", 1).group("theirs").instances(times(3)),
                service("low", 1).group("ours"));

        pool.submit(service("urgent", 1).group("ours").priority(1))
                .expect(
                        "stop borrower/2 on a: reclaimed for urgent",
                        "start urgent/0 on a: requested",
                        "wait borrower: no-room");
    }

    @Test
    void aGangIsOneEvictionForReclaim() {
        pool.policy(Policy.builder().reclaim(true).groups(List.of(group("ours", 1, true), group("theirs", 3, true))));
        pool.submit(service("mpi", 1).group("theirs").instances(times(4)).gang(true));

        pool.submit(service("owner", 1).group("ours"));

        assertThat(pool.running("owner")).containsExactly("a");
        assertThat(pool.running("mpi")).isEmpty();
    }

    @Test
    void repackPicksTheFewestMovesAndThenTheName() {
        pool.policy(Policy.builder().repack(true));
        pool.nodes(node("b", 4), node("c", 4), node("spare", 2));
        pool.adopt(service("pair", 1).instances(times(2)), "a", "a");
        pool.adopt(service("on-c", 2), "c");
        pool.adopt(service("on-b", 2), "b");

        pool.submit(service("wide", 4));

        assertThat(pool.running("wide")).containsExactly("b");
    }
}
