package dev.berth.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.json.Json;
import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.replay.checkpoint.CheckpointingWriter;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.checkpoint.Spacing;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.whatif.Assignment;
import dev.berth.replay.whatif.WhatIf;
import dev.berth.replay.whatif.WhatIfChanges;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The journal file of some steps, and questions about it. Answers are in JSON, whose fields users rely on. */
public record SimulatedJournal(Path file) {
    public static final Path SCENARIOS = Path.of("../scheduler-core/src/test/resources/scenarios");
    public static final String KNOCK_ON = history("knock-on");
    public static final String CONFIRMED = KNOCK_ON + "---\n" + history("knock-on-acks");

    private static final ObjectMapper JSON = new ObjectMapper();

    @CanIgnoreReturnValue
    public static SimulatedJournal of(Path folder, String steps) {
        SimulatedJournal journal = new SimulatedJournal(folder.resolve("journal.avro"));
        journal.write(steps);
        return journal;
    }

    /** Every step must be accepted, and what it expects must hold. */
    @CanIgnoreReturnValue
    public static List<StepReport> simulate(String steps, BiConsumer<String, List<Entry>> passes) {
        Simulator simulator = new Simulator(Engine::empty, Names.DEFAULT_POOL, passes);
        List<StepReport> reports = steps(steps).stream().map(simulator::run).toList();
        assertThat(reports).allMatch(StepReport::ok);
        return reports;
    }

    public static List<Step> steps(String text) {
        return StepFiles.read("steps", new ByteArrayInputStream(text.getBytes(UTF_8)), Simulator::madeUpId);
    }

    public static String incident(String name) {
        return read(SCENARIOS.resolve("incidents/" + name + ".yaml"));
    }

    public static String failure(String name) {
        return read(SCENARIOS.resolve("failures/" + name + ".yaml"));
    }

    public static String devices(String name) {
        return read(SCENARIOS.resolve("devices/" + name + ".yaml"));
    }

    public static String history(String name) {
        return read(Path.of("src/test/resources/histories", name + ".yaml"));
    }

    /** A step, five seconds after the last. */
    public static String ack(String workload, String outcome) {
        return "---\n{advance: 5s, acks: [{workload: " + workload + ", instance: 0, outcome: " + outcome + "}]}\n";
    }

    @CanIgnoreReturnValue
    public List<StepReport> write(String steps) {
        try (CheckpointingWriter writer = new CheckpointingWriter(file, new Spacing(50, 1.5))) {
            List<StepReport> reports = simulate(steps, writer::append);
            writer.commit();
            return reports;
        }
    }

    public Journal journal() {
        return new JournalFile(file);
    }

    public PoolHistory history() {
        return PoolHistory.of(journal(), null);
    }

    public JsonNode why(String workload) {
        return whyNot(workload, null);
    }

    public JsonNode whyNot(String workload, @Nullable String node) {
        return json(Why.explain(journal(), null, new Question(workload, null, Moment.END, node)));
    }

    public JsonNode whatIf(String set) {
        return whatIf(null, List.of(), set);
    }

    public JsonNode whatIf(@Nullable Moment from, List<Step> with, String... set) {
        List<Assignment> assignments = Stream.of(set).map(Assignment::parse).toList();
        return json(WhatIf.of(history(), new WhatIfChanges(from, assignments, Set.of(), with), null));
    }

    public static JsonNode json(Object answer) {
        try {
            return JSON.readTree(Json.of(answer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
