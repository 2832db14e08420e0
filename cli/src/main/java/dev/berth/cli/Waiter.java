package dev.berth.cli;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.OutputText;
import dev.berth.client.live.UnavailableException;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Unsettled;
import dev.berth.replay.follow.Consequences;
import dev.berth.replay.follow.LivePool;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows a pool until something has come about, and says how far that is. It outlasts a restart of Kafka. */
final class Waiter {
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(10);
    private static final int SHOWN = 5;

    /** The JSON line for a wait for hosts. */
    record Confirmation(
            String pool, boolean confirmed, @Nullable String cause, List<Outstanding> unsettled) {}

    record Outstanding(
            String workload,
            int instance,
            String text,
            @Nullable String output) {}

    private final Terminal terminal;
    private final boolean json;
    private final Optional<Duration> timeout;
    private final Stopwatch waiting = Stopwatch.createStarted();
    private final Progress progress;
    private String state = "";
    private Consequences.Standing standing = new Consequences.Standing(List.of(), null, false);

    Waiter(Terminal terminal, boolean json, TimeoutOption timeout) {
        this.terminal = terminal;
        this.json = json;
        this.timeout = timeout.given();
        progress = new Progress(terminal);
    }

    /** Prints how it came out. Unless it is {@code patient}, it takes one look. */
    boolean awaitHosts(LivePool pool, Consequences consequences, boolean patient, String success) {
        boolean inTime = follow(pool, consequences::see, engine -> {
            standing = consequences.judge(engine, pool.nowMs());
            if (consequences.dependsOnTime()) {
                pool.lookAgain();
            }
            List<Unsettled> left = standing.unsettled();
            show(left.stream()
                    .min(Comparator.comparing(Unsettled::outlook))
                    .map(first -> first + (left.size() > 1 ? ", with " + (left.size() - 1) + " more to go" : ""))
                    .orElse("waiting for the scheduler"));
            return standing.done() || standing.cause() != null || !patient;
        });
        String cause = !inTime
                ? gaveUp()
                : standing.cause() != null || standing.done() ? standing.cause() : "it is not done yet";
        if (json) {
            terminal.json(new Confirmation(
                    pool.name(),
                    cause == null,
                    cause,
                    Lists.transform(
                            standing.unsettled(),
                            it -> new Outstanding(
                                    it.instance().workload(), it.instance().number(), it.text(), it.output()))));
        }
        if (cause != null) {
            tell(cause, standing.cause() != null);
        } else if (!json) {
            terminal.paragraph(Style.GOOD, success);
        }
        return cause == null;
    }

    private void tell(String cause, boolean isOfFirst) {
        List<Unsettled> left = standing.unsettled();
        terminal.note("berth: " + cause + ".");
        for (int i = 0; i < Math.min(SHOWN, left.size()); i++) {
            if (i > 0 || !isOfFirst) {
                terminal.note("  " + left.get(i));
            }
            OutputText.lines(left.get(i).output()).forEach(terminal::note);
        }
        if (!left.isEmpty()) {
            terminal.note("berth: " + (left.size() > SHOWN ? "there are " + (left.size() - SHOWN) + " more. " : "")
                    + "Nothing was undone. For more, run berth why "
                    + left.get(0).instance().workload());
        }
    }

    /** What progress is to say from now on. */
    void show(String now) {
        state = now;
    }

    String gaveUp() {
        return "gave up waiting after " + Figures.duration(timeout.orElseThrow()) + ", and the work goes on";
    }

    /** False if the time is up before the test holds. */
    boolean follow(LivePool pool, Consumer<Entry> onlooker, Predicate<Engine> isOver) {
        AtomicBoolean over = new AtomicBoolean();
        Stopwatch outage = Stopwatch.createUnstarted();
        terminal.flush();
        while (true) {
            pool.lookIfDue(engine -> over.set(isOver.test(engine)));
            if (over.get()
                    || timeout.filter(limit -> waiting.elapsed().compareTo(limit) > 0)
                            .isPresent()) {
                return over.get();
            }
            progress.show(() -> state);
            try {
                pool.poll(onlooker);
                outage.reset();
            } catch (UnavailableException e) {
                if (!outage.isRunning()) {
                    terminal.note("berth: " + e.getMessage() + " Still waiting.");
                    outage.start();
                } else if (outage.elapsed().compareTo(LONGEST_OUTAGE) > 0) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
            }
        }
    }
}
