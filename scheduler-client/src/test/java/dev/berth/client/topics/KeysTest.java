package dev.berth.client.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.InstanceId;
import org.junit.jupiter.api.Test;

class KeysTest {
    @Test
    void aDecisionsKeyReadsAsAPath() {
        assertThat(Keys.decision("default", "a", new InstanceId("web", 2))).isEqualTo("default/a/web/2");
    }

    @Test
    void namesWithSlashesAndPercentSignsComeBackTheSame() {
        InstanceId instance = new InstanceId("team/web%2F", 0);

        assertThat(Keys.parseDecision(Keys.decision("p/q", "100%", instance)))
                .contains(new Keys.DecisionKey("p/q", "100%", instance));
        assertThat(Keys.parseDecision("p/a/web")).isEmpty();
    }
}
