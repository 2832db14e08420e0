package dev.berth.client.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Input;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.report.NodeUse;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.NodeUtilization;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.avro.StoredEntity;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
    private static final int SEEDS = 150;

    static List<Class<? extends Event>> events() {
        return Samples.leavesOf(Event.class);
    }

    static List<Class<? extends Entity>> entities() {
        return Samples.leavesOf(Entity.class);
    }

    static List<Class<? extends Input>> inputs() {
        return Samples.leavesOf(Input.class);
    }

    @ParameterizedTest
    @MethodSource("events")
    void aJournalEntryComesBackTheSame(Class<? extends Event> type) {
        check(type, event -> {
            Entry entry = JournalWire.entry(
                    Binary.copy(JournalWire.toAvro("p", new Entry(7, 9, event), null), JournalEntry.class));
            assertThat(List.of(entry.seq(), entry.timeMs())).containsExactly(7L, 9L);
            return entry.event();
        });
    }

    @ParameterizedTest
    @MethodSource("entities")
    void anEntityComesBackTheSame(Class<? extends Entity> type) {
        check(type, entity -> EntityWire.entity(Binary.copy(EntityWire.toAvro(entity), StoredEntity.class)));
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void anInputComesBackTheSame(Class<? extends Input> type) {
        check(
                type,
                input -> InputWire.input(
                        Binary.copy(InputWire.inputToAvro("p", input), dev.berth.schemas.avro.Input.class)));
    }

    @Test
    void aDecisionComesBackTheSame() {
        check(
                SequencedDecision.class,
                it -> DecisionWire.decided(
                        Binary.copy(DecisionWire.toAvro("p", it), dev.berth.schemas.avro.Decision.class)));
    }

    @Test
    void aNodesUseComesBackTheSame() {
        check(NodeUse.class, use -> NodeWire.use(Binary.copy(NodeWire.toAvro("p", use), NodeUtilization.class)));
    }

    @Test
    void anOutcomeComesBackTheSame() {
        check(
                RequestOutcome.class,
                outcome -> ResultWire.outcome(ResultWire.parts(outcome, new Source("t", 1, 2L, "id"), 0).stream()
                        .map(part -> Binary.copy(part, Result.class))
                        .toList()));
    }

    @Test
    void everyPolicyKeyTravelsAlone() {
        for (PolicyChange.Key key : PolicyChange.Key.values()) {
            check(Policy.class, policy -> {
                PolicyChange back = PolicyWire.change(PolicyWire.toAvro(new PolicyChange(Set.of(key), policy)));
                assertThat(back.keys()).containsExactly(key);
                return back.applyTo(policy);
            });
        }
    }

    private static <T> void check(Class<T> type, Function<T, Object> roundTrip) {
        for (int seed = 0; seed < SEEDS; seed++) {
            // Neighbouring seeds give nearly the same first number.
            T sample = new Samples(seed * 0x9E3779B97F4A7C15L).of(type);
            assertThat(roundTrip.apply(sample)).as("seed %d", seed).isEqualTo(sample);
        }
    }
}
