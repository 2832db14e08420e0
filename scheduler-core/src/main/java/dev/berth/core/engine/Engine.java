package dev.berth.core.engine;

import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.report.Finding;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.PoolStatus;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.report.WorkloadUse;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One pool's scheduler: inputs go in, journal entries come out. It is deterministic, and is for one thread. */
@SuppressWarnings("DoNotCallSuggester")
public final class Engine {
    /** Rises whenever the same input could be decided differently than before. */
    public static final int RULES_REVISION = 1;

    private Engine() {}

    public static Engine empty() {
        return new Engine();
    }

    /** The entities may come in any order. */
    public static Engine restore(Iterable<? extends Entity> entities) {
        throw new UnsupportedOperationException();
    }

    /** Decides a whole pass. A time before the pool's own counts as the pool's. */
    public List<Entry> decide(Input input, long timeMs) {
        throw new UnsupportedOperationException();
    }

    /**
     * Opens a pass and does about {@code work} units of it, a unit being roughly one fact. The entries are the same
     * however a pass is sliced. After an exception the engine is spoilt: restore it, and call {@link #fail}.
     */
    public Slice begin(Input input, long timeMs, int work) {
        throw new UnsupportedOperationException();
    }

    /** Goes on with the open pass, whose input this must be. */
    public Slice resume(Input input, int work) {
        throw new UnsupportedOperationException();
    }

    /** Closes the input's pass as failed, opening it first unless an earlier slice has. */
    public Slice fail(Input input, long timeMs, String cause) {
        throw new UnsupportedOperationException();
    }

    /** Applies the journal's next entry, and decides nothing. */
    public void fold(Entry entry) {
        throw new UnsupportedOperationException();
    }

    public Head head() {
        throw new UnsupportedOperationException();
    }

    public List<Entity> entities() {
        throw new UnsupportedOperationException();
    }

    /** When a {@link Tick} next has something to do. */
    public OptionalLong nextTimerMs() {
        throw new UnsupportedOperationException();
    }

    /** False for a report that would change nothing, which need not be journaled. */
    public boolean isNews(CapacityReport report) {
        throw new UnsupportedOperationException();
    }

    public PoolStatus status() {
        throw new UnsupportedOperationException();
    }

    public Optional<WorkloadUse> workload(String name) {
        throw new UnsupportedOperationException();
    }

    /** In serving order, lowest key first. Empty in a pool without groups. */
    public List<GroupUse> groups() {
        throw new UnsupportedOperationException();
    }

    /** For an engine that is folded up to just before this fact. */
    public PlacementEvidence explain(InstanceFact.Placed placed) {
        throw new UnsupportedOperationException();
    }

    /** For an engine that is folded up to just before this fact. {@code to} is where the instance went. */
    public List<Finding> explain(InstanceFact.Unplaced unplaced, @Nullable String to) {
        throw new UnsupportedOperationException();
    }

    /** Why the workload waits now, or empty if it does not. */
    public Optional<WaitEvidence> explainWait(String workload) {
        throw new UnsupportedOperationException();
    }
}
