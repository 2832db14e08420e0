package dev.berth.streams.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.avro.Marker;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MarkerRoundTripsTest {
    private final MarkerRoundTrips roundTrips = new MarkerRoundTrips();

    @Test
    void theSlowestPartitionSetsThePace() {
        assertThat(back(100, 0, 2, 101)).isEmpty();
        assertThat(back(100, 1, 2, 102)).map(MarkerRoundTrips.RoundTrip::sentMs).contains(100L);
        assertThat(back(110, 0, 2, 111)).isEmpty();
        assertThat(back(120, 0, 2, 121)).isEmpty();

        assertThat(back(110, 1, 2, 150)).contains(new MarkerRoundTrips.RoundTrip(110, 48));
        assertThat(back(120, 1, 2, 151)).contains(new MarkerRoundTrips.RoundTrip(120, 10));
    }

    @Test
    void aNewPartitionMustBeHeardFromToo() {
        assertThat(back(100, 0, 1, 101)).isPresent();
        assertThat(back(110, 0, 2, 111)).isEmpty();
        assertThat(back(110, 1, 2, 112)).isPresent();
    }

    private Optional<MarkerRoundTrips.RoundTrip> back(long sentMs, int partition, int partitions, long nowMs) {
        return roundTrips.back(new Marker(1L, sentMs, partitions), partition, nowMs);
    }
}
