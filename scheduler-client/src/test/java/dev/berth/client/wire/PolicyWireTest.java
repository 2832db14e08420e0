package dev.berth.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.model.Policy;
import dev.berth.schemas.avro.Group;
import dev.berth.schemas.avro.PolicyKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyWireTest {
    private static dev.berth.schemas.avro.Policy.Builder policy() {
        return dev.berth.schemas.avro.Policy.newBuilder().setUnset(List.of());
    }

    /** Release 0.1.0 wrote a dimension into every policy, and knew no flag. */
    @ParameterizedTest
    @CsvSource({"cpu,", "gpu,gpu"})
    void anEarlierPolicysDimensionCountsAsSetUnlessItIsCpu(String stored, @Nullable String meant) {
        var avro = policy().setQuotaDimension(stored).build();

        assertThat(PolicyWire.policy(avro).quotaDimension()).isEqualTo(meant);
        assertThat(PolicyWire.change(avro).values().quotaDimension())
                .as("in a request")
                .isEqualTo(stored);
    }

    @ParameterizedTest
    @CsvSource({",cpu", "cpu,cpu", "gpu,gpu"})
    void aStoredPolicyAlwaysNamesADimensionAndKeepsWhetherThatWasSet(@Nullable String set, String stored) {
        Policy policy = Policy.builder().quotaDimension(set).build();
        var avro = PolicyWire.toAvro(policy);

        assertThat(avro.getQuotaDimension()).isEqualTo(stored);
        assertThat(avro.getUnset()).doesNotContain(PolicyKey.QUOTA_DIMENSION);
        assertThat(PolicyWire.policy(avro)).isEqualTo(policy);
    }

    @Test
    void aQuotaInBothFormsIsRefused() {
        Group group = Group.newBuilder()
                .setName("lab")
                .setQuota(1000L)
                .setQuotaByDimension(Map.of("gpu", 1000L))
                .build();

        assertThatThrownBy(() ->
                        PolicyWire.change(policy().setGroups(List.of(group)).build()))
                .hasMessage("group lab: it has both quota and quotaByDimension, and may have one");
    }
}
