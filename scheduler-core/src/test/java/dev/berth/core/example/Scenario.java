package dev.berth.core.example;

import static dev.berth.core.example.Specs.changes;
import static dev.berth.core.example.Specs.given;
import static dev.berth.core.example.Specs.step;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.history.Transcript;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Move;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.NodeUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool that a test sends steps to. Each is also decided by a restored engine, which must agree. */
final class Scenario {
    private final Engine engine = Engine.empty();
    private long nowMs;

    /** What one step led to. */
    record Outcome(List<Entry> entries) {
        <T> Stream<T> events(Class<T> kind) {
            return entries.stream().map(Entry::event).filter(kind::isInstance).map(kind::cast);
        }

        List<String> refusals() {
            return events(Event.Closed.class)
                    .map(Event.Closed::cause)
                    .filter(Objects::nonNull)
                    .toList();
        }

        List<String> decisions() {
            return accepted().events(Decision.class).map(Transcript::line).toList();
        }

        List<String> warnings() {
            return events(PoolFact.Warned.class).map(PoolFact.Warned::text).toList();
        }

        /** It was accepted, and published exactly these decisions. */
        @CanIgnoreReturnValue
        Outcome expect(String... decisions) {
            assertThat(decisions()).containsExactly(decisions);
            return this;
        }

        @CanIgnoreReturnValue
        Outcome accepted() {
            assertThat(refusals()).isEmpty();
            return this;
        }

        void expectWarning(String text) {
            assertThat(accepted().warnings())
                    .anySatisfy(warning -> assertThat(warning).contains(text));
        }

        void expectRefusal(String... texts) {
            assertThat(refusals()).singleElement().asString().contains(texts);
            assertThat(events(Fact.class)).isEmpty();
        }
    }

    Engine engine() {
        return engine;
    }

    @CanIgnoreReturnValue
    Outcome send(Input input) {
        Engine restored = Engine.restore(engine.entities());
        List<Entry> entries = engine.decide(input, nowMs);
        assertThat(restored.decide(input, nowMs))
                .as("what a restored engine decides")
                .isEqualTo(entries);
        return new Outcome(entries);
    }

    @CanIgnoreReturnValue
    Outcome send(Request.Builder request) {
        return send(request.build());
    }

    /** Changes the keys in which the policy differs from the default. */
    @CanIgnoreReturnValue
    Outcome policy(Policy.Builder policy) {
        return send(step().policy(given(policy.build())));
    }

    @CanIgnoreReturnValue
    Outcome resume() {
        return send(step().policy(new PolicyChange(Set.of(PolicyChange.Key.PAUSED), Policy.DEFAULT)));
    }

    @CanIgnoreReturnValue
    Outcome nodes(Specs.NodeEntry... nodes) {
        return send(
                step().nodes(Arrays.stream(nodes).map(Specs.NodeEntry::build).toList()));
    }

    @CanIgnoreReturnValue
    Outcome submit(WorkloadSpec.Builder... workloads) {
        return send(step().workloads(changes(workloads)));
    }

    @CanIgnoreReturnValue
    Outcome adopt(WorkloadSpec.Builder workload, String... nodes) {
        return send(step().workloads(List.of(new WorkloadChange(workload.build(), null, List.of(nodes)))));
    }

    @CanIgnoreReturnValue
    Outcome stop(String... workloads) {
        return send(step().stop(List.of(workloads)));
    }

    @CanIgnoreReturnValue
    Outcome start(String... workloads) {
        return send(step().start(List.of(workloads)));
    }

    @CanIgnoreReturnValue
    Outcome remove(String... workloads) {
        return send(step().removeWorkloads(List.of(workloads)));
    }

    @CanIgnoreReturnValue
    Outcome move(String workload, @Nullable String to) {
        return send(step().moves(List.of(new Move(workload, null, to))));
    }

    @CanIgnoreReturnValue
    Outcome rebalance() {
        return send(step().rebalanceMaxMoves(10));
    }

    @CanIgnoreReturnValue
    Outcome ack(String workload, int instance, Ack.Outcome outcome) {
        return send(new Ack(new InstanceId(workload, instance), outcome, null, null));
    }

    @CanIgnoreReturnValue
    Outcome advance(Duration time) {
        List<Entry> entries = new ArrayList<>();
        long untilMs = nowMs + time.toMillis();
        while (engine.nextTimerMs().orElse(Long.MAX_VALUE) <= untilMs) {
            nowMs = engine.nextTimerMs().orElseThrow();
            entries.addAll(send(new Tick()).entries());
        }
        nowMs = untilMs;
        return new Outcome(entries);
    }

    /** The nodes that have been told to run it, as in a step's {@code expect}. */
    List<String> running(String workload) {
        return engine.entities().stream()
                .flatMap(entity -> entity instanceof InstanceState instance
                                && instance.id().workload().equals(workload)
                                && instance.copy() != null
                        ? Stream.of(instance.copy().node())
                        : Stream.empty())
                .toList();
    }

    List<String> heldNodes() {
        Hold hold = Iterables.<@Nullable Hold>getOnlyElement(engine.holds(), null);
        return hold == null ? List.of() : hold.nodes();
    }

    NodeUse use(String node) {
        return engine.status().nodes().stream()
                .filter(use -> use.node().equals(node))
                .findFirst()
                .orElseThrow();
    }
}
