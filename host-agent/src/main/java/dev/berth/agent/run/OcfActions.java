package dev.berth.agent.run;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.berth.agent.cluster.StandIns;
import dev.berth.agent.cluster.WriteFile;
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
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.xml.stream.XMLStreamException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs single actions of one copy's resource agent, with the environment that Pacemaker gives one. */
final class OcfActions {
    static final String TIMEOUT = "CRM_meta_timeout";

    private static final Logger LOG = LoggerFactory.getLogger(OcfRunner.class);
    private static final String EXIT_REASON = "ocf-exit-reason:";
    private static final int LONGEST_META_DATA = 1 << 20;

    /**
     * What an action has.
     *
     * @param limit after which it is killed
     * @param told what it plans with
     * @param hurried whether that allows for the lease's end. If not, the action is cut short there
     */
    record Time(Duration limit, Duration told, boolean hurried) {}

    record Result(OcfExit exit, String cause, boolean cutShort) {}

    /** One version of a resource agent's file. */
    record Version(Path file, FileTime changed) {}

    private final Runners host;
    private final Copy copy;
    private final Run.Ocf run;
    private final FenceDeadline deadline;
    private final Path folder;
    private final boolean forStray;
    private final Path writes;

    /** What is written during a probe for a stray is dropped, since it would speak for the copies that are wanted. */
    OcfActions(Runners host, Copy copy, Run.Ocf run, FenceDeadline deadline, boolean forStray) {
        this.host = host;
        this.copy = copy;
        this.run = run;
        this.deadline = deadline;
        this.forStray = forStray;
        folder = forStray ? host.paths.probe(copy.instance().workload()) : host.paths.folder(copy.instance());
        writes = forStray ? folder.resolve("writes") : host.paths.writes(copy.instance());
    }

    /** What a start leaves keeps its mark, so ending another action never touches it. */
    private ProcessMarker daemons() {
        return new ProcessMarker(copy.token());
    }

    /** False if some outlast it. A change of role may start a daemon too, as when a database is restarted for it. */
    boolean killDaemons() throws InterruptedException {
        boolean gone = daemons().killAll();
        for (OcfVerb verb : copy.copies() != null ? List.of(OcfVerb.PROMOTE, OcfVerb.DEMOTE) : List.<OcfVerb>of()) {
            gone &= mark(verb).killAll();
        }
        return gone;
    }

    Result run(OcfVerb verb, Map<String, String> meta, Time time) throws IOException, InterruptedException {
        if (verb != OcfVerb.STOP && verb != OcfVerb.DEMOTE && time.hurried()) {
            return new Result(OcfExit.NO_ANSWER, verb.word + " was left out, since the lease ran out", true);
        }
        ProcessBuilder builder = process(verb);
        Map<String, String> variables = builder.environment();
        variables.put("OCF_RESKEY_crm_feature_set", StandIns.FEATURE_SET);
        CloneVariables.of(copy).forEach((key, value) -> variables.put("OCF_RESKEY_CRM_meta_" + key, value));
        run.params().forEach((key, value) -> variables.put("OCF_RESKEY_" + key, value));
        variables.put("OCF_RESKEY_" + TIMEOUT, Long.toString(time.told().toMillis()));
        variables.put("OCF_RESKEY_CRM_meta_interval", "0");
        variables.put("OCF_RESKEY_CRM_meta_on_node", StatePaths.plain(host.node));
        meta.forEach((key, value) -> variables.put("OCF_RESKEY_CRM_meta_" + key, value));
        try (WriteFile written = new WriteFile(writes, copy.instance(), forStray ? null : host.attributes)) {
            return await(verb, builder, time, written::pass);
        }
    }

    /** It is asked for once for each version of the resource agent, and never when there is no time. */
    OcfMetaData metaData() throws IOException, InterruptedException {
        Path file = host.allowed.locate(run.agent()).file();
        if (!Files.exists(file)) {
            return OcfMetaData.NONE;
        }
        Version version = new Version(file, Files.getLastModifiedTime(file));
        if (!host.metaData.containsKey(version) && !deadline.mustStop()) {
            Path xml = folder.resolve("meta-data.xml");
            try {
                ProcessBuilder builder = process(OcfVerb.META_DATA)
                        .redirectErrorStream(false)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .redirectOutput(xml.toFile());
                Result result =
                        await(OcfVerb.META_DATA, builder, new Time(host.timeout, host.timeout, false), () -> {});
                if (result.exit() != OcfExit.NO_ANSWER) {
                    host.metaData.put(version, parse(xml));
                }
                Files.delete(xml);
            } catch (IOException e) {
                // A full disk must not keep a resource from stopping.
                LOG.warn("Cannot get the meta-data of {}: {}", file, e.getMessage());
            }
        }
        return host.metaData.getOrDefault(version, OcfMetaData.NONE);
    }

    private OcfMetaData parse(Path xml) throws IOException {
        try (InputStream in = Files.newInputStream(xml)) {
            return OcfMetaData.parse(in.readNBytes(LONGEST_META_DATA));
        } catch (XMLStreamException e) {
            LOG.warn("{} has no valid meta-data, so it advises no timeouts", Names.printable(run.agent()));
            return OcfMetaData.NONE;
        }
    }

    private Result await(OcfVerb verb, ProcessBuilder builder, Time time, Runnable meanwhile)
            throws IOException, InterruptedException {
        Path underWay = folder.resolve("action");
        endOrphan(underWay);
        OutputLog log = host.log(copy.instance());
        long logged = log.length();
        Process process = builder.start();
        note(underWay, process.pid() + " " + mark(verb).token());
        Stopwatch running = Stopwatch.createStarted();
        boolean forced = false;
        while (!process.waitFor(Runners.POLL.toMillis(), TimeUnit.MILLISECONDS)) {
            meanwhile.run();
            boolean cutShort = !time.hurried() && deadline.mustStop();
            if (cutShort || running.elapsed().compareTo(time.limit()) > 0) {
                mark(verb).killAll();
                String why =
                        cutShort ? " was cut short by the lease" : " timed out after " + Figures.duration(time.limit());
                return new Result(OcfExit.NO_ANSWER, verb.word + why, cutShort);
            }
            if (!forced && deadline.mustKill()) {
                forced = killDaemons();
            }
        }
        OcfExit exit = OcfExit.of(process.exitValue());
        String name = ExitStatus.signal(process.exitValue()).orElse(exit.words);
        return new Result(
                exit,
                verb.word + " returned " + process.exitValue() + " (" + name + ")" + exitReason(log.since(logged)),
                false);
    }

    private ProcessBuilder process(OcfVerb verb) throws IOException {
        AllowList.ResourceAgent agent = host.allowed.locate(run.agent());
        List<String> argv = List.of(agent.file().toString(), verb.word);
        Files.createDirectories(folder);
        ProcessBuilder builder = host.process(
                        copy, mark(verb), verb.leavesDaemons() ? host.prepareStart(copy, argv) : argv)
                .redirectInput(new File("/dev/null"));
        Map<String, String> variables = builder.environment();
        variables.putAll(GrantVariables.over(Map.of(), copy));
        StandIns.addTo(variables, host.paths, host.node, writes);
        variables.put("OCF_ROOT", host.allowed.ocfRoot().toString());
        variables.put("OCF_RA_VERSION_MAJOR", "1");
        variables.put("OCF_RA_VERSION_MINOR", "1");
        variables.put(
                "OCF_RESOURCE_INSTANCE", CloneVariables.name(copy.instance().workload(), copy.suffix()));
        variables.put("OCF_RESOURCE_PROVIDER", agent.provider());
        variables.put("OCF_RESOURCE_TYPE", agent.type());
        variables.put("OCF_EXIT_REASON_PREFIX", EXIT_REASON);
        if (!variables.containsKey("HA_RSCTMP")) {
            variables.put(
                    "HA_RSCTMP",
                    Files.createDirectories(host.paths.ocfScratch()).toString());
        }
        return builder;
    }

    private ProcessMarker mark(OcfVerb verb) {
        return verb.leavesDaemons() ? daemons() : new ProcessMarker(copy.token() + "-" + verb.word);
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

    private static String exitReason(String output) {
        return output.lines()
                .filter(line -> line.startsWith(EXIT_REASON))
                .map(line -> ": " + line.substring(EXIT_REASON.length()))
                .reduce("", (earlier, later) -> later);
    }
}
