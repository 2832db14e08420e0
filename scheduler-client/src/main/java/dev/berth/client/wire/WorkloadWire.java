package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import com.google.common.primitives.Booleans;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.schemas.avro.IfNodeLost;
import dev.berth.schemas.avro.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Workloads' definitions. */
final class WorkloadWire {
    private WorkloadWire() {}

    static Workload toAvro(WorkloadSpec spec) {
        return toAvro(WorkloadChange.of(spec));
    }

    static Workload toAvro(WorkloadChange change) {
        WorkloadSpec spec = change.spec();
        Recovery recovery = spec.recovery();
        // Avro's own builder copies each default, and every workload that is stored comes this way.
        Workload avro = new Workload();
        avro.setName(spec.name());
        avro.setKind(symbol(spec.kind(), dev.berth.schemas.avro.WorkloadKind.class));
        avro.setDemand(spec.demand().thousandths());
        avro.setLabels(spec.labels());
        avro.setDurationMs(ifPresent(spec.duration(), Duration::toMillis));
        avro.setTimeLimitMs(ifPresent(spec.timeLimit(), Duration::toMillis));
        avro.setWithin(spec.within());
        avro.setRequireDevice(spec.requireDevice());
        avro.setNotBeforeMs(ifPresent(spec.notBefore(), Instant::toEpochMilli));
        avro.setInstances(spec.instances() instanceof InstanceCount.Fixed fixed ? fixed.count() : null);
        avro.setAllNodes(spec.instances() instanceof InstanceCount.All);
        avro.setPerNode(spec.instances() instanceof InstanceCount.PerNode perNode ? perNode.counts() : null);
        avro.setMaxPerNode(spec.maxPerNode());
        avro.setSpread(spec.spread());
        avro.setGang(spec.gang());
        avro.setOnly(spec.only());
        avro.setNever(spec.never());
        avro.setRequire(spec.require());
        avro.setPrefer(
                each(spec.prefer(), it -> new dev.berth.schemas.avro.Preference(it.node(), it.where(), it.score())));
        avro.setWith(each(spec.with(), WorkloadWire::affinityToAvro));
        avro.setApart(each(spec.apart(), WorkloadWire::affinityToAvro));
        avro.setAfter(each(spec.after(), WorkloadWire::dependencyToAvro));
        avro.setMigrate(spec.migrate());
        avro.setPriority(spec.priority());
        avro.setStickiness(spec.stickiness());
        avro.setPreemptible(spec.preemptible());
        avro.setGroup(spec.group());
        avro.setUser(spec.user());
        avro.setCounters(spec.counters().thousandths());
        avro.setFrozen(spec.frozen());
        avro.setMaxUnavailable(recovery.maxUnavailable());
        avro.setMaxSurge(recovery.maxSurge());
        avro.setMaxFailures(recovery.maxFailures());
        avro.setFailureTimeoutMs(recovery.failureTimeout().toMillis());
        avro.setRetries(recovery.retries());
        avro.setIfNodeLost(
                recovery.ifNodeLost() == null ? IfNodeLost.DEFAULT : symbol(recovery.ifNodeLost(), IfNodeLost.class));
        avro.setMinReadyMs(recovery.minReady().toMillis());
        avro.setStartFailureIsFatal(recovery.startFailureIsFatal());
        avro.setRun(ifPresent(spec.run(), WorkloadWire::runToAvro));
        avro.setStopped(change.stopped());
        avro.setRunningOn(change.runningOn());
        avro.setPromotedOn(change.promotedOn());
        avro.setPromote(ifPresent(
                spec.promote(),
                it -> new dev.berth.schemas.avro.Promotion(
                        it.count(),
                        it.score(),
                        each(it.with(), WorkloadWire::affinityToAvro),
                        each(it.after(), WorkloadWire::dependencyToAvro))));
        return avro;
    }

    static WorkloadChange change(Workload avro) {
        return new WorkloadChange(spec(avro), avro.getStopped(), avro.getRunningOn(), avro.getPromotedOn());
    }

    static WorkloadSpec spec(Workload avro) {
        return WorkloadSpec.named(avro.getName())
                .kind(symbol(avro.getKind(), WorkloadKind.class))
                .demand(Interned.amounts(avro.getDemand()))
                .labels(avro.getLabels())
                .duration(ifPresent(avro.getDurationMs(), Duration::ofMillis))
                .timeLimit(ifPresent(avro.getTimeLimitMs(), Duration::ofMillis))
                .within(avro.getWithin())
                .requireDevice(avro.getRequireDevice())
                .notBefore(ifPresent(avro.getNotBeforeMs(), Instant::ofEpochMilli))
                .instances(instances(avro))
                .maxPerNode(avro.getMaxPerNode())
                .spread(avro.getSpread())
                .gang(avro.getGang())
                .only(avro.getOnly())
                .never(avro.getNever())
                .require(avro.getRequire())
                .prefer(each(avro.getPrefer(), it -> new Preference(it.getNode(), it.getWhere(), it.getScore())))
                .with(each(avro.getWith(), WorkloadWire::affinity))
                .apart(each(avro.getApart(), WorkloadWire::affinity))
                .after(each(avro.getAfter(), WorkloadWire::dependency))
                .migrate(avro.getMigrate())
                .priority(avro.getPriority())
                .stickiness(avro.getStickiness())
                .preemptible(avro.getPreemptible())
                .group(ifPresent(avro.getGroup(), Interned::name))
                .user(ifPresent(avro.getUser(), Interned::name))
                .counters(Interned.amounts(avro.getCounters()))
                .frozen(avro.getFrozen())
                .recovery(Interned.recovery(new Recovery(
                        avro.getMaxUnavailable(),
                        avro.getMaxFailures(),
                        Duration.ofMillis(avro.getFailureTimeoutMs()),
                        avro.getRetries(),
                        ifNodeLost(avro.getIfNodeLost()),
                        Duration.ofMillis(avro.getMinReadyMs()),
                        avro.getStartFailureIsFatal(),
                        avro.getMaxSurge())))
                .run(ifPresent(avro.getRun(), WorkloadWire::run))
                .promote(ifPresent(
                        avro.getPromote(),
                        it -> new Promotion(
                                it.getCount(),
                                it.getScore(),
                                each(it.getWith(), WorkloadWire::affinity),
                                each(it.getAfter(), WorkloadWire::dependency))))
                .build();
    }

    static Recovery.@Nullable IfNodeLost ifNodeLost(IfNodeLost avro) {
        return avro == IfNodeLost.DEFAULT ? null : symbol(avro, Recovery.IfNodeLost.class);
    }

    static dev.berth.schemas.avro.Run runToAvro(Run run) {
        if (run instanceof Run.Ocf ocf) {
            return new dev.berth.schemas.avro.Run(
                    ocf.agent(),
                    ocf.params(),
                    null,
                    timesToAvro(ocf.timeouts()),
                    Map.of(),
                    null,
                    timesToAvro(ocf.intervals()),
                    null);
        }
        return run instanceof Run.Command command
                ? new dev.berth.schemas.avro.Run(
                        null, Map.of(), command.argv(), Map.of(), command.env(), command.cwd(), Map.of(), null)
                : new dev.berth.schemas.avro.Run(
                        null, Map.of(), null, Map.of(), Map.of(), null, Map.of(), ((Run.Systemd) run).unit());
    }

    static Run run(dev.berth.schemas.avro.Run avro) {
        boolean ofOcf = avro.getOcf() != null
                || !avro.getParams().isEmpty()
                || !avro.getTimeoutsMs().isEmpty()
                || !avro.getIntervalsMs().isEmpty();
        boolean ofCommand = avro.getCommand() != null || !avro.getEnv().isEmpty() || avro.getCwd() != null;
        if (Booleans.countTrue(ofOcf, ofCommand, avro.getSystemd() != null) == 1) {
            if (avro.getOcf() != null) {
                return new Run.Ocf(
                        avro.getOcf(), avro.getParams(), times(avro.getTimeoutsMs()), times(avro.getIntervalsMs()));
            }
            if (avro.getCommand() != null) {
                return new Run.Command(avro.getCommand(), avro.getEnv(), avro.getCwd());
            }
            if (avro.getSystemd() != null) {
                return new Run.Systemd(avro.getSystemd());
            }
        }
        throw new RefusedException(Run.EITHER_KIND);
    }

    private static Map<String, Long> timesToAvro(Map<Run.OcfAction, Duration> times) {
        Map<String, Long> avro = new TreeMap<>();
        times.forEach((action, time) -> avro.put(action.word(), time.toMillis()));
        return avro;
    }

    private static Map<Run.OcfAction, Duration> times(Map<String, Long> avro) {
        Map<Run.OcfAction, Duration> times = new EnumMap<>(Run.OcfAction.class);
        avro.forEach((action, ms) -> times.put(Run.OcfAction.named(action), Duration.ofMillis(ms)));
        return times;
    }

    private static InstanceCount instances(Workload avro) {
        Integer count = avro.getInstances();
        if (Booleans.countTrue(count != null, avro.getAllNodes(), avro.getPerNode() != null) > 1) {
            throw new RefusedException("give only one of instances, allNodes and perNode");
        }
        if (avro.getPerNode() != null) {
            return new InstanceCount.PerNode(avro.getPerNode());
        }
        if (avro.getAllNodes()) {
            return new InstanceCount.All();
        }
        return count == null || count == 1 ? InstanceCount.ONE : new InstanceCount.Fixed(count);
    }

    private static dev.berth.schemas.avro.Affinity affinityToAvro(Affinity rule) {
        return new dev.berth.schemas.avro.Affinity(
                rule.workload(),
                rule.labels(),
                rule.by(),
                rule.score(),
                rule.pulls(),
                WireFields.roleToAvro(rule.role()));
    }

    private static Affinity affinity(dev.berth.schemas.avro.Affinity avro) {
        return new Affinity(
                avro.getWorkload(),
                avro.getLabels(),
                avro.getBy(),
                avro.getScore(),
                avro.getPulls(),
                WireFields.role(avro.getRole()));
    }

    private static dev.berth.schemas.avro.Dependency dependencyToAvro(Dependency it) {
        return new dev.berth.schemas.avro.Dependency(
                it.workloads(), it.count(), it.startOnly(), WireFields.roleToAvro(it.role()));
    }

    private static Dependency dependency(dev.berth.schemas.avro.Dependency it) {
        return new Dependency(it.getWorkloads(), it.getCount(), it.getStartOnly(), WireFields.role(it.getRole()));
    }
}
