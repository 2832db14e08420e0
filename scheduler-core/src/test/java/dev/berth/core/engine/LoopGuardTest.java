package dev.berth.core.engine;

import static dev.berth.core.example.Specs.changes;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.duty.Duty;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Quarantine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.lifecycle.Scaling;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.move.Relocation;
import dev.berth.core.placement.Chooser;
import dev.berth.core.report.Finding;
import dev.berth.core.report.WorkloadUse;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No known input makes the rules loop, so these tests add a duty that does. */
class LoopGuardTest {
    @Test
    void aLoopOfMovesIsGivenUpOnceAndTheRestOfThePoolIsDecided() {
        Engine engine = withFault((pool, chooser) -> movesForEver(pool, chooser, "restless"));

        List<Entry> first = engine.decide(drainWith(service("restless", 1)), 0);

        assertThat(events(first, PoolFact.PassGivenUp.class)).hasSize(1);
        assertThat(events(first, PoolFact.Warned.class))
                .singleElement()
                .extracting(PoolFact.Warned::text)
                .asString()
                .endsWith("cleared: restless");
        assertThat(use(engine, "restless").quarantine()).isEqualTo(Quarantine.UNMOVED);
        assertThat(use(engine, "restless").running()).hasSize(1);
        assertThat(use(engine, "other").quarantine()).isEqualTo(Quarantine.NONE);
        assertThat(use(engine, "other").running()).singleElement().isNotEqualTo("c");
        assertThat(engine.decide(new Tick(), 1)).hasSize(2);
        assertThat(engine.status().givenUpSeq()).isPositive();
        assertThat(engine.explainWait("restless").orElseThrow().findings())
                .extracting(Finding::topic)
                .contains("Quarantine");
    }

    @Test
    void aWorkloadThatIsOnlyUnmovedStillLeavesADrainedNode() {
        Engine engine = withFault((pool, chooser) -> movesForEver(pool, chooser, "restless"));
        engine.decide(drainWith(service("restless", 1)), 0);
        String own = use(engine, "restless").running().get(0);

        engine.decide(
                step().nodes(List.of(node(own).mode(NodeMode.DRAIN).build())).build(), 1);

        assertThat(use(engine, "restless").running()).singleElement().isNotEqualTo(own);
    }

    @Test
    void aLoopOfForcedChangesFreezesTheWorkload() {
        Engine engine = withFault((pool, chooser) -> duty(() -> {
            Instance instance = pool.instance(new InstanceId("restless", 0));
            boolean due = instance != null && instance.isPlaced() && !instance.isFixed();
            if (due) {
                Reseating.force(pool, requireNonNull(instance), Reason.INELIGIBLE, null);
            }
            return due;
        }));

        List<Entry> first = engine.decide(drainWith(service("restless", 1)), 0);

        assertThat(events(first, PoolFact.PassGivenUp.class)).hasSize(2);
        assertThat(use(engine, "restless").quarantine()).isEqualTo(Quarantine.FROZEN);
        assertThat(use(engine, "other").running()).singleElement().isNotEqualTo("c");
        assertThat(engine.decide(new Tick(), 1)).hasSize(2);
    }

    @Test
    void aPassThatNothingSettlesStillPacesAndPublishesWhatIsForced() {
        Engine engine = withFault((pool, chooser) -> duty(() -> {
            Instance other = pool.instance(new InstanceId("other", 0));
            boolean due = other != null && other.isPutOff();
            if (due) {
                pool.record(new PoolFact.BrakeSet(false));
            }
            return due;
        }));

        List<Entry> first = engine.decide(drainWith(service("huge", 9)), 0);

        assertThat(events(first, PoolFact.PassGivenUp.class)).hasSize(1);
        assertThat(events(first, Decision.Stop.class))
                .extracting(Decision.Stop::reason)
                .containsExactly(Reason.DRAINED);
        assertThat(engine.status().givenUpSeq()).isPositive();
        assertThat(use(engine, "huge").quarantine()).isEqualTo(Quarantine.NONE);
        assertThat(engine.decide(new Tick(), 1)).hasSize(2);
        assertThat(use(engine, "other").running()).singleElement().isNotEqualTo("c");
    }

    @Test
    void theQuarantineIsFoldedAndRestoredAndEndsWithAClear() {
        Engine folded = Engine.empty();
        Engine engine = withFault((pool, chooser) -> movesForEver(pool, chooser, "restless"), folded);
        engine.decide(drainWith(service("restless", 1)), 0).forEach(folded::fold);
        assertThat(folded.entities()).isEqualTo(engine.entities());
        Engine mended = Engine.restore(engine.entities());
        assertThat(mended.status()).isEqualTo(engine.status());

        mended.decide(step().clear(List.of("restless")).build(), 1);

        assertThat(use(mended, "restless").quarantine()).isEqualTo(Quarantine.NONE);
        assertThat(mended.status().givenUpSeq()).isZero();
    }

    @Test
    void aWaitWithNothingInItsWayIsReportedAsAFault() {
        Engine withoutQueue = new Engine(Head.START, List.of(), (pool, chooser) -> List.of(new Scaling(pool)));

        List<Entry> entries = withoutQueue.decide(
                step().nodes(List.of(node("a", 4).build()))
                        .workloads(changes(service("web", 1)))
                        .build(),
                0);

        assertThat(events(entries, Decision.Wait.class))
                .map(Decision.Wait::withoutRequest)
                .containsExactly(new Decision.Wait("web", WaitReason.FAULT, null));
        assertThat(events(entries, PoolFact.Warned.class))
                .singleElement()
                .extracting(PoolFact.Warned::text)
                .asString()
                .contains("web waits with nothing in its way");
        assertThat(use(withoutQueue, "web").waitReason()).isEqualTo(WaitReason.FAULT);
    }

    /** A pool of three nodes with {@code other} on c, whose last duty is faulty. */
    private static Engine withFault(BiFunction<Pool, Chooser, Duty> fault, Engine... followers) {
        Engine engine = new Engine(
                Head.START,
                List.of(),
                (pool, chooser) -> Stream.concat(
                                Duties.deciding(pool, chooser).stream(), Stream.of(fault.apply(pool, chooser)))
                        .toList());
        List<Entry> entries = engine.decide(
                step().nodes(Stream.of("a", "b", "c")
                                .map(name -> node(name, 4).build())
                                .toList())
                        .workloads(
                                List.of(new WorkloadChange(service("other", 1).build(), null, List.of("c"))))
                        .build(),
                0);
        Stream.of(followers).forEach(follower -> entries.forEach(follower::fold));
        return engine;
    }

    private static Request drainWith(WorkloadSpec.Builder... workloads) {
        return step().nodes(List.of(node("c").mode(NodeMode.DRAIN).build()))
                .workloads(changes(workloads))
                .build();
    }

    private static Duty movesForEver(Pool pool, Chooser chooser, String workload) {
        return duty(() -> {
            Instance instance = pool.instance(new InstanceId(workload, 0));
            return instance != null && new Relocation(pool, chooser).relieve(instance);
        });
    }

    private static Duty duty(BooleanSupplier step) {
        return new Duty() {
            @Override
            public boolean step() {
                return step.getAsBoolean();
            }
        };
    }

    private static WorkloadUse use(Engine engine, String workload) {
        return engine.workload(workload).orElseThrow();
    }

    private static <T> List<T> events(List<Entry> entries, Class<T> kind) {
        return entries.stream()
                .map(Entry::event)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }
}
