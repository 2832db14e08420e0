package dev.berth.agent.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.agent.state.Copy;
import dev.berth.agent.state.Copy.Ending;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Outcome;
import dev.berth.client.api.Run;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReconcilerTest {
    private static final long EPOCH = 7;
    private static final Instance DB = new Instance("db", 0);
    private static final Run RUN = new Run.Ocf("heartbeat:Dummy", Map.of());

    private final Map<Instance, Order> orders = new HashMap<>();
    private final Map<Instance, Copy> copies = new HashMap<>();
    private final Set<Instance> unchecked = new HashSet<>();
    private final Set<Instance> due = new HashSet<>();
    private final Set<Instance> unknown = new HashSet<>();
    private boolean ordersKnown = true;
    private boolean guarded = true;
    private boolean returning;
    private boolean leaving;

    @Test
    void aStartIsAcknowledgedOnlyOnceItRuns() {
        Order.Start start = told(start(5, false, 0));
        assertThat(actions()).containsExactly(new Action.Begin(start, false));
        assertThat(acks()).isEmpty();

        running(start);
        assertThat(actions()).isEmpty();
        assertThat(acks()).containsExactly(Outcome.STARTED);
    }

    @Test
    void aHigherGenerationRestartsUnlessItAdoptsTheSameRun() {
        Copy copy = running(start(5, false, 0));
        Action end = new Action.End(copy, Ending.STOPPED, null);

        told(start(9, false, 0));
        assertThat(actions()).containsExactly(end);
        assertThat(acks()).isEmpty();

        Order.Start adoption = told(start(9, true, 0));
        assertThat(actions()).containsExactly(new Action.Adopt(copy, adoption, EPOCH));

        told(new Order.Start(DB, 9, new Run.Command(List.of("other")), Map.of(), true, null, 0));
        assertThat(actions()).containsExactly(end);
    }

    @Test
    void newTimeoutsAreTakenWithoutARestart() {
        Run patient = new Run.Ocf("heartbeat:pgsql", Map.of(), Map.of("stop", Duration.ofMinutes(5)));
        Copy copy = running(new Order.Start(DB, 5, new Run.Ocf("heartbeat:pgsql", Map.of()), Map.of(), false, null, 0));

        Order.Start adoption = told(new Order.Start(DB, 9, patient, Map.of(), true, null, 0));

        assertThat(actions()).containsExactly(new Action.Adopt(copy, adoption, EPOCH));
        assertThat(copy.adoptedAs(adoption, EPOCH).run()).isEqualTo(patient);
    }

    @Test
    void anOlderGenerationIsNeverActedOn() {
        Copy copy = running(start(9, false, 0));
        for (Copy known : List.of(copy, copy.ended())) {
            copies.put(DB, known);
            for (Order older : List.of(start(5, false, 0), new Order.Stop(DB, 5, null, true, false, null))) {
                told(older);
                assertThat(actions()).isEmpty();
                assertThat(acks()).isEmpty();
            }
        }
    }

    @Test
    void aMissingKeyStopsButAHalfReadTopicDoesNot() {
        Copy copy = running(start(5, false, 0));
        ordersKnown = false;
        assertThat(actions()).isEmpty();
        due.add(DB);
        assertThat(actions()).containsExactly(new Action.Check(copy));

        ordersKnown = true;
        assertThat(actions()).containsExactly(new Action.End(copy, Ending.STOPPED, null));
        Copy ended = ended(copy, Ending.STOPPED);
        assertThat(actions()).containsExactly(new Action.Forget(ended));
    }

    @Test
    void whatTheLastAgentLeftIsCheckedBeforeAnythingIsSaidOfIt() {
        Copy copy = running(told(start(5, false, 0)));
        unchecked.add(DB);

        assertThat(actions()).containsExactly(new Action.Check(copy));
        assertThat(acks()).isEmpty();
    }

    @Test
    void aFinishedJobDoesNotRunAgainEvenWhenAdopted() {
        Copy done = ended(running(told(start(5, false, 0))), Ending.FINISHED);
        assertThat(actions()).isEmpty();
        assertThat(acks()).containsExactly(Outcome.FINISHED);

        Order.Start adoption = told(start(9, true, 0));
        assertThat(actions()).containsExactly(new Action.Adopt(done, adoption, EPOCH));

        told(new Order.Stop(DB, 5, null, true, false, null));
        assertThat(acks()).containsExactly(Outcome.FINISHED);
    }

    @Test
    void aFailureWaitsForTheSchedulersWord() {
        Copy failed = ended(running(told(start(5, false, 0))), Ending.FAILED);
        assertThat(actions()).isEmpty();
        assertThat(acks()).containsExactly(Outcome.FAILED);

        Order.Start unaware = told(start(8, true, 0));
        assertThat(actions()).containsExactly(new Action.Adopt(failed, unaware, EPOCH));

        Order.Start again = told(start(9, false, 0));
        assertThat(actions()).containsExactly(new Action.Begin(again, false));
    }

    @Test
    void fenceWorkEndsWithItsEpochAndBeginsOnlyInTheCurrentOne() {
        Copy copy = running(told(start(5, false, EPOCH - 1)));
        ordersKnown = false;
        assertThat(actions()).containsExactly(new Action.End(copy, Ending.INTERRUPTED, null));

        Copy interrupted = ended(copy, Ending.INTERRUPTED);
        assertThat(actions()).containsExactly(new Action.Report(interrupted));

        copies.put(DB, interrupted.asReported());
        ordersKnown = true;
        assertThat(actions()).isEmpty();
        assertThat(acks()).isEmpty();

        Order.Start again = told(start(9, true, EPOCH));
        assertThat(actions()).containsExactly(new Action.Begin(again, false));
    }

    @Test
    void anAgentThatLeavesStopsOnlyWhatOutlivesTheLease() {
        leaving = true;
        told(start(5, false, 0));
        assertThat(actions()).isEmpty();
        running(start(5, false, 0));
        assertThat(actions()).isEmpty();

        running(told(start(5, false, EPOCH)));
        assertThat(actions()).isEmpty();

        Copy overdue = running(told(start(5, false, EPOCH - 1)));
        assertThat(actions()).containsExactly(new Action.End(overdue, Ending.INTERRUPTED, null));
    }

    @Test
    void nothingBeginsOrIsConfirmedAsFenceWorkWithoutAGuard() {
        guarded = false;
        told(start(5, false, EPOCH));
        assertThat(actions()).isEmpty();

        Copy copy = running(start(5, false, 0));
        Order.Start fence = told(start(9, true, EPOCH));
        assertThat(actions()).isEmpty();
        assertThat(acks()).isEmpty();

        guarded = true;
        assertThat(actions()).containsExactly(new Action.Adopt(copy, fence, EPOCH));
    }

    @Test
    void aFrozenStartBeginsNothingAndRetriesNoStop() {
        Order.Start frozen = told(
                Order.Start.builder(DB, 9).run(RUN).adopted(true).frozen(true).build());
        assertThat(actions()).isEmpty();
        assertThat(acks()).isEmpty();

        due.add(DB);
        Copy copy = running(start(5, false, 0));
        assertThat(actions()).containsExactly(new Action.Adopt(copy, frozen, EPOCH));

        copies.put(DB, copy.stuck(AckDetail.NONE));
        assertThat(actions()).isEmpty();
    }

    @Test
    void aStopIsAcknowledgedIfAwaitedEvenWhenNothingRan() {
        told(new Order.Stop(DB, 5, null, true, false, start(5, false, 0)));
        assertThat(actions()).isEmpty();
        assertThat(acks()).containsExactly(Outcome.STOPPED);

        told(new Order.Stop(DB, 5, null, false, false, null));
        assertThat(acks()).isEmpty();
    }

    @Test
    void anAdoptedResourceIsStoppedEvenIfItsStartWasSkipped() {
        Order.Start skipped = start(5, true, 0);
        told(new Order.Stop(DB, 5, "b", true, false, skipped));
        assertThat(actions()).containsExactly(new Action.Clear(skipped, "b", false));
        assertThat(acks()).isEmpty();

        ended(Copy.starting(skipped), Ending.STOPPED);
        assertThat(actions()).isEmpty();
        assertThat(acks()).containsExactly(Outcome.STOPPED);
    }

    @Test
    void whatIsStuckIsTriedAgainAndBlocksItsOwnRestart() {
        Copy stuck = running(start(5, false, 0)).stuck(AckDetail.NONE);
        copies.put(DB, stuck);
        told(start(9, false, 0));
        assertThat(actions()).isEmpty();
        assertThat(acks()).containsExactly(Outcome.STUCK);

        due.add(DB);
        assertThat(actions()).containsExactly(new Action.End(stuck, Ending.STOPPED, null));
    }

    @Test
    void aReplacedCopyLeavesBeforeItsRoomIsUsed() {
        Copy replaced = running(start(5, false, 0));
        told(new Order.Stop(DB, 5, null, false, false, null));
        Order.Start next = told(new Order.Start(new Instance("web", 0), 9, RUN, Map.of(), false, null, 0));
        assertThat(actions()).containsExactly(new Action.End(replaced, Ending.STOPPED, null));

        ended(replaced, Ending.STOPPED);
        assertThat(actions()).containsExactly(new Action.Begin(next, false));
    }

    @Test
    void whatWasLostButNotReplacedIsGivenAMomentToBeAdopted() {
        Copy copy = running(start(5, false, 0));
        Action end = new Action.End(copy, Ending.STOPPED, null);
        returning = true;

        told(new Order.Stop(DB, 5, null, false, false, null));
        assertThat(actions()).containsExactly(end);

        told(new Order.Stop(DB, 5, null, false, true, null));
        assertThat(actions()).isEmpty();

        returning = false;
        assertThat(actions()).containsExactly(end);
    }

    @Test
    void anUnknownOrderIsNeitherAStartNorAStopAndHoldsUpNoOther() {
        Order.Start other = told(Order.Start.builder(new Instance("web", 0), 9).build());
        Order.Start before = told(start(5, false, EPOCH));
        unknown.add(DB);
        assertThat(actions()).containsExactly(new Action.Begin(other, false));

        Copy copy = running(before);
        assertThat(acks()).isEmpty();
        orders.remove(DB);
        assertThat(actions()).containsExactly(new Action.Begin(other, false));

        due.add(DB);
        assertThat(actions()).containsExactly(new Action.Check(copy), new Action.Begin(other, false));

        Copy outliving = running(start(5, false, EPOCH - 1));
        assertThat(actions()).contains(new Action.End(outliving, Ending.INTERRUPTED, null));
    }

    private static Order.Start start(long generation, boolean adopted, long fenceEpoch) {
        return new Order.Start(DB, generation, RUN, Map.of(), adopted, null, fenceEpoch);
    }

    private <T extends Order> T told(T order) {
        orders.put(order.instance(), order);
        return order;
    }

    private Copy running(Order.Start start) {
        Copy copy = Copy.starting(start).running();
        copies.put(DB, copy);
        return copy;
    }

    private Copy ended(Copy copy, Ending how) {
        Copy ended = copy.stopping(how, AckDetail.NONE).ended();
        copies.put(DB, ended);
        return ended;
    }

    private Situation now() {
        return new Situation(
                ordersKnown ? orders : null,
                Map.of(),
                unknown,
                copies,
                Set.of(),
                unchecked,
                due,
                Set.of(),
                EPOCH,
                guarded,
                returning,
                leaving);
    }

    private List<Action> actions() {
        return Reconciler.actions(now());
    }

    private List<Outcome> acks() {
        return Reconciler.acks(now()).stream().map(Reconciler.Ack::outcome).toList();
    }
}
