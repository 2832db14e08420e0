package dev.berth.replay.minimize;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.StepText;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Finds a small step file that gives one of a journal's decisions. Each draft that it keeps has been simulated. */
public final class Minimizer {
    /**
     * How to search.
     *
     * @param timeLimit for making the file smaller, once one has been found
     * @param progress is told how many steps are left
     */
    public record Options(boolean anonymize, Duration timeLimit, IntConsumer progress) {}

    private final DecisionView decision;
    private final Engine engine;
    private final InitialDrafts initialDrafts;
    private final GoalTracker goals;
    private @Nullable PlacementEvidence placement;
    private @Nullable Goal found;

    private Minimizer(DecisionView decision, Origin origin) {
        this.engine = origin.engine();
        this.decision = decision;
        this.initialDrafts = new InitialDrafts(decision.seq(), origin);
        this.goals = new GoalTracker(decision.workload(), origin.entities());
    }

    /**
     * Reads the journal once, as far as the decision.
     *
     * @throws NotReproducedException if simulation does not give the decision, or not under other names
     */
    public static Reproduction minimize(Journal journal, String pool, DecisionView decision, Options options) {
        PoolHistory history = new PoolHistory(journal, pool);
        Origin origin = history.before(List.of(Moment.START), Origin.Need.POOL);
        if (decision.seq() <= origin.seq()) {
            throw new JournalException(history.reach() + ".");
        }
        Minimizer minimizer = new Minimizer(decision, origin);
        history.readWhile(origin, minimizer::fold);
        if (minimizer.found == null) {
            throw new JournalException(journal.name() + " became shorter while it was being read. Try again.");
        }
        return minimizer.search(minimizer.found, options);
    }

    private boolean fold(Pass pass) {
        initialDrafts.see(pass, engine);
        for (Entry entry : pass.entries()) {
            if (entry.seq() == decision.seq()) {
                found = goals.describe((Decision) entry.event(), placed -> requireNonNull(placement));
                return false;
            }
            if (decision.action() == DecisionView.Action.START
                    && entry.event() instanceof InstanceFact.Placed placed
                    && placed.instance()
                            .equals(new InstanceId(decision.workload(), requireNonNull(decision.instance())))) {
                placement = engine.explain(placed);
            }
            goals.see(entry);
            pass.fold(entry, engine);
        }
        return true;
    }

    private Reproduction search(Goal goal, Options options) {
        Stopwatch watch = Stopwatch.createUnstarted();
        Shrinker shrinker = new Shrinker(
                firstDraft(goal), goal, () -> watch.elapsed().compareTo(options.timeLimit()) < 0, options.progress());
        watch.start();
        List<DraftStep> draft = shrinker.shrink();
        if (!options.anonymize()) {
            return write(draft, goal, !shrinker.ranOutOfTime());
        }
        Anonymizer anonymizer = new Anonymizer(draft);
        Goal renamed = anonymizer.rename(goal);
        List<DraftStep> anonymous = DraftSimulation.run(
                        draft.stream().map(anonymizer::rename).toList(), renamed)
                .orElseThrow(() -> new NotReproducedException(
                        "the decision changes with the names, as when an expression takes a name's size or joins two."
                                + " Leave --anonymize out, and edit the file yourself."));
        return write(anonymous, renamed, !shrinker.ranOutOfTime());
    }

    private List<DraftStep> firstDraft(Goal goal) {
        for (List<DraftStep> version : initialDrafts.versions()) {
            List<DraftStep> draft = DraftSimulation.run(version, goal).orElse(null);
            if (draft != null) {
                return draft;
            }
        }
        throw new NotReproducedException("simulating the history before #" + decision.seq()
                + " does not give that decision. It may come from other rules, which berth verify shows, or from what"
                + " a step file cannot say, such as an agent's restart. Use berth export for a bug report.");
    }

    private Reproduction write(List<DraftStep> draft, Goal goal, boolean finished) {
        List<String> lines = new ArrayList<>();
        lines.add("# Gives the " + decision.action().noun() + " at #" + decision.seq() + " of a journal, in "
                + Figures.count(draft.size(), "step") + ". Run it with berth simulate.");
        for (int i = 0; i < draft.size(); i++) {
            ObjectNode tree = draft.get(i).wholeTree();
            if (i > 0) {
                lines.add("---");
            }
            if (i == draft.size() - 1) {
                tree.set(
                        "expect",
                        new Mapping()
                                .put("includes", List.of(Goal.pattern(goal.decision())))
                                .build());
            }
            lines.addAll(StepText.lines(tree));
        }
        return new Reproduction(decision.seq(), draft.size(), finished, String.join("\n", lines) + "\n");
    }
}
