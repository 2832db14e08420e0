package dev.berth.cli.fencer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.fencer.FenceRounds.End;
import dev.berth.cli.fencer.FenceRounds.Round;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.steps.FenceDevice;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Request;
import dev.berth.core.report.FenceNeed;
import dev.berth.replay.follow.LivePool;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a pool, and runs a round of tries for each node that is to be switched off, all at once. */
public final class Fencer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fencer.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(45);

    /** Another fencer may have a device where this one has none. */
    private static final Duration OTHERS_TURN = Duration.ofSeconds(5);

    /** One node, for as long as it needs fencing. Each fencer backs off by itself, so that one that fails starves no other. */
    private static final class Case {
        FenceNeed need;

        /** The pool's time when it last became due. */
        long dueMs;

        long notBeforeMs;

        /** Until the pool has come this far, it does not show the last round. */
        long notBeforeSeq;

        Duration pause = FIRST_PAUSE;
        boolean declined;

        @Nullable
        Future<Round> round;

        Case(FenceNeed need) {
            this.need = need;
        }
    }

    private final String ownNode;
    private final LivePool pool;
    private final FenceRequests requests;
    private final FenceRounds rounds;
    private final Map<String, Case> cases = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setNameFormat("fence-%d").setDaemon(true).build());
    private final Thread watcher = new Thread(this::run, "fencer");
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private volatile boolean closed;

    private Fencer(String name, String ownNode, List<FenceDevice> devices, LivePool pool, FenceRequests requests) {
        this.ownNode = ownNode;
        this.pool = pool;
        this.requests = requests;
        rounds = new FenceRounds(name, devices, requests, Fencer::log, () -> closed);
    }

    /** It has caught up with the pool when this returns. It never fences {@code ownNode}, as it could not tell of it. */
    public static Fencer start(
            Connection connection,
            String pool,
            String name,
            String ownNode,
            List<FenceDevice> devices,
            Supplier<Request.Builder> blank) {
        LivePool live = new LivePool(connection, pool);
        try {
            Fencer fencer = new Fencer(name, ownNode, devices, live, new FenceRequests(connection, pool, blank));
            fencer.noteGaps();
            fencer.watcher.start();
            return fencer;
        } catch (RuntimeException e) {
            live.close();
            throw e;
        }
    }

    public CompletionStage<RuntimeException> failure() {
        return failure;
    }

    /** Lets the devices that are running finish, since a node that is off unknown to the pool helps nobody. */
    @Override
    public void close() {
        closed = true;
        Uninterruptibles.joinUninterruptibly(watcher);
        threads.shutdown();
        if (Uninterruptibles.awaitTerminationUninterruptibly(threads, LONGEST_STOP)) {
            requests.close();
        }
    }

    private void noteGaps() {
        List<String> without = pool.definitions().nodes().keySet().stream()
                .filter(node -> whyNot(node) != null)
                .map(Names::printable)
                .toList();
        if (!without.isEmpty()) {
            LOG.warn("This fencer cannot fence {}: it has no device, or runs there", Figures.some(without));
        }
    }

    private void run() {
        try (pool) {
            boolean away = false;
            while (!closed) {
                try {
                    pool.lookIfDue(this::look);
                    if (!cases.isEmpty()) {
                        pool.lookAgain();
                    }
                    pool.poll(Fencer::logVerdict);
                    away = false;
                } catch (UnavailableException e) {
                    if (!away) {
                        LOG.warn("Nothing is fenced until this has passed: {}", e.getMessage());
                    }
                    away = true;
                    Uninterruptibles.sleepUninterruptibly(FIRST_PAUSE);
                }
            }
        } catch (RuntimeException e) {
            failure.complete(e);
        } catch (OutOfMemoryError e) {
            failure.complete(
                    new UnavailableException("out of memory. Give Java more, as in BERTH_JAVA_OPTS=-Xmx8g.", e));
        }
    }

    private void look(Engine engine) {
        long nowMs = pool.entryTimeMs();
        cases.values().forEach(it -> collect(it, nowMs));
        List<FenceNeed> needs = engine.fenceNeeds(nowMs);
        Set<String> needy = needs.stream().map(FenceNeed::node).collect(Collectors.toSet());
        cases.values().removeIf(it -> it.round == null && !needy.contains(it.need.node()));
        for (FenceNeed need : needs) {
            Case it = follow(need, nowMs);
            String claimant = need.state().claimant(nowMs);
            if (need.obstacle() == null
                    && it.round == null
                    && nowMs >= it.notBeforeMs
                    && engine.head().seq() >= it.notBeforeSeq
                    && (claimant == null || claimant.equals(rounds.fencer()))) {
                act(it, nowMs);
            }
        }
    }

    private Case follow(FenceNeed need, long nowMs) {
        Case known = cases.get(need.node());
        Case it = known != null ? known : new Case(need);
        if (known == null || known.need.ground() != need.ground() || known.need.obstacle() != need.obstacle()) {
            FenceNeed.Obstacle obstacle = need.obstacle();
            LOG.info(
                    "{} needs fencing, as {}{}",
                    Names.printable(need.node()),
                    need.ground().words(),
                    obstacle == null ? "" : ". It is left alone while " + obstacle.words());
            it.dueMs = nowMs;
            if (need.ground() == FenceNeed.Ground.ASKED) {
                it.notBeforeMs = 0;
                it.declined = false;
            }
        }
        it.need = need;
        cases.put(need.node(), it);
        return it;
    }

    private void act(Case it, long nowMs) {
        String node = it.need.node();
        String whyNot = whyNot(node);
        if (whyNot == null) {
            it.round = threads.submit(() -> rounds.run(node, false));
        } else if (!it.declined && nowMs >= it.dueMs + OTHERS_TURN.toMillis() && !isTriedByAnother(it)) {
            it.declined = true;
            it.round = threads.submit(() -> rounds.decline(node, whyNot));
        }
    }

    private static boolean isTriedByAnother(Case it) {
        FenceTry last = it.need.state().last();
        return last != null
                && last.device() != null
                && it.need.state().lastMs() >= it.dueMs - OTHERS_TURN.toMillis()
                && it.need.ground() != FenceNeed.Ground.ASKED;
    }

    private @Nullable String whyNot(String node) {
        if (node.equals(ownNode)) {
            return "it runs on that node";
        }
        return rounds.devicesOf(node).isEmpty() ? "it has no device for that node" : null;
    }

    private void collect(Case it, long nowMs) {
        if (it.round == null || !it.round.isDone()) {
            return;
        }
        Round round;
        try {
            round = requireNonNull(Futures.getDone(it.round));
        } catch (ExecutionException e) {
            // Only what no retry mends comes this far, such as a missing right. A fencer that seemed to work would be
            // worse.
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
        String node = Names.printable(it.need.node());
        it.round = null;
        it.notBeforeSeq = round.seq();
        it.notBeforeMs = nowMs + (round.end() == End.FAILED ? it.pause : FIRST_PAUSE).toMillis();
        it.declined &= round.end() == End.FAILED;
        switch (round.end()) {
            case FAILED -> {
                if (it.declined) {
                    LOG.error("{} is not fenced by this fencer, as {}", node, round.cause());
                } else if (it.need.ground() == FenceNeed.Ground.ASKED) {
                    LOG.error("Every device for {} failed", node);
                } else {
                    LOG.error("Every device for {} failed. Trying again in {}", node, Figures.duration(it.pause));
                }
                it.pause = Comparators.min(it.pause.multipliedBy(2), LONGEST_PAUSE);
            }
            case REFUSED -> LOG.info("The scheduler refused: {}", Names.printable(round.cause()));
            case UNANSWERED -> LOG.warn("Fencing of {} is held up: {}", node, round.cause());
            case SWITCHED_OFF -> it.pause = FIRST_PAUSE;
        }
    }

    private static void log(FenceTry it) {
        if (it.stage() == FenceTry.Stage.FAILED) {
            LOG.warn("{}", it.describe());
        } else {
            LOG.info("{}", it.describe());
        }
    }

    private static void logVerdict(Entry entry) {
        if (entry.event() instanceof NodeFact.FenceTried tried
                && (tried.attempt().stage() == FenceTry.Stage.RETURNED
                        || tried.attempt().stage() == FenceTry.Stage.LATE)) {
            LOG.warn("{}", tried.attempt().describe());
        }
    }
}
