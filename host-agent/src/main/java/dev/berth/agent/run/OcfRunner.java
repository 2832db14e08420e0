package dev.berth.agent.run;

import com.google.common.collect.Comparators;
import dev.berth.agent.plan.Notice;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Run;
import dev.berth.client.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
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

    OcfRunner(Runners host, Copy copy, Run.Ocf run, FenceDeadline deadline, boolean forStray) {
        this.host = host;
        this.copy = copy;
        this.run = run;
        this.deadline = deadline;
        actions = new OcfActions(host, copy, run, deadline, forStray);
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
        OcfActions.Result result = act(OcfVerb.START, own(Notice.Operation.START));
        if (!result.exit().isRunning()) {
            throw failure(result);
        }
    }

    @Override
    public Health check() throws IOException, InterruptedException {
        Map<String, String> meta = new HashMap<>();
        meta.put(
                "interval",
                Long.toString(copy.monitorInterval(host.monitorInterval).toMillis()));
        if (copy.hasRoles()) {
            meta.put("role", copy.mayBePromoted() ? "Promoted" : "Unpromoted");
        }
        return health(act(OcfVerb.MONITOR, meta));
    }

    @Override
    public void promote() throws IOException, InterruptedException {
        OcfActions.Result result = act(OcfVerb.PROMOTE, own(Notice.Operation.PROMOTE));
        if (!result.exit().isRunning()) {
            throw failure(result);
        }
    }

    @Override
    public void demote() throws IOException, InterruptedException {
        OcfActions.Result result = act(OcfVerb.DEMOTE, own(Notice.Operation.DEMOTE));
        if (!result.exit().isRunning() || result.exit().isPromoted()) {
            throw failure(result);
        }
    }

    @Override
    public void tell(Notice notice) throws InterruptedException {
        if (!copy.isNotified() || deadline.mustStop()) {
            return;
        }
        Map<String, String> meta = new HashMap<>(CloneVariables.of(copy, host.node, notice));
        meta.put("notify_type", notice.done() ? "post" : "pre");
        meta.put("notify_operation", CloneVariables.word(notice.operation()));
        try {
            OcfActions.Result result = act(OcfVerb.NOTIFY, meta);
            if (result.exit() != OcfExit.SUCCESS && result.exit() != OcfExit.UNIMPLEMENTED) {
                LOG.warn("{}: {}", copy.instance(), Names.printable(result.cause()));
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} cannot be notified: {}", copy.instance(), Names.printable(e.toString()));
        }
    }

    private Map<String, String> own(Notice.Operation operation) {
        return CloneVariables.of(copy, host.node, Notice.own(copy, host.node, operation, false));
    }

    private static Failure failure(OcfActions.Result result) {
        return result.exit().isHard() ? Failure.hard(result.cause()) : new Failure(result.cause());
    }

    @Override
    public void stop(@Nullable String migrateTo) throws IOException, InterruptedException {
        try {
            askToStop(migrateTo);
        } catch (IOException | RuntimeException e) {
            // Killing needs neither a disk nor a new process, which the stop may have lacked.
            if (deadline.mustStop()) {
                actions.killDaemons();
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
        Map<String, String> meta = own(Notice.Operation.STOP);
        OcfActions.Result result = act(OcfVerb.STOP, meta);
        if (result.cutShort()) {
            // It was told of more time than is now left.
            result = act(OcfVerb.STOP, meta);
        }
        if (!isStopped(result) && deadline.mustStop()) {
            actions.killDaemons();
            result = act(OcfVerb.STOP, meta);
        }
        if (!isStopped(result) && deadline.mustStop() && copy.mayBePromoted()) {
            // Some refuse to stop a primary, and the lease may have left no time to demote it.
            Duration limit = timeout(OcfVerb.DEMOTE);
            actions.run(OcfVerb.DEMOTE, own(Notice.Operation.DEMOTE), new OcfActions.Time(limit, limit, true));
            result = act(OcfVerb.STOP, meta);
        }
        if (!isStopped(result)) {
            throw new Failure(result.cause());
        }
        // A stop may succeed and leave processes, such as the workers of a master that was killed.
        if (!actions.killDaemons()) {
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
        if (hurried && verb == OcfVerb.DEMOTE) {
            // The stop has the other half.
            limit = Comparators.min(limit, deadline.graceLeft().dividedBy(2));
            if (limit.compareTo(Runners.POLL) < 0) {
                return new OcfActions.Result(OcfExit.NO_ANSWER, "demote was left out, since the lease ran out", true);
            }
            return actions.run(verb, meta, new OcfActions.Time(limit, Comparators.max(limit, LEAST_TOLD), true));
        }
        Duration told = hurried ? Comparators.min(limit, Comparators.max(deadline.graceLeft(), LEAST_TOLD)) : limit;
        return actions.run(verb, meta, new OcfActions.Time(limit, told, hurried));
    }

    private Duration timeout(OcfVerb verb) throws IOException, InterruptedException {
        Duration own = verb == OcfVerb.MONITOR
                ? copy.forMonitor(run.timeouts()).orElse(null)
                : run.timeouts().get(verb.word);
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
            return new Health(State.RUNNING, AckDetail.NONE, result.exit().isPromoted());
        }
        return new Health(
                result.exit() == OcfExit.NOT_RUNNING ? State.ABSENT : State.FAILED,
                new AckDetail(result.cause(), null, result.exit().isHard()),
                result.exit().isPromoted());
    }

    private static Map<String, String> migration(String source, String target) {
        return Map.of("migrate_source", StatePaths.plain(source), "migrate_target", StatePaths.plain(target));
    }

    private void warnOfColdMove(OcfActions.Result result) {
        LOG.warn("{} moves by a stop and a start: {}", copy.instance(), Names.printable(result.cause()));
    }
}
