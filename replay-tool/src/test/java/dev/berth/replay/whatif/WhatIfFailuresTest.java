package dev.berth.replay.whatif;

import static dev.berth.replay.SimulatedJournal.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.journal.Moment;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What-if under the rules for failures. */
class WhatIfFailuresTest {
    @Test
    void aShorterMinReadyMovesTheTimerThatLetsARolloutGoOn(@TempDir Path folder) {
        JsonNode sooner = SimulatedJournal.of(folder, failure("a-rollout-waits-until-the-new-copy-stays-up"))
                .whatIf("workloads.shop.minReady=5s");

        assertThat(sooner.at("/firstDifference/whatIf/0/action").asText()).isEqualTo("stop");
        assertThat(sooner.at("/firstDifference/whatIf/0/instance").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ifNodeLost=replace", "workloads.db.ifNodeLost=replace"})
    void aServiceThatWaitedForItsNodeIsReplacedAtTheLoss(String set, @TempDir Path folder) {
        JsonNode replaced = SimulatedJournal.of(folder, failure("a-service-is-not-doubled-by-default"))
                .whatIf(set);

        assertThat(replaced.at("/firstDifference/whatIf/0/workload").asText()).isEqualTo("db");
        assertThat(replaced.at("/firstDifference/whatIf/0/reason").asText()).isEqualTo("lost");
    }

    @Test
    void aRecordedFailureStaysHard(@TempDir Path folder) {
        JsonNode same = SimulatedJournal.of(folder, failure("a-fatal-failure-bans-the-node-at-once"))
                .whatIf("repack=true");

        assertThat(same.path("firstDifference").isNull()).isTrue();
    }

    @Test
    void aSettingDoesNotRunAJobAgainThatHadTimedOut(@TempDir Path folder) {
        SimulatedJournal journal =
                SimulatedJournal.of(folder, failure("a-killed-job-is-no-success") + "---\nadvance: 1h");

        JsonNode same = journal.whatIf(new Moment.Seq(23), List.of(), "workloads.render.priority=5");

        assertThat(same.at("/whatIf/starts").asInt(-1)).isZero();
        assertThat(same.at("/whatIf/waiting").asInt()).isEqualTo(1);
        assertThat(same.path("notes")).isEmpty();
    }
}
