package dev.berth.replay.line;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notes when the reason for a wait changes, which no fact records. It looks at every waiting workload once time has
 * passed since a change. A look costs by the nodes, so each entry earns some credit for it, and a large pool with a long
 * queue is looked at less often.
 */
public final class WaitWatch {
    /** In nodes looked at. */
    public static final long FULL_CREDIT = 20_000_000;

    private static final long CREDIT_AN_ENTRY = 200;
    private static final long COST_BESIDE_NODES = 50;

    private final Map<String, HistoryLine.Waits> waits = new LinkedHashMap<>();
    private long credit;
    private long passesUnseen;

    public WaitWatch(List<HistoryLine.Waits> waits, long credit, long passesUnseen) {
        waits.forEach(wait -> this.waits.put(wait.workload(), wait));
        this.credit = credit;
        this.passesUnseen = passesUnseen;
    }

    public List<HistoryLine.Waits> waits() {
        return List.copyOf(waits.values());
    }

    public long credit() {
        return credit;
    }

    public long passesUnseen() {
        return passesUnseen;
    }

    /** The engine has yet to have the pass. */
    public void before(Pass pass, Engine engine, Consumer<HistoryLine> out) {
        if (passesUnseen == 0 || pass.timeMs() == engine.head().timeMs()) {
            return;
        }
        long cost = costOfALook(engine);
        if (cost > credit) {
            // From here on, a change that is found may have come at any of several times.
            passesUnseen = 2;
            return;
        }
        credit -= cost;
        for (String workload : List.copyOf(waits.keySet())) {
            change(workload, Span.of(pass), engine).ifPresent(wait -> note(wait, out));
        }
        passesUnseen = 0;
    }

    /** How the workload's wait has changed since the last look. */
    public Optional<HistoryLine.Waits> change(String workload, Span pass, Engine engine) {
        HistoryLine.Waits was = waits.get(workload);
        if (was == null) {
            return Optional.empty();
        }
        HistoryLine.Waits now = waits(pass, workload, engine.waitReason(workload), engine, passesUnseen > 1);
        return now.reason() == was.reason() && Objects.equals(now.holder(), was.holder())
                ? Optional.empty()
                : Optional.of(now);
    }

    /** The engine has had the pass. */
    public void after(Pass pass, Engine engine, Consumer<HistoryLine> out) {
        for (Entry entry : pass.entries()) {
            Event event = entry.event();
            if (event instanceof Decision.Wait wait) {
                note(waits(Span.of(pass), wait.workload(), wait.reason(), engine, false), out);
            } else if ((event instanceof WorkloadFact.WaitEnded
                            || event instanceof WorkloadFact.WorkloadRemoved
                            || event instanceof WorkloadFact.JobFinished)
                    && waits.remove(((WorkloadFact) event).workload()) != null) {
                out.accept(new HistoryLine.Waits(
                        Span.of(pass), ((WorkloadFact) event).workload(), pass.timeMs(), true, null, null, false));
            }
        }
        long most = Math.max(FULL_CREDIT, costOfALook(engine));
        credit = Math.min(most, credit + CREDIT_AN_ENTRY * pass.entries().size());
        passesUnseen =
                waits.isEmpty() ? 0 : Math.max(passesUnseen, pass.entries().size() > 2 ? 1 : 0);
    }

    private long costOfALook(Engine engine) {
        return waits.size() * (engine.nodeCount() + COST_BESIDE_NODES);
    }

    private void note(HistoryLine.Waits wait, Consumer<HistoryLine> out) {
        waits.put(wait.workload(), wait);
        out.accept(wait);
    }

    private static HistoryLine.Waits waits(
            Span pass, String workload, @Nullable WaitReason reason, Engine engine, boolean late) {
        String holder = reason != WaitReason.HELD ? null : engine.holderAgainst(workload);
        return new HistoryLine.Waits(pass, workload, engine.head().timeMs(), false, reason, holder, late);
    }
}
