package dev.berth.cli.text;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.explain.Diagnosed;
import dev.berth.core.explain.FenceFindings;
import dev.berth.core.explain.HostFindings;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.Forecast;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.line.HistoryEvent;
import dev.berth.replay.line.Story;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Explanation.RejectedNode;
import dev.berth.replay.why.Explanation.RuleCount;
import dev.berth.replay.why.Explanation.Scored;
import dev.berth.replay.why.Remedy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Renders an explanation: the verdict, who asked, the evidence, and how things stand now. */
public final class WhyText {
    private static final int EXAMPLES = 3;
    private static final int CANDIDATES = 16;
    /** Of a long chain of causes, this many are shown at each end. */
    private static final int CHAIN_END = 4;

    private static final int OUTPUT_LINES = 10;

    private final Explanation why;
    private final Set<Explanation.Evidence> shown = new HashSet<>();
    private final Set<String> outputs = new HashSet<>();
    private final Labelled rows = new Labelled();

    private WhyText(Explanation why) {
        this.why = why;
    }

    public static void print(Terminal terminal, Explanation why) {
        terminal.paragraph(Style.STRONG, why.verdict());
        terminal.blankLine();
        new WhyText(why).evidence().print(terminal);
        if (!why.candidates().isEmpty()) {
            ScoreText.print(terminal, why.candidates(), why.lead());
        }
        printStory(terminal, why);
        Phrases.notes(terminal, why.notes());
    }

    /** A story of one event is the verdict over again, unless it is a wait whose reason has changed. */
    private static void printStory(Terminal terminal, Explanation why) {
        List<Story.Chapter> chapters = why.story().chapters();
        if (chapters.size() < 2 && chapters.stream().allMatch(it -> it.waits().size() < 2)) {
            return;
        }
        terminal.blankLine();
        terminal.paragraph(
                Style.STRONG, why.story().whole() ? "Its story" : "The end of its story. berth history has the rest.");
        boolean numbered =
                chapters.stream().anyMatch(it -> requireNonNullElse(it.event().instance(), 0) > 0);
        for (Story.Chapter chapter : chapters) {
            HistoryEvent event = chapter.event();
            Cause cause = event.cause();
            terminal.paragraph(
                    StyledLine.of(Style.FAINT, Phrases.time(event.time()) + "  "),
                    Style.PLAIN,
                    (numbered && event.instance() != null ? event.workload() + "/" + event.instance() + " " : "")
                            + chapter.text() + " (#" + event.seq() + "; "
                            + (cause.by() == null ? "" : cause.by() + ": ") + cause.summary() + ")");
        }
    }

    /** What is wrong now comes before how things came to be. */
    private void lostNodes() {
        Explanation.Waiting waiting = why.waiting();
        List<Explanation.Evidence> present = waiting == null ? why.pending() : waiting.findings();
        if (present.stream().anyMatch(it -> it.figures() instanceof HostFindings.OutOfReach)) {
            present.stream()
                    .filter(it -> it.figures() instanceof HostFindings.OutOfReach
                            || it.figures() instanceof FenceFindings.HeldBack
                            || it.figures() instanceof FenceFindings.Tried)
                    .forEach(this::finding);
        }
    }

    private Labelled evidence() {
        lostNodes();
        causes();
        findings(why.findings());
        ScoreText.compared(why.candidates(), why.lead()).forEach(this::preferences);
        expressionFailures();
        Explanation.Waiting waiting = why.waiting();
        if (waiting == null) {
            rejections(why.candidates().size() + why.rejected().size(), List.of());
        }
        rows.add(why.asOf() == null ? "Now" : "At #" + why.asOf(), standing());
        findings(why.pending());
        if (waiting != null) {
            rows.add(
                    "Since",
                    Phrases.time(waiting.since())
                            + (waiting.duration().isZero()
                                    ? ""
                                    : ", " + Figures.duration(waiting.duration())
                                            + (why.asOf() == null ? " before the pool's latest entry" : " earlier")));
            forecast();
            findings(waiting.findings());
            rejections(waiting.nodes(), waiting.nearestMisses());
            waiting.nearestMisses().forEach(miss -> rows.add("Nearest", describe(miss)));
        }
        why.whatIf().forEach(remedy -> rows.add(remedy.from() == null ? "To start" : "What if", describe(remedy)));
        return rows;
    }

    private void forecast() {
        Forecast forecast = why.forecast();
        if (forecast != null) {
            rows.add("Expected", ForecastText.sentence(forecast));
            if (forecast.outcome() != Forecast.Outcome.BLOCKED) {
                rows.add("Assuming", ForecastText.assumed(forecast));
            }
        }
    }

    private void findings(List<Explanation.Evidence> findings) {
        List<Explanation.Evidence> candidates = findings.stream()
                .filter(it -> it.figures() instanceof RoleFindings.Standing)
                .toList();
        int seen = 0;
        for (Explanation.Evidence finding : findings) {
            if (!(finding.figures() instanceof RoleFindings.Standing)) {
                finding(finding);
            } else if (++seen <= CANDIDATES) {
                rows.add(finding.topic(), finding.detail());
            } else if (seen == candidates.size()) {
                rows.add(finding.topic(), (seen - CANDIDATES) + " more, which --json has");
            }
        }
    }

    /** What is as true now as at the decision is said once. */
    private void finding(Explanation.Evidence finding) {
        if (shown.add(finding)) {
            rows.add(finding.topic(), finding.detail());
        }
        String output = Diagnosed.outputOf(finding.figures());
        if (output != null && outputs.add(output)) {
            Phrases.output(output, OUTPUT_LINES).forEach(line -> rows.add("Output", line));
        }
    }

    private String standing() {
        WorkloadUse now = why.now();
        return now == null ? "no longer in the pool" : WorkloadText.standing(now);
    }

    /** In the order of time: any earlier request that the decision served, its root, and what that led to. */
    private void causes() {
        Cause cause = why.cause();
        Explanation.Newcomer newcomer = why.madeWayFor();
        Cause newcomerAsked = newcomer == null || Objects.equals(newcomer.asked(), cause) ? null : newcomer.asked();
        if (why.asked() != null) {
            rows.add("Asked", Phrases.cause(why.asked()));
        }
        if (newcomer != null && newcomerAsked != null) {
            rows.add("Asked", "for " + newcomer.workload() + " at " + Phrases.cause(newcomerAsked));
        }
        boolean onlyRequest = why.asked() == null && newcomerAsked == null && cause.kind() == Cause.Kind.REQUEST;
        rows.add(onlyRequest ? "Asked" : "Trigger", Phrases.cause(cause));
        List<Cause> since = Lists.reverse(why.causes()).subList(1, why.causes().size());
        int skipped = since.size() - 2 * CHAIN_END;
        for (int i = 0; i < since.size(); i++) {
            if (skipped < 2 || i < CHAIN_END || i >= CHAIN_END + skipped) {
                rows.add("Then", link(since.get(i), cause));
            } else if (i == CHAIN_END) {
                rows.add("Then", skipped + " more steps, which --json has");
            }
        }
    }

    private static String link(Cause link, Cause root) {
        if (link.kind() != Cause.Kind.DECISION && link.kind() != Cause.Kind.ACK) {
            return Phrases.cause(link);
        }
        Duration later = Duration.between(root.time(), link.time());
        return "#" + link.seq() + (later.isZero() ? "" : ", " + Figures.duration(later) + " in") + ": "
                + link.summary();
    }

    private static String describe(Remedy remedy) {
        return (remedy.set() != null ? remedy.set() : "without #" + remedy.without()) + ": " + remedy.outcome();
    }

    private void preferences(Scored candidate) {
        for (Candidate.Liking liking : candidate.preferences()) {
            if (liking.score() != 0) {
                rows.add(
                        "Prefers",
                        candidate.node() + ": " + (liking.score() > 0 ? "+" : "") + Figures.number(liking.score())
                                + " for " + liking.rule());
            }
        }
    }

    /** One row for each expression, however many candidates it failed on. */
    private void expressionFailures() {
        Map<String, List<String>> nodes = new LinkedHashMap<>();
        Map<String, String> examples = new HashMap<>();
        for (Scored candidate : why.candidates()) {
            BiConsumer<String, @Nullable String> note = (what, failure) -> {
                if (failure != null) {
                    nodes.computeIfAbsent(what, key -> new ArrayList<>()).add(candidate.node());
                    examples.putIfAbsent(what, failure);
                }
            };
            candidate
                    .preferences()
                    .forEach(liking -> note.accept(liking.rule() + " counted as false", liking.failure()));
            candidate.weighers().forEach((name, score) -> note.accept(name + " counted as 0", score.failure()));
        }
        nodes.forEach(
                (what, where) -> rows.add("Failed", what + " on " + Figures.some(where) + ": " + examples.get(what)));
    }

    private void rejections(int nodes, List<RejectedNode> shownLater) {
        if (nodes == 0 && why.waiting() != null) {
            rows.add("Nodes", "the pool has none");
        }
        if (why.rejected().isEmpty()) {
            return;
        }
        rows.add(
                "Ruled out",
                why.rejected().size() + " of " + Figures.count(nodes, "node") + ": "
                        + why.rejectedByRule().stream()
                                .map(count -> count.nodes() + " by " + count.rule())
                                .collect(Collectors.joining(", ")));
        for (RuleCount count : why.rejectedByRule()) {
            if (shownLater.stream().noneMatch(miss -> miss.rule().equals(count.rule()))) {
                why.rejected().stream()
                        .filter(node -> node.rule().equals(count.rule()))
                        .limit(count.nodes() <= EXAMPLES ? EXAMPLES : 1)
                        .forEach(node ->
                                rows.add("Ruled out", (count.nodes() <= EXAMPLES ? "" : "such as ") + describe(node)));
            }
        }
    }

    private static String describe(RejectedNode node) {
        return node.node() + ": " + node.detail();
    }
}
