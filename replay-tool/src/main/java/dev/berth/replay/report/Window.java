package dev.berth.replay.report;

import dev.berth.client.json.DecisionView;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** The latest passes of some time, as many as a page can hold, and the pool as it was before them. */
public final class Window {
    /** What keeps a page small and its making quick. */
    public record Size(int decisions, int entries) {
        public static final Size OF_REPORT = new Size(20_000, 500_000);
        public static final Size LIVE = new Size(5_000, 50_000);
    }

    private final PoolHistory history;
    private final Size size;
    private final Consumer<Pass> earlier;
    private final Engine engine;
    private final Deque<Pass> passes = new ArrayDeque<>();
    private final JournalScan scan;
    private long decisions;
    private long entries;
    private boolean whole;

    /** {@code earlier} is given each pass from the origin up to the window, and has the engine fold it. */
    Window(
            PoolHistory history,
            Origin origin,
            Moment since,
            Moment until,
            Size size,
            Engine engine,
            Consumer<Pass> earlier) {
        this.history = history;
        this.size = size;
        this.engine = engine;
        this.earlier = earlier;
        whole = origin.seq() == history.horizon() || !since.isReachedBy(Span.at(origin.seq(), origin.timeMs()));
        scan = history.read(origin, until, pass -> {
            if (since.isReachedBy(pass)) {
                add(pass);
            } else {
                earlier.accept(pass);
            }
        });
    }

    public static Timeline timeline(PoolHistory history, Moment since, Moment until, Size size) {
        Origin origin = origin(history, since, until, size, Origin.Need.POOL);
        Engine engine = origin.engine();
        return new Window(history, origin, since, until, size, engine, pass -> history.fold(pass, engine)).timeline();
    }

    /** No earlier than the window could reach. */
    static Origin origin(PoolHistory history, Moment since, Moment until, Size size, Origin.Need need) {
        long earliest = history.at(until, Origin.Need.PLACE).seq() - size.entries();
        return earliest > history.horizon()
                        && earliest
                                > history.before(List.of(since, until), Origin.Need.PLACE)
                                        .seq()
                ? history.at(new Moment.Seq(earliest), need)
                : history.before(List.of(since, until), need);
    }

    Collection<Pass> passes() {
        return passes;
    }

    JournalScan scan() {
        return scan;
    }

    /** For as long as the engine has had none of the window's passes. */
    Timeline timeline() {
        List<Entity> state = engine.entities();
        NodeLanes lanes = new NodeLanes(state, engine.policy());
        StayTracker stays = new StayTracker(state);
        HoldTracker holds = new HoldTracker(state);
        WindowTracker windows = new WindowTracker(state, lanes.definitions());
        List<Timeline.Time> times = new ArrayList<>();
        List<DecisionView> marks = new ArrayList<>();
        for (Pass pass : passes) {
            boolean changed = false;
            for (Entry entry : pass.entries()) {
                changed |= lanes.see(entry);
                changed |= stays.see(entry);
                changed |= holds.see(entry, pass.seq());
                changed |= windows.see(entry);
                if (entry.event() instanceof Decision decision) {
                    marks.add(DecisionView.of(entry.seq(), decision));
                }
            }
            if (changed) {
                times.add(new Timeline.Time(pass.seq(), pass.timeMs()));
            }
        }
        return new Timeline(
                history.pool(),
                passes.isEmpty() ? scan.lastMs() : passes.getFirst().timeMs(),
                scan.lastMs(),
                whole,
                times,
                lanes.all(),
                stays.stays(),
                holds.all(),
                windows.all(scan.lastMs()),
                marks,
                scan.notes());
    }

    private void add(Pass pass) {
        passes.add(pass);
        decisions += decisionsIn(pass);
        entries += pass.weight();
        while (passes.size() > 1 && (decisions > size.decisions() || entries > size.entries())) {
            Pass oldest = passes.remove();
            decisions -= decisionsIn(oldest);
            entries -= oldest.weight();
            whole = false;
            earlier.accept(oldest);
        }
    }

    private static long decisionsIn(Pass pass) {
        return pass.entries().stream()
                .filter(entry -> entry.event() instanceof Decision)
                .count();
    }
}
