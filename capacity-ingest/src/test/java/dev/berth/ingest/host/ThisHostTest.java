package dev.berth.ingest.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Figures;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ThisHostTest {
    @Test
    void measuresAtLeastWhatThisProcessMayUse() {
        ThisHost host = new ThisHost(ThisHost.DEFAULT_METRIC_STEP);
        HostReading reading = host.read();

        assertThat(host.name()).isNotBlank();
        assertThat(reading.capacity().of("cpu"))
                .isGreaterThanOrEqualTo(Runtime.getRuntime().availableProcessors() * 1000L);
        assertThat(reading.capacity().of("memory"))
                .isGreaterThan(Runtime.getRuntime().totalMemory() * 1000);
        assertThat(reading.labels()).containsOnlyKeys("os", "arch");
        assertThat(Figures.amount(reading.capacity().of("memory"))).matches("\\d+[MGT]i");
        assertThat(reading.metrics().get("memoryUse")).isBetween(0.0, 1.0);
    }

    @Test
    void aMetricChangesOnlyOnceItIsAStepFromTheValueLastGiven() {
        SteadyMetrics metrics = new SteadyMetrics(0.1);

        assertThat(metrics.steady(Map.of("load", 0.2))).isEqualTo(Map.of("load", 0.2));
        assertThat(metrics.steady(Map.of("load", 0.26))).isEqualTo(Map.of("load", 0.2));
        assertThat(metrics.steady(Map.of("load", 0.3))).isEqualTo(Map.of("load", 0.3));
        assertThat(metrics.steady(Map.of("heat", 5.0))).isEqualTo(Map.of("heat", 5.0));
    }
}
