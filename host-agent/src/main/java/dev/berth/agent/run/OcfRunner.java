package dev.berth.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Run;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Figures;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives an OCF resource agent, with the environment that Pacemaker gives one. */
final class OcfRunner implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(OcfRunner.class);
    private static final String TIMEOUT = "CRM_meta_timeout";
    private static final String EXIT_REASON = "ocf-exit-reason:";
    private static final Pattern PARAM = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*");
    private static final int OUTPUT_SEARCHED = 64 * 1024;

    private enum Verb {
        START,
        STOP,
        MONITOR,
        MIGRATE_TO,
        MIGRATE_FROM;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Result(OcfExit exit, String detail) {}

    private final Runners host;
    private final Copy copy;
    private final Run.Ocf run;
    private final FenceDeadline deadline;

    OcfRunner(Runners host, Copy copy, Run.Ocf run, FenceDeadline deadline) {
        this.host = host;
        this.copy = copy;
        this.run = run;
        this.deadline = deadline;
    }

    static void checkParams(Map<String, String> params) throws Failure {
        for (String name : params.keySet()) {
            if (!PARAM.matcher(name).matches()) {
                throw new Failure("\"" + name + "\" cannot be the name of a resource agent's parameter");
            }
        }
        if (!params.getOrDefault(TIMEOUT, "1").matches("[1-9][0-9]{0,9}")) {
            throw new Failure(TIMEOUT + " must be a number of milliseconds, such as 90000");
        }
    }

    @Override
    public void start(boolean adopt, @Nullable String migrateFrom) throws IOException, InterruptedException {
        if (migrateFrom != null) {
            Result arrival = act(Verb.MIGRATE_FROM, migration(migrateFrom, host.node));
            if (arrival.exit() == OcfExit.SUCCESS) {
                return;
            }
            warnOfColdMove(arrival);
            stop(null);
        } else if (adopt && act(Verb.MONITOR, Map.of()).exit().isRunning()) {
            return;
        }
        Result result = act(Verb.START, Map.of());
        if (!result.exit().isRunning()) {
            throw new Failure(result.detail());
        }
    }

    @Override
    public Health check() throws IOException, InterruptedException {
        Result result = act(Verb.MONITOR, Map.of("interval", Long.toString(host.monitorInterval.toMillis())));
        if (result.exit().isRunning()) {
            return Health.RUNNING;
        }
        return new Health(result.exit() == OcfExit.NOT_RUNNING ? State.ABSENT : State.FAILED, result.detail());
    }

    @Override
    public void stop(@Nullable String migrateTo) throws IOException, InterruptedException {
        if (migrateTo != null) {
            Result departure = act(Verb.MIGRATE_TO, migration(host.node, migrateTo));
            if (departure.exit() != OcfExit.SUCCESS) {
                warnOfColdMove(departure);
            }
        }
        Result result = act(Verb.STOP, Map.of());
        if (!isStopped(result) && deadline.mustStop()) {
            mark(Verb.START).killAll();
            result = act(Verb.STOP, Map.of());
        }
        if (!isStopped(result)) {
            throw new Failure(result.detail());
        }
    }

    /** An agent that refuses its parameters refuses to stop too, and a typing slip must not leave a copy stuck. */
    private boolean isStopped(Result result) {
        return result.exit() == OcfExit.SUCCESS
                || result.exit() == OcfExit.NOT_RUNNING
                || (result.exit().isRefusal() && !copy.hasRun());
    }

    private Result act(Verb verb, Map<String, String> meta) throws IOException, InterruptedException {
        if (verb != Verb.STOP && deadline.mustStop()) {
            return new Result(OcfExit.ERROR, verb.word() + " was left out, since the lease ran out");
        }
        Path underWay = host.paths.folder(copy.instance()).resolve("action");
        endOrphan(underWay);
        Duration timeout = run.params().containsKey(TIMEOUT)
                ? Duration.ofMillis(Long.parseLong(run.params().get(TIMEOUT)))
                : host.timeout;
        File log = host.paths.log(copy.instance()).toFile();
        long logged = log.length();
        Process process = process(verb, meta, timeout).start();
        note(underWay, process.pid() + " " + mark(verb).token());
        Stopwatch running = Stopwatch.createStarted();
        boolean forced = false;
        while (!process.waitFor(Runners.POLL.toMillis(), TimeUnit.MILLISECONDS)) {
            boolean late = running.elapsed().compareTo(timeout) > 0;
            if (late || (verb != Verb.STOP && deadline.mustStop())) {
                mark(verb).killAll();
                String why = late ? " took more than " + Figures.duration(timeout) : " was cut short by the lease";
                return new Result(OcfExit.ERROR, verb.word() + why);
            }
            if (!forced && deadline.mustKill()) {
                forced = mark(Verb.START).killAll();
            }
        }
        OcfExit exit = OcfExit.of(process.exitValue());
        return new Result(
                exit,
                verb.word() + " returned " + process.exitValue() + " (" + exit.words + ")" + exitReason(log, logged));
    }

    private ProcessBuilder process(Verb verb, Map<String, String> meta, Duration timeout) throws IOException {
        AllowList.ResourceAgent agent = host.allowed.locate(run.agent());
        ProcessBuilder builder = host.process(
                        copy, mark(verb), List.of(agent.file().toString(), verb.word()))
                .redirectInput(new File("/dev/null"));
        Map<String, String> variables = builder.environment();
        String name = StatePaths.plain(copy.instance().workload());
        int number = copy.instance().number();
        run.params().forEach((key, value) -> variables.put("OCF_RESKEY_" + key, value));
        variables.put("OCF_ROOT", host.allowed.ocfRoot().toString());
        variables.put("OCF_RA_VERSION_MAJOR", "1");
        variables.put("OCF_RA_VERSION_MINOR", "1");
        variables.put("OCF_RESOURCE_INSTANCE", number == 0 ? name : name + ":" + number);
        variables.put("OCF_RESOURCE_PROVIDER", agent.provider());
        variables.put("OCF_RESOURCE_TYPE", agent.type());
        variables.put("OCF_EXIT_REASON_PREFIX", EXIT_REASON);
        variables.put("OCF_RESKEY_" + TIMEOUT, Long.toString(timeout.toMillis()));
        variables.put("OCF_RESKEY_CRM_meta_interval", "0");
        variables.put("OCF_RESKEY_CRM_meta_on_node", StatePaths.plain(host.node));
        meta.forEach((key, value) -> variables.put("OCF_RESKEY_CRM_meta_" + key, value));
        if (!variables.containsKey("HA_RSCTMP")) {
            variables.put(
                    "HA_RSCTMP",
                    Files.createDirectories(host.paths.ocfScratch()).toString());
        }
        return builder;
    }

    /** The daemons that a start leaves keep its mark, so ending another action never touches them. */
    private ProcessMarker mark(Verb verb) {
        return new ProcessMarker(
                copy.token() + (verb == Verb.START || verb == Verb.MIGRATE_FROM ? "" : "-" + verb.word()));
    }

    /** An action whose agent was killed would race the next one: a start could finish after its stop. */
    private static void endOrphan(Path underWay) throws IOException, InterruptedException {
        List<String> words =
                Files.exists(underWay) ? Splitter.on(' ').splitToList(Files.readString(underWay)) : List.of();
        Long pid = words.size() == 2 ? Longs.tryParse(words.get(0)) : null;
        if (pid != null && new ProcessMarker(words.get(1)).isOn(pid)) {
            new ProcessMarker(words.get(1)).killAll();
        }
    }

    private static void note(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            // A full disk must not keep a resource from stopping.
            LOG.warn("Cannot write {}: {}", file, e.getMessage());
        }
    }

    private static String exitReason(File log, long from) throws IOException {
        try (InputStream in = Files.newInputStream(log.toPath())) {
            in.skipNBytes(Math.min(log.length(), Math.max(from, log.length() - OUTPUT_SEARCHED)));
            return new String(in.readNBytes(OUTPUT_SEARCHED), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(EXIT_REASON))
                    .map(line -> ": " + line.substring(EXIT_REASON.length()))
                    .reduce("", (earlier, later) -> later);
        }
    }

    private static Map<String, String> migration(String source, String target) {
        return Map.of("migrate_source", StatePaths.plain(source), "migrate_target", StatePaths.plain(target));
    }

    private void warnOfColdMove(Result result) {
        LOG.warn("{} moves by a stop and a start: {}", copy.instance(), Names.printable(result.detail()));
    }
}
