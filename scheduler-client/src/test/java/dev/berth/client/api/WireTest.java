package dev.berth.client.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.live.NodeDecisions;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WireTest {
    private static final Instance DB = new Instance("db", 1);
    private static final Run RUN =
            new Run.Ocf("heartbeat:redis", Map.of(), Map.of(), Map.of("monitor_promoted", Duration.ofSeconds(3)));

    @Test
    void aPromotionIsAnAdoptedStartOfItsCopysGeneration() {
        Decision promotion = decision(Action.PROMOTE, Reason.PREFERRED)
                .setRun(Wire.run(RUN))
                .setPromoted(true)
                .setRoleSeq(9)
                .setRoleEpoch(77)
                .setCopies(new dev.berth.schemas.avro.Clone(2, 1, 1))
                .build();
        Order.Start start = Order.Start.builder(DB, 5)
                .run(RUN)
                .adopted(true)
                .role(Role.PROMOTED)
                .roleSeq(9)
                .roleEpoch(77)
                .copies(new Clone(2, 1, 1))
                .build();

        assertThat(order(promotion, null)).isEqualTo(start);
        assertThat(order(decision(Action.STOP, Reason.DRAINED).build(), promotion))
                .isEqualTo(Order.Stop.builder(DB, 5).ends(start).build());
    }

    @Test
    void aStopWithARunEndsAnAdoptedStart() {
        Run unit = new Run.Systemd("shop.service");

        assertThat(order(
                        decision(Action.STOP, Reason.STRAY)
                                .setRun(Wire.run(unit))
                                .build(),
                        null))
                .isEqualTo(Order.Stop.builder(DB, 5)
                        .stray(true)
                        .ends(Order.Start.builder(DB, 5).run(unit).adopted(true).build())
                        .build());
    }

    @Test
    void devicesCrossInBothDirections() {
        Decision start = decision(Action.START, Reason.REQUESTED)
                .setDevices(List.of("gpu1"))
                .setCards(List.of("GPU-b"))
                .setGang(new dev.berth.schemas.avro.Gang(2, 1, "b", List.of("b", "a")))
                .build();
        Inventory inventory = Inventory.builder()
                .devices(List.of(new Device("gpu1", Map.of("gpu", 1000L), Map.of("uuid", "GPU-b"), true)))
                .build();

        assertThat(order(start, null))
                .isEqualTo(Order.Start.builder(DB, 5)
                        .devices(List.of("gpu1"))
                        .cards(List.of("GPU-b"))
                        .gang(new Gang(2, 1, "b", List.of("b", "a")))
                        .build());
        assertThat(Wire.report(new HostSettings("p", "a", "berth.", Map.of()), inventory, Duration.ofMinutes(1), 1)
                        .getDevices())
                .containsExactly(new dev.berth.schemas.avro.Device(
                        "gpu1", null, Map.of("gpu", 1000L), Map.of("uuid", "GPU-b"), true));
    }

    private static Decision.Builder decision(Action action, Reason reason) {
        return Decision.newBuilder()
                .setPool("p")
                .setSeq(9)
                .setTimeMs(0)
                .setAction(action)
                .setReason(reason)
                .setWorkload(DB.workload())
                .setInstance(DB.number())
                .setNode("a")
                .setGeneration(5L);
    }

    private static @Nullable Order order(Decision latest, @Nullable Decision before) {
        return Wire.orders(
                        1,
                        new NodeDecisions.Snapshot(
                                List.of(new NodeDecisions.Latest(latest, before)), List.of(), null, List.of()))
                .byInstance()
                .get(DB);
    }

    @Test
    void aJobHasItsTimes() {
        dev.berth.schemas.avro.Workload job = Workload.job("j")
                .timeLimit(Duration.ofHours(1))
                .notBefore(Instant.ofEpochSecond(5))
                .build()
                .toAvro();
        assertThat(job.getTimeLimitMs()).isEqualTo(3_600_000);
        assertThat(job.getNotBeforeMs()).isEqualTo(5_000);
        assertThat(job.getDurationMs()).isNull();
    }
}
