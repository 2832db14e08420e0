package dev.berth.replay.why;

import static dev.berth.replay.SimulatedJournal.ack;
import static dev.berth.replay.SimulatedJournal.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Ack;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.journal.JournalFileWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code why} says of failures, rollouts and the timers that go with them. */
class WhyFailuresTest {
    private static final String DB =
            "nodes: [{name: a, confirms: true}]\nworkloads: [{name: db, run: {command: [db]}, maxFailures: %d}]\n";
    private static final String APP = """
    nodes: [{name: a, confirms: true}]
    workloads: [{name: app, instances: 2, run: {command: [v1]}}]
    ---
    acks: [{workload: app, instance: 0, outcome: started}, {workload: app, instance: 1, outcome: started}]
    ---
    by: ada
    workloads: [{name: app, instances: 2, run: {command: [v2]}}]
    """ + ack("app", "stopped") + ack("app", "started");

    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    private Explanation why(String steps, String workload, @Nullable Integer instance) {
        return Why.explain(SimulatedJournal.of(folder, steps).journal(), null, workload, instance);
    }

    private static List<String> details(List<Explanation.Evidence> findings) {
        return Lists.transform(findings, Explanation.Evidence::detail);
    }

    private static List<String> summaries(Explanation why) {
        return Lists.transform(why.causes(), Cause::summary);
    }

    @Test
    void aBackoffIsToldWithItsEndWhichThenLeadsToTheStart() {
        String steps = DB.formatted(9) + ack("db", "failed").repeat(3);

        assertThat(details(why(steps, "db", null).pending()))
                .anyMatch(it -> it.endsWith("it backs off until 2000-01-01T00:00:16Z"));
        assertThat(summaries(why(steps + "---\nadvance: 1m", "db", null)))
                .containsExactly(
                        "a timer fired, as the backoff of db/0 was over",
                        "db/0 had to restart (failed)",
                        "ack db/0 as failed");
    }

    @Test
    void aBanIsNotBlamedOnTheRulesAndItsLapseStartsWhatWaited() {
        String steps = DB.formatted(1) + ack("db", "failed") + "---\nstop: [db]\n---\nstart: [db]\n";

        assertThat(why(steps, "db", null).verdict())
                .isEqualTo("db waits because failures have banned it from every node that it could use.");
        assertThat(summaries(why(steps + "---\nadvance: 1h", "db", null)))
                .containsExactly("a timer fired, as the failures of db on a had lapsed");
    }

    @Test
    void aTimerThatFiresInAnotherInputsPassIsStillTheCause() {
        List<Entry> entries = entriesOf(APP);
        Engine engine = Engine.empty();
        entries.forEach(engine::fold);
        entries.addAll(engine.decide(
                Request.withId("unrelated").by("bystander").build(),
                engine.nextTimerMs().orElseThrow()));

        Explanation why = Why.explain(journalOf(entries), null, "app", 1);

        assertThat(summaries(why)).containsExactly("a timer fired, as app/0 had stayed up", "submit app");
        assertThat(why.cause().by()).isEqualTo("ada");
    }

    @Test
    void aRolloutNamesWhatHoldsItUpAndWhoKeepsTheEarlierRun() {
        Explanation why = why(APP + "---\nacks: [{workload: app, instance: 1, outcome: failed}]", "app", 1);

        assertThat(why.verdict()).isEqualTo("app/1 was restarted on a with its earlier run because it had failed.");
        assertThat(details(why.findings())).contains("on a; it counts towards no ban");
        assertThat(details(why.pending()))
                .contains(
                        "the earlier run stays on app/1 until app/0 has stayed up with the new one; to go back, send the earlier run",
                        "app/0 runs the new run on a, and will have stayed up for minReady (15s) at 2000-01-01T00:00:25Z");
    }

    @Test
    void aHardFailureSaysThatOneWasEnough() {
        Explanation why = why(
                DB.formatted(3)
                        + "---\nacks: [{workload: db, instance: 0, outcome: failed, hard: true, cause: not installed}]",
                "db",
                null);

        assertThat(Lists.transform(why.findings(), Explanation.Evidence::topic)).containsExactly("Failed", "Fatal");
        assertThat(why.findings().get(0).detail()).startsWith("on a (not installed);");
        assertThat(why.whatIf()).isEmpty();
    }

    @Test
    void theLastStageOfAPipelineNamesTheJobThatBrokeIt() {
        String steps =
                failure("a-killed-job-is-no-success") + "---\nworkloads: [{name: mail, kind: job, after: [ship]}]";

        assertThat(why(steps, "mail", null).verdict()).isEqualTo("mail waits for render, which timed out.");
        assertThat(why(steps, "render", null).whatIf()).isEmpty();
    }

    @Test
    void aGangStopsForTheMemberThatFailedThoughOthersWereGivenUpSince() {
        String steps = """
    nodes: [{name: a, confirms: true}]
    workloads: [{name: mpi, kind: job, gang: true, instances: 3, retries: 0}]
    ---
    acks: [{workload: mpi, instance: 2, outcome: failed}]
    """;

        Explanation why = why(steps, "mpi", 1);

        assertThat(why.verdict()).isEqualTo("mpi/1 was stopped on a because its gang lost mpi/2.");
        assertThat(summaries(why)).containsExactly("mpi/2 gave up its place on a (failed)", "ack mpi/2 as failed");
        assertThat(details(why.pending()))
                .anyMatch(it -> it.startsWith("mpi/0, mpi/1 was given up with its gang, which lost mpi/2"));
    }

    @Test
    void aJobOnADeadNodeIsNotToldThatTheNodeIsBack() {
        Explanation why = why(failure("a-gang-fails-whole").replaceFirst("(?s)---\\s+resume.*", ""), "train", 1);

        assertThat(why.verdict()).isEqualTo("train/1 was stopped on b because b was lost.");
        assertThat(details(why.findings()))
                .noneMatch(it -> it.contains("back"))
                .anyMatch(it -> it.startsWith("b sent no report"));
    }

    @Test
    void aNodeThatIsUsedThoughSuspectIsSaidToBe() {
        assertThat(details(why(failure("a-node-that-fails-everything-goes-last"), "wide", null)
                        .findings()))
                .anyMatch(it -> it.startsWith("broken: j1/0, j2/0, j3/0 failed there"));
    }

    @Test
    void anInstanceOfAllIsNotRuledOutByPerNode() {
        Explanation why = why("nodes: [{name: a}, {name: b}]\nworkloads: [{name: agent, instances: all}]", "agent", 0);

        assertThat(why.rejectedByRule()).containsExactly(new Explanation.RuleCount("all", 1));
    }

    @Test
    void underVersionOneOfTheRulesABanStoppedAHealthyInstance() {
        List<Entry> entries =
                entriesOf("nodes: [{name: a, confirms: true}]\nworkloads: [{name: app, instances: 2, maxFailures: 1}]");
        InstanceId failed = new InstanceId("app", 0);
        InstanceId healthy = new InstanceId("app", 1);
        long timeMs = entries.get(0).timeMs();
        Stream.of(
                        new Event.Opened(new Ack(failed, Ack.Outcome.FAILED, null, "a"), 1),
                        new HostFact.Ended(failed, "a", Reason.FAILED),
                        new InstanceFact.Unplaced(healthy, "a", Reason.INELIGIBLE, null),
                        new Decision.Stop(healthy, "a", Reason.INELIGIBLE, null, false, 0, null, true, null),
                        new Event.Closed(Event.Verdict.ACCEPTED, null))
                .forEach(event -> entries.add(new Entry(entries.size() + 1, timeMs, event)));
        entries.replaceAll(entry -> entry.event() instanceof Event.Opened opened
                ? new Entry(entry.seq(), entry.timeMs(), new Event.Opened(opened.input(), 1))
                : entry);

        Explanation why = Why.explain(journalOf(entries), null, "app", 1);

        assertThat(why.verdict()).isEqualTo("app/1 was stopped on a because failures had banned it from a.");
        assertThat(why.cause().summary()).isEqualTo("a reported app/0 as failed");
    }

    private static List<Entry> entriesOf(String steps) {
        List<Entry> entries = new ArrayList<>();
        SimulatedJournal.simulate(steps, (pool, pass) -> entries.addAll(pass));
        return entries;
    }

    private Journal journalOf(List<Entry> entries) {
        Path file = folder.resolve("written.avro");
        try (JournalFileWriter writer = JournalFileWriter.create(file)) {
            writer.append("default", entries);
            writer.commit();
        }
        return new JournalFile(file);
    }
}
