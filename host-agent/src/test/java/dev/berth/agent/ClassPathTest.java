package dev.berth.agent;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent depends on the client library, so this holds for producers and other hosts too. */
class ClassPathTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"dev.berth.core.engine.Engine", "dev.cel.runtime.CelRuntime", "org.apache.kafka.streams.Topology"
            })
    void aHostNeedsNoPartOfTheScheduler(String name) {
        assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
    }
}
