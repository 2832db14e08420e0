package dev.berth.client.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestHashTest {
    @Test
    void theIdIsLeftOut() {
        assertThat(RequestHash.of(Request.withId("a").stop(List.of("web")).build()))
                .isEqualTo(
                        RequestHash.of(Request.withId("b").stop(List.of("web")).build()));
    }

    @Test
    void aRequestKeepsItsHashOverTheWire() {
        for (int seed = 0; seed < 100; seed++) {
            Request request = new Samples(seed).of(Request.class);
            Request back = InputWire.request(
                    Binary.copy(InputWire.toAvro("p", request), dev.berth.schemas.avro.Request.class));
            assertThat(RequestHash.of(back)).as("seed %d", seed).isEqualTo(RequestHash.of(request));
        }
    }

    @Test
    void bodiesThatDifferOnlySlightlyHaveDifferentHashes() {
        Stream<Request.Builder> bodies = Stream.of(
                Request.withId("r"),
                Request.withId("r").note(""),
                Request.withId("r").stop(List.of("ab")),
                Request.withId("r").stop(List.of("a", "b")),
                Request.withId("r").stop(List.of("b", "a")),
                Request.withId("r").start(List.of("ab")),
                withWorkload(WorkloadSpec.named("w")),
                withWorkload(WorkloadSpec.named("w").only(List.of())),
                withWorkload(WorkloadSpec.named("w").preemptible(false)),
                Request.withId("r")
                        .workloads(List.of(
                                new WorkloadChange(WorkloadSpec.named("w").build(), false, List.of()))));

        assertThat(bodies.map(body -> RequestHash.of(body.build()))).doesNotHaveDuplicates();
    }

    private static Request.Builder withWorkload(WorkloadSpec.Builder workload) {
        return Request.withId("r").workloads(List.of(WorkloadChange.of(workload.build())));
    }
}
