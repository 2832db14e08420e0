package dev.berth.agent.run;

import com.google.common.collect.Comparators;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Run;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives an OCF resource agent: which actions it gets, with how much time, and what their results mean. */
final class OcfRunner implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(OcfRunner.class);
    private static final Pattern PARAM = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*");

    /** Resource agents count in whole seconds, and some take 0 for no limit. */
    private static final Duration LEAST_TOLD = Duration.ofSeconds(1);

    private final Runners host;
    private final Copy copy;
    private final Run.Ocf run;
    private final FenceDeadline deadline;
    private final OcfActions actions;

    OcfRunner(Runners host, Copy copy, Run.Ocf run, FenceDeadline deadline) {
        this.host = host;
        this.copy = copy;
        this.run = run;
        this.deadline = deadline;
        actions = new OcfActions(host, copy, run, deadline);
    }

    static void checkParams(Map<String, String> params) throws Failure {
        for (String name : params.keySet()) {
            if (!PARAM.matcher(name).matches()) {
                throw Failure.hard("\"" + name + "\" cannot be the name of a resource agent's parameter");
            }
        }
        if (!params.getOrDefault(OcfActions.TIMEOUT, "1").matches("[1-9][0-9]{0,9}")) {
            throw Failure.hard(OcfActions.TIMEOUT + " must be a number of milliseconds, such as 90000");
        }
    }

    @Override
    public Health probe() throws IOException, InterruptedException {
        return health(act(OcfVerb.MONITOR, Map.of()));
    }

    @Override
    public void start(@Nullable String migrateFrom) throws IOException, InterruptedException {
        if (migrateFrom != null) {
            OcfActions.Result arrival = act(OcfVerb.MIGRATE_FROM, migration(migrateFrom, host.node));
            if (arrival.exit() == OcfExit.SUCCESS) {
                return;
            }
            warnOfColdMove(arrival);
            stop(null);
        }
        OcfActions.Result result = act(OcfVerb.START, Map.of());
        if (!result.exit().isRunning()) {
            throw result.exit().isHard() ? Failure.hard(result.cause()) : new Failure(result.cause());
        }
    }

    @Override
    public Health check() throws IOException, InterruptedException {
        return health(act(OcfVerb.MONITOR, Map.of("interval", Long.toString(host.monitorInterval.toMillis()))));
    }

    @Override
    public void stop(@Nullable String migrateTo) throws IOException, InterruptedException {
        try {
            askToStop(migrateTo);
        } catch (IOException | RuntimeException e) {
            // Killing needs neither a disk nor a new process, which the stop may have lacked.
            if (deadline.mustStop()) {
                actions.daemons().killAll();
            }
            throw e;
        }
    }

    private void askToStop(@Nullable String migrateTo) throws IOException, InterruptedException {
        if (migrateTo != null) {
            OcfActions.Result departure = act(OcfVerb.MIGRATE_TO, migration(host.node, migrateTo));
            if (departure.exit() != OcfExit.SUCCESS) {
                warnOfColdMove(departure);
            }
        }
        OcfActions.Result result = act(OcfVerb.STOP, Map.of());
        if (result.cutShort()) {
            // It was told of more time than is now left.
            result = act(OcfVerb.STOP, Map.of());
        }
        if (!isStopped(result) && deadline.mustStop()) {
            actions.daemons().killAll();
            result = act(OcfVerb.STOP, Map.of());
        }
        if (!isStopped(result)) {
            throw new Failure(result.cause());
        }
        // A stop may succeed and leave processes, such as the workers of a master that was killed.
        if (!actions.daemons().killAll()) {
            throw new Failure("some of its processes outlast SIGKILL");
        }
    }

    /** An agent that refuses its parameters refuses to stop too, and a typing slip must not leave a copy stuck. */
    private boolean isStopped(OcfActions.Result result) {
        return result.exit() == OcfExit.SUCCESS
                || result.exit() == OcfExit.NOT_RUNNING
                || (result.exit().isRefusal() && !copy.hasRun());
    }

    private OcfActions.Result act(OcfVerb verb, Map<String, String> meta) throws IOException, InterruptedException {
        Duration limit = timeout(verb);
        boolean hurried = deadline.mustStop();
        Duration told = hurried ? Comparators.min(limit, Comparators.max(deadline.graceLeft(), LEAST_TOLD)) : limit;
        return actions.run(verb, meta, new OcfActions.Time(limit, told, hurried));
    }

    private Duration timeout(OcfVerb verb) throws IOException, InterruptedException {
        Duration own = run.timeouts().get(verb.word);
        if (own != null) {
            return own;
        }
        String forAll = run.params().get(OcfActions.TIMEOUT);
        return forAll != null
                ? Duration.ofMillis(Long.parseLong(forAll))
                : actions.metaData().timeout(verb).orElseGet(this::fallbackTimeout);
    }

    /** There is no time to ask for meta-data at a lease's end, and a long lease is meant to allow a slow stop. */
    private Duration fallbackTimeout() {
        return deadline.mustStop()
                ? Comparators.max(host.timeout, deadline.graceLeft().multipliedBy(2))
                : host.timeout;
    }

    private static Health health(OcfActions.Result result) {
        if (result.exit().isRunning()) {
            return Health.RUNNING;
        }
        return new Health(
                result.exit() == OcfExit.NOT_RUNNING ? State.ABSENT : State.FAILED,
                new AckDetail(result.cause(), null, result.exit().isHard()));
    }

    private static Map<String, String> migration(String source, String target) {
        return Map.of("migrate_source", StatePaths.plain(source), "migrate_target", StatePaths.plain(target));
    }

    private void warnOfColdMove(OcfActions.Result result) {
        LOG.warn("{} moves by a stop and a start: {}", copy.instance(), Names.printable(result.cause()));
    }
}
