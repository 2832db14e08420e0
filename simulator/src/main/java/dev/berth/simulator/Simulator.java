package dev.berth.simulator;

import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Expectation;
import dev.berth.client.steps.Step;
import dev.berth.core.contract.PoolEngine;
import dev.berth.core.fact.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Runs one file's steps in process, from empty pools. The same steps always give the same entries. */
public final class Simulator {
    private final Supplier<PoolEngine> emptyEngine;
    private final String defaultPool;
    private final BiConsumer<String, List<Entry>> journal;
    private final Map<String, SimulatedPool> pools = new HashMap<>();

    /** The journal is given each pass, with its pool's name. */
    public Simulator(Supplier<PoolEngine> emptyEngine, String defaultPool, BiConsumer<String, List<Entry>> journal) {
        this.emptyEngine = emptyEngine;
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
                name -> new SimulatedPool(name, emptyEngine.get(), pass -> journal.accept(name, pass)));
        StepReport report = StepReport.of(step, pool.take(step));
        Expectation expect = step.expect();
        return expect == null
                ? report
                : report.judged(
                        new ExpectationCheck(report).failures(expect, pool::running, pool::promoted),
                        expect.refused() != null);
    }
}
