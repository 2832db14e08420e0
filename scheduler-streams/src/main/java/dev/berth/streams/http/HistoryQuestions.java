package dev.berth.streams.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFileException;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.wire.Names;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.history.History;
import dev.berth.replay.history.HistoryPage;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Moments;
import dev.berth.replay.report.Window;
import dev.berth.replay.status.ExpectedStarts;
import dev.berth.replay.whatif.Assignment;
import dev.berth.replay.whatif.WhatIf;
import dev.berth.replay.whatif.WhatIfChanges;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The questions that a pool's journal answers. Each reads a call's parameters, so that a wrong one takes no reader's turn. */
final class HistoryQuestions {
    /** A search that finds little gives what it has by then, and the place to go on from. */
    private static final Duration SEARCH_TIME = Duration.ofSeconds(2);

    private HistoryQuestions() {}

    static Function<PoolHistory, Object> why(Context call) {
        allow(call, "instance", "at", "not");
        String number = call.queryParam("instance");
        Integer instance = number == null ? null : Ints.tryParse(number);
        if (number != null && instance == null) {
            throw wrong("instance must be a number.");
        }
        Question question = new Question(
                call.pathParam("workload"),
                instance,
                moment(call, "at", "now"),
                call.queryParam("not"),
                System.currentTimeMillis());
        return history -> Why.explain(history, question);
    }

    static Function<PoolHistory, Object> forecast(Context call) {
        allow(call, "workload");
        List<String> names = call.queryParams("workload");
        return history -> ExpectedStarts.of(FoldedPool.at(history, Moment.END), names, System.currentTimeMillis());
    }

    static Function<PoolHistory, Object> history(Context call) {
        allow(call, "workload", "node", "since", "until", "search", "order", "limit", "after");
        History.Filter filter = new History.Filter(
                call.queryParam("workload"),
                call.queryParam("node"),
                moment(call, "since", "0"),
                moment(call, "until", "now"));
        boolean newestFirst = switch (Paging.parameter(call, "order", "oldest")) {
            case "oldest" -> false;
            case "newest" -> true;
            default -> throw wrong("order must be oldest or newest.");
        };
        Paging paging = Paging.of(call);
        HistoryPage.Cursor after = paging.names().after().isEmpty()
                ? null
                : HistoryPage.Cursor.parse(paging.names().after())
                        .orElseThrow(() -> wrong("after must be the next of the page before."));
        return history -> {
            long endNanos = System.nanoTime() + SEARCH_TIME.toNanos();
            return HistoryPage.of(
                    history,
                    new HistoryPage.Wanted(
                            filter,
                            Paging.parameter(call, "search", ""),
                            newestFirst,
                            after,
                            paging.limit(),
                            () -> System.nanoTime() - endNanos > 0));
        };
    }

    static Function<PoolHistory, Object> timeline(Context call) {
        allow(call, "since", "until");
        Moment since = moment(call, "since", "0");
        Moment until = moment(call, "until", "now");
        return history -> Window.timeline(history, since, until, Window.Size.LIVE);
    }

    static Function<PoolHistory, Object> whatIf(Context call) {
        allow(call, "set", "without", "with", "from", "workload");
        WhatIfChanges changes = new WhatIfChanges(
                call.queryParam("from") == null ? null : moment(call, "from", ""),
                call.queryParams("set").stream()
                        .map(HistoryQuestions::assignment)
                        .toList(),
                call.queryParams("without").stream().map(HistoryQuestions::seq).collect(Collectors.toSet()),
                call.queryParams("with").stream()
                        .flatMap(HistoryQuestions::steps)
                        .toList(),
                call.queryParam("workload"));
        if (changes.set().isEmpty()
                && changes.without().isEmpty()
                && changes.with().isEmpty()) {
            throw wrong("Say what is to be different, with set, without or with.");
        }
        return history -> WhatIf.of(history, changes, null);
    }

    /** A misspelt one would give the answer to another question. */
    private static void allow(Context call, String... names) {
        for (String given : call.queryParamMap().keySet()) {
            if (!given.isEmpty() && !List.of(names).contains(given)) {
                throw wrong("There is no parameter " + Names.printable(given) + ". These are taken: "
                        + String.join(", ", names) + ".");
            }
        }
    }

    private static Moment moment(Context call, String name, String otherwise) {
        String text = Paging.parameter(call, name, otherwise);
        try {
            return Moments.parse(text, System::currentTimeMillis, ZoneOffset.UTC);
        } catch (IllegalArgumentException e) {
            throw wrong(name + "=" + text + " " + e.getMessage() + ".");
        }
    }

    private static Assignment assignment(String text) {
        try {
            return Assignment.parse(text);
        } catch (IllegalArgumentException e) {
            throw wrong("set=" + text + ": " + e.getMessage());
        }
    }

    private static long seq(String text) {
        Long seq = Longs.tryParse(text);
        if (seq == null || seq < 1) {
            throw wrong("without=" + text + " is no sequence number. The history has each input's.");
        }
        return seq;
    }

    private static Stream<Step> steps(String text) {
        try {
            return StepFiles.read("with", new ByteArrayInputStream(text.getBytes(UTF_8)), number -> "what-if-" + number)
                    .stream();
        } catch (StepFileException e) {
            throw wrong(String.valueOf(e.getMessage()));
        }
    }

    private static Problem wrong(String message) {
        return new Problem(HttpStatus.BAD_REQUEST, message);
    }
}
