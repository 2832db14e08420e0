package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.JournalWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.FenceTry.Stage;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.replay.RandomJournal;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.cause.CauseLink;
import dev.berth.replay.checkpoint.CheckpointingWriter;
import dev.berth.replay.checkpoint.Spacing;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.verify.Verification;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import dev.berth.simulator.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two fencers that send whatever they like, while nodes come and go. */
@Tag("long")
class FencingHistoriesTest {
    private static final int SEEDS = Integer.getInteger("berth.replay.seeds", 40);
    private static final int STEPS = 250;

    @Test
    void onlyAnUnbrokenTryFencesAndWhatIsSaidOfItIsTrue(@TempDir Path folder) {
        Set<Stage> seen = EnumSet.noneOf(Stage.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomJournal history = play(seed);
            try {
                checkFencings(history, seen);
                checkAnswers(history, folder.resolve(seed + ".avro"));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(history.name() + ": " + e, e);
            }
        }
        assertThat(seen).containsExactly(Stage.values());
    }

    private static RandomJournal play(int seed) {
        Random random = new Random(seed);
        StringBuilder steps = new StringBuilder("""
                nodes: [{name: a, lease: 30s, confirms: true}, {name: b, lease: 30s, confirms: true}, {name: c, mode: cordon}]
                workloads: [{name: db, ifNodeLost: wait, instances: 2}]
                """);
        for (int i = 0; i < STEPS; i++) {
            String node = random.nextInt(3) == 0 ? "b" : "a";
            String tries = "fencing: [{node: " + node + ", fencer: " + (random.nextInt(5) == 0 ? "two" : "one")
                    + ", device: {agent: x, of: " + (1 + seed % 2) + "}, stage: ";
            String ack = "acks: [{workload: db, instance: " + random.nextInt(2) + ", outcome: ";
            List<String> choices = List.of(
                    "silence: [" + node + "]",
                    "resume: [" + node + "]",
                    "nodes: [{name: " + node + ", mode: " + (random.nextInt(3) == 0 ? "drain" : "active") + "}]",
                    ack + (random.nextBoolean() ? "started" : random.nextBoolean() ? "stuck" : "stopped") + "}]",
                    "fencing: [{node: " + node + ", stage: " + (random.nextInt(4) == 0 ? "called-off" : "asked") + "}]",
                    tries + "begun, timeout: 20s}]",
                    tries + "begun, timeout: 90s}]",
                    tries + "failed}]",
                    tries + "succeeded}]\nfenced: [" + node + "]");
            steps.append("---\nadvance: " + random.nextInt(12) + "s\n" + choices.get(random.nextInt(choices.size())))
                    .append('\n');
        }
        List<Entry> entries = new ArrayList<>();
        Simulator simulator = new Simulator(Engine::empty, "default", (pool, pass) -> entries.addAll(pass));
        for (Step step : SimulatedJournal.steps(steps.toString())) {
            var unused = simulator.run(step);
        }
        return new RandomJournal(
                "seed " + seed,
                entries,
                entries.stream()
                        .map(entry -> JournalWire.toAvro("default", entry, null))
                        .toList());
    }

    /** A node is fenced only by the success of the latest try, in time, and with no return since that began. */
    private static void checkFencings(RandomJournal history, Set<Stage> seen) {
        Map<String, Entry> unbroken = new HashMap<>();
        FenceTry latest = null;
        for (Entry entry : history.entries()) {
            if (entry.event() instanceof NodeFact.FenceTried tried) {
                latest = tried.attempt();
                seen.add(latest.stage());
                if (latest.stage() == Stage.BEGUN) {
                    unbroken.put(tried.node(), entry);
                }
            } else if (entry.event() instanceof NodeFact.LivenessSet set && set.liveness() == Liveness.LIVE) {
                unbroken.remove(set.node());
            } else if (entry.event() instanceof NodeFact.NodeFenced fenced) {
                FenceTry success = latest;
                assertThat(unbroken.remove(fenced.node()))
                        .as("%s", entry)
                        .isNotNull()
                        .satisfies(began -> {
                            FenceTry begun = ((NodeFact.FenceTried) began.event()).attempt();
                            assertThat(success).isEqualTo(begun.then(Stage.SUCCEEDED, null));
                            assertThat(begun.timeout())
                                    .isGreaterThan(Duration.ofMillis(entry.timeMs() - began.timeMs())
                                            .minusSeconds(15));
                        });
            }
        }
    }

    private static void checkAnswers(RandomJournal history, Path file) {
        Past past = new Past(history);
        history.published().forEach(published -> {
            List<CauseLink> chain = published.link().chain();
            assertThat(Lists.transform(chain, CauseLink::passSeq)).isSortedAccordingTo(Comparator.reverseOrder());
            assertThat(Lists.transform(chain, CauseLink::cause)).allMatch(cause -> CauseCheckers.isTrue(cause, past));
        });
        try (CheckpointingWriter writer = new CheckpointingWriter(file, new Spacing(40, 0))) {
            history.records().forEach(record -> writer.copy(history, record, true));
            writer.commit();
        }
        try (JournalFile checkpointed = new JournalFile(file)) {
            assertThat(Verification.of(checkpointed, null).agrees()).isTrue();
            for (long seq = 50; seq < history.entries().size(); seq += 50) {
                Question question = new Question("db", null, new Moment.Seq(seq), null);
                Explanation why = Why.explain(history, null, question);
                Scene scene = new Scene(past.after(requireNonNull(why.asOf())), new InstanceId("db", 0), "");
                assertThat(why.pending()).allMatch(it -> Checkers.ALL.isTrue(it.figures(), scene));
                assertThat(Why.explain(checkpointed, null, question)).isEqualTo(why);
            }
        }
    }
}
