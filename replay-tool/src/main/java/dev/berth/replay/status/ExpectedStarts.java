package dev.berth.replay.status;

import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Forecaster;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.Forecast;
import dev.berth.replay.checkpoint.FoldedPool;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The forecasts of a pool's waiting workloads, by name. All are from one run. */
public record ExpectedStarts(String pool, long seq, Map<String, Forecast> workloads) {
    /** Of those among the names that wait or, with no names, of all that do. */
    public static ExpectedStarts of(FoldedPool pool, Collection<String> names, long presentMs) {
        Engine engine = pool.engine();
        List<InstanceId> waiting = (names.isEmpty()
                        ? engine.waiting().stream()
                        : names.stream().flatMap(name -> engine.waiting(name).stream()))
                .toList();
        Forecaster run = engine.forecast(waiting, presentMs, Forecaster.Effort.BRIEF);
        Map<String, Forecast> forecasts = new TreeMap<>();
        waiting.forEach(id -> forecasts.computeIfAbsent(id.workload(), run::of));
        return new ExpectedStarts(pool.name(), engine.head().seq(), forecasts);
    }
}
