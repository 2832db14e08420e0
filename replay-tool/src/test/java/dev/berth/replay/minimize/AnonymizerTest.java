package dev.berth.replay.minimize;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.steps.RequestTree;
import dev.berth.client.steps.Step;
import dev.berth.core.admission.FieldProbe;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnonymizerTest {
    private static final List<FieldProbe> PROBES =
            FieldProbe.ofEveryField(WorkloadChange.of(WorkloadSpec.named("w").build()));

    /** An extreme text is a long run of x. Reflection finds the fields, so a new one is checked too. */
    @Test
    void noTextOrKeyInAnyFieldOfAWorkloadIsLeft() {
        assertThat(PROBES)
                .filteredOn(probe -> String.valueOf(probe.extreme()).contains("xxx"))
                .hasSizeGreaterThan(20)
                .allSatisfy(probe -> assertThat(anonymized(step(requireNonNull(probe.extreme())))
                                .tree()
                                .toString()
                                .contains("xxx"))
                        .as("whether %s is left", probe.path())
                        .isFalse());
    }

    @Test
    void berthsOwnWordsInAnyFieldOfAWorkloadAreKept() {
        assertThat(PROBES)
                .filteredOn(probe -> step(probe.ordinary()).step().body() instanceof Step.Valid)
                .hasSizeGreaterThan(50)
                .allSatisfy(probe -> assertThat(
                                anonymized(step(probe.ordinary())).step().body())
                        .as(probe.path())
                        .isInstanceOf(Step.Valid.class));
    }

    /** A number would pass for one of the values that are kept. */
    @Test
    void nothingThatAHostSaidIsLeft() {
        Ack ack = new Ack(new InstanceId("w", 0), Ack.Outcome.FAILED, null, null, new Diagnosis("137", "4711"), true);
        DraftStep step = new DraftStep(
                0, RequestTree.of(Request.withId("r").acks(List.of(ack)).build()));

        assertThat(anonymized(step).tree().at("/acks/0").fieldNames())
                .toIterable()
                .containsExactly("workload", "instance", "outcome", "hard");
    }

    private static DraftStep step(Object workload) {
        return new DraftStep(
                0,
                RequestTree.of(Request.withId("r")
                        .workloads(List.of((WorkloadChange) workload))
                        .build()));
    }

    private static DraftStep anonymized(DraftStep step) {
        return new Anonymizer(List.of(step)).rename(step);
    }
}
