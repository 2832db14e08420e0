package dev.berth.streams.http;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.report.Phase;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.streams.history.Readers;
import dev.berth.streams.monitor.Monitor;
import dev.berth.streams.monitor.PoolMonitor;
import dev.berth.streams.monitor.Suspension;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about pools. Each is answered here, or by the scheduler that has the pool. */
final class PoolRoutes {
    private static final String MOVING = "Pools are being handed over between schedulers";

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Pools(List<Listed> pools, @Nullable String next) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Listed(String pool, long seq, String scheduler, boolean suspended) {}

    private interface Answer {
        Object of(PoolView pool, Context call) throws InterruptedException;
    }

    private final Scheduler scheduler;
    private final Monitor monitor;
    private final PeerClient peers;
    private final Readers readers;
    private final ObjectMapper json = new ObjectMapper();

    PoolRoutes(Scheduler scheduler, Monitor monitor, PeerClient peers, Readers readers) {
        this.readers = readers;
        this.scheduler = scheduler;
        this.monitor = monitor;
        this.peers = peers;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/v1/pools", this::list);
        add(routes, "", (pool, call) -> pool.summary());
        add(routes, "/nodes", (pool, call) -> pool.nodes(Paging.of(call), nodeState(call)));
        add(
                routes,
                "/workloads",
                (pool, call) ->
                        pool.workloads(Paging.of(call), onlyWaiting(call), phase(call), call.queryParam("node")));
        add(routes, "/groups", (pool, call) -> pool.groups(Paging.of(call)));
        add(routes, "/decisions", (pool, call) -> pool.decisions());
        addHistory(routes, "/workloads/{workload}/why", HistoryQuestions::why);
        addHistory(routes, "/forecast", HistoryQuestions::forecast);
        addHistory(routes, "/history", HistoryQuestions::history);
        addHistory(routes, "/timeline", HistoryQuestions::timeline);
        addHistory(routes, "/what-if", HistoryQuestions::whatIf);
    }

    private void addHistory(
            RoutesConfig routes, String part, Function<Context, Function<PoolHistory, Object>> question) {
        add(routes, part, (pool, call) -> readers.ask(pool.name(), pool.footprintBytes(), question.apply(call)));
    }

    private void add(RoutesConfig routes, String part, Answer question) {
        routes.get("/v1/pools/{pool}" + part, call -> answer(call, question));
    }

    private void answer(Context call, Answer question) throws InterruptedException {
        String pool = call.pathParam("pool");
        Stores stores = stores();
        monitor.suspensionOf(pool).ifPresent(suspension -> {
            throw Problem.suspended("The pool is suspended.", suspension);
        });
        PoolMonitor here = monitor.pools().get(pool);
        if (here != null) {
            PoolView view = new PoolView(pool, stores, here);
            if (!view.exists()) {
                throw noPool(pool);
            }
            Replies.json(call, HttpStatus.OK, question.of(view, call));
        } else if (stores.isHere(pool)) {
            requireSettled();
            throw noPool(pool);
        } else if (PeerClient.isForwarded(call)) {
            throw Problem.passing(MOVING + ", or two have the same address, " + stores.ownAddress());
        } else {
            Replies.relay(call, peers.ask(stores.addressOf(pool).orElseThrow(() -> Problem.passing(MOVING)), call));
        }
    }

    private void list(Context call) throws IOException, InterruptedException {
        Paging paging = Paging.of(call);
        Stores stores = stores();
        requireSettled();
        NavigableMap<String, Listed> found = new TreeMap<>();
        paging.among(monitor.pools())
                .map(pool -> new PoolView(pool.getKey(), stores, pool.getValue()))
                .filter(PoolView::exists)
                .limit(paging.limit() + 1L)
                .forEach(pool ->
                        found.put(pool.name(), new Listed(pool.name(), pool.seq(), stores.ownAddress(), false)));
        for (Suspension suspension : monitor.suspensions()) {
            paging.among(suspension.pools())
                    .filter(pool -> pool.getValue().seq() > 0)
                    .forEach(pool -> found.put(
                            pool.getKey(),
                            new Listed(pool.getKey(), pool.getValue().seq(), stores.ownAddress(), true)));
        }
        boolean more = false;
        for (String address : PeerClient.isForwarded(call) ? List.<String>of() : stores.otherAddresses()) {
            HttpResponse<byte[]> answer = peers.ask(address, call);
            if (answer.statusCode() != HttpStatus.OK.getCode()) {
                Replies.relay(call, answer);
                return;
            }
            Pools theirs = json.readValue(answer.body(), Pools.class);
            theirs.pools().forEach(pool -> found.put(pool.pool(), pool));
            more |= theirs.next() != null;
        }
        Paging.Page<Listed> page = paging.take(found.values().stream(), Listed::pool);
        Replies.json(
                call,
                HttpStatus.OK,
                new Pools(page.items(), page.next() == null && more ? found.lastKey() : page.next()));
    }

    private Stores stores() {
        return scheduler.stores().orElseThrow(() -> Problem.passing("The scheduler is starting"));
    }

    /** Until then, a pool that it lacks may be one that it has yet to restore. */
    private void requireSettled() {
        scheduler.whyUnsettled().ifPresent(cause -> {
            throw Problem.passing("The scheduler is not ready (" + cause + ")");
        });
    }

    private static boolean onlyWaiting(Context call) {
        return switch (Paging.parameter(call, "waiting", "false")) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new Problem(HttpStatus.BAD_REQUEST, "waiting must be true or false.");
        };
    }

    private static @Nullable Phase phase(Context call) {
        String word = state(call, Stream.of(Phase.values()).map(Words::of).toList());
        return Stream.of(Phase.values())
                .filter(it -> Words.of(it).equals(word))
                .findAny()
                .orElse(null);
    }

    private static @Nullable String nodeState(Context call) {
        return state(
                call,
                Stream.concat(Stream.<Enum<?>>of(Liveness.values()), Stream.of(NodeMode.values()))
                        .map(Words::of)
                        .toList());
    }

    private static @Nullable String state(Context call, List<String> words) {
        String word = call.queryParam("state");
        if (word != null && !words.contains(word)) {
            throw new Problem(HttpStatus.BAD_REQUEST, "state must be one of " + String.join(", ", words) + ".");
        }
        return word;
    }

    private static Problem noPool(String pool) {
        return new Problem(
                HttpStatus.NOT_FOUND, "There is no pool " + Names.printable(pool) + ". GET /v1/pools lists them.");
    }
}
