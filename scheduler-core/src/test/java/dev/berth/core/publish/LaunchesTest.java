package dev.berth.core.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadSpec;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchesTest {
    @ParameterizedTest
    @CsvSource({"true, true", "Yes, true", "on, true", "y, true", "1, true", "false, false", "0, false", "maybe, false"
    })
    void aCloneHearsOfItsPeersForEachWordThatItsHostTakesForTrue(String word, boolean notified) {
        Run run = new Run.Ocf("test:Thing", Map.of("CRM_meta_notify", word), Map.of());

        assertThat(Launches.hasPeers(WorkloadSpec.named("clone").run(run).build()))
                .isEqualTo(notified);
    }
}
