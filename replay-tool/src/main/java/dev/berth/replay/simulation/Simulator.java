package dev.berth.replay.simulation;

import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Expectation;
import dev.berth.client.steps.Step;
import dev.berth.core.fact.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** Runs one file's steps in process, from empty pools. The same steps always give the same entries. */
public final class Simulator {
    private final String defaultPool;
    private final BiConsumer<String, List<Entry>> journal;
    private final Map<String, SimulatedPool> pools = new HashMap<>();

    /** The journal is given each pass, with its pool's name. */
    public Simulator(String defaultPool, BiConsumer<String, List<Entry>> journal) {
        this.defaultPool = defaultPool;
        this.journal = journal;
    }

    /** The request id of a simulated step that has none. */
    public static String madeUpId(int step) {
        return "step-" + step;
    }

    public StepReport run(Step step) {
        SimulatedPool pool = pools.computeIfAbsent(
                Objects.requireNonNullElse(step.pool(), defaultPool),
                name -> new SimulatedPool(name, pass -> journal.accept(name, pass)));
        StepReport report = StepReport.of(step, pool.take(step));
        Expectation expect = step.expect();
        return expect == null
                ? report
                : report.judged(new ExpectationCheck(report).failures(expect, pool::running), expect.refused() != null);
    }
}
