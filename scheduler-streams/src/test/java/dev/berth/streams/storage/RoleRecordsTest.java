package dev.berth.streams.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.Peer;
import dev.berth.schemas.avro.PeerState;
import dev.berth.streams.Driver;
import dev.berth.streams.DriverTest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Compaction may leave a host only the last record of a key, so each must say all. */
class RoleRecordsTest extends DriverTest {
    private static final String PG = "p/a/pg/0";
    private static final String RESOURCE = "p//pg/1";

    @BeforeEach
    void promoteOnA() {
        driver.send(
                "r",
                "{nodes: [{name: a, confirms: true}, {name: b, confirms: true}], workloads: [{name: pg, only: [a], promote: {count: 1}, demand: {memory: 0}, run: {ocf: 'heartbeat:pgsql'}}]}");
        driver.send(
                "up",
                "acks: [{workload: pg, instance: 0, outcome: started, attributes: [{node: a, name: master-pg, value: 5}, {workload: pg, name: info, value: a}]}]");
    }

    @Test
    void aPromotionHasAllThatItsStartHad() {
        Decision promotion = driver.latest(PG);
        long start = driver.journal(Driver.POOL).stream()
                .filter(entry -> entry.event() instanceof dev.berth.core.fact.Decision.Start)
                .findFirst()
                .orElseThrow()
                .seq();

        assertThat(promotion.getAction()).isEqualTo(Action.PROMOTE);
        assertThat(promotion.getGeneration()).isEqualTo(start);
        assertThat(promotion.getPromoted()).isTrue();
        assertThat(promotion.getRoleSeq()).isEqualTo(promotion.getSeq());
        assertThat(promotion.getRun().getOcf()).isEqualTo("heartbeat:pgsql");
        assertThat(promotion.getDemand()).containsKey("memory");
        assertThat(promotion.getCopies()).isEqualTo(new dev.berth.schemas.avro.Clone(1, 1, 1));
    }

    @Test
    void aNewEpochIsToldOfThePromotionAgain() {
        driver.send("done", "acks: [{workload: pg, instance: 0, outcome: promoted}]");
        driver.send(new CapacityReport(
                "a",
                Amounts.NONE,
                Map.of(),
                Map.of(),
                true,
                null,
                7,
                new Abilities(Set.of(Abilities.ROLES)),
                null,
                List.of()));

        assertThat(driver.latest(PG).getAction()).isEqualTo(Action.PROMOTE);
        assertThat(driver.latest(PG).getRoleEpoch()).isEqualTo(7);
    }

    @Test
    void hostsHearOfPeersAndAttributesUntilTheWorkloadHasLeft() {
        assertThat(driver.latest(RESOURCE).getResource().getPeers())
                .containsExactly(new Peer(0, "a", PeerState.PROMOTING, false));
        assertThat(driver.latest(RESOURCE).getResource().getAttributes())
                .extracting(dev.berth.schemas.avro.Attribute::getName)
                .containsExactly("info", "master-pg");

        driver.send("go", "remove: {workloads: [pg]}");
        assertThat(driver.latest(RESOURCE).getResource().getPeers())
                .containsExactly(new Peer(0, "a", PeerState.DEMOTING, false));

        driver.send("demoted", "acks: [{workload: pg, instance: 0, outcome: demoted}]");
        driver.send("stopped", "acks: [{workload: pg, instance: 0, outcome: stopped}]");
        assertThat(driver.latest(RESOURCE)).isNull();
    }

    @Test
    void theStopOfAStraySaysWhatToStop() {
        driver.send("found", "acks: [{workload: pg, instance: 0, node: b, outcome: stray}]");

        assertThat(driver.latest("p/b/pg/1").getAction()).isEqualTo(Action.STOP);
        assertThat(driver.latest("p/b/pg/1").getRun().getOcf()).isEqualTo("heartbeat:pgsql");
    }
}
