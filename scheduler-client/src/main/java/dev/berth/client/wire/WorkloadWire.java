package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import com.google.common.primitives.Booleans;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.schemas.avro.IfNodeLost;
import dev.berth.schemas.avro.Workload;
import java.time.Duration;
import java.util.Map;

/** Workloads' definitions. */
final class WorkloadWire {
    private WorkloadWire() {}

    static Workload toAvro(WorkloadSpec spec) {
        return toAvro(WorkloadChange.of(spec));
    }

    static Workload toAvro(WorkloadChange change) {
        WorkloadSpec spec = change.spec();
        Recovery recovery = spec.recovery();
        return new Workload(
                spec.name(),
                symbol(spec.kind(), dev.berth.schemas.avro.WorkloadKind.class),
                spec.demand().thousandths(),
                spec.labels(),
                ifPresent(spec.duration(), Duration::toMillis),
                spec.instances() instanceof InstanceCount.Fixed fixed ? fixed.count() : null,
                spec.instances() instanceof InstanceCount.All,
                spec.instances() instanceof InstanceCount.PerNode perNode ? perNode.counts() : null,
                spec.maxPerNode(),
                spec.spread(),
                spec.gang(),
                spec.only(),
                spec.never(),
                spec.require(),
                each(spec.prefer(), it -> new dev.berth.schemas.avro.Preference(it.node(), it.where(), it.score())),
                each(spec.with(), WorkloadWire::affinityToAvro),
                each(spec.apart(), WorkloadWire::affinityToAvro),
                each(
                        spec.after(),
                        it -> new dev.berth.schemas.avro.Dependency(it.workloads(), it.count(), it.startOnly())),
                spec.migrate(),
                spec.priority(),
                spec.stickiness(),
                spec.preemptible(),
                spec.group(),
                spec.user(),
                spec.counters().thousandths(),
                spec.frozen(),
                recovery.maxUnavailable(),
                recovery.maxFailures(),
                recovery.failureTimeout().toMillis(),
                recovery.retries(),
                symbol(recovery.ifNodeLost(), IfNodeLost.class),
                ifPresent(spec.run(), WorkloadWire::runToAvro),
                change.stopped(),
                change.runningOn());
    }

    static WorkloadChange change(Workload avro) {
        return new WorkloadChange(spec(avro), avro.getStopped(), avro.getRunningOn());
    }

    static WorkloadSpec spec(Workload avro) {
        return new WorkloadSpec(
                avro.getName(),
                symbol(avro.getKind(), WorkloadKind.class),
                Interned.amounts(avro.getDemand()),
                avro.getLabels(),
                ifPresent(avro.getDurationMs(), Duration::ofMillis),
                instances(avro),
                avro.getMaxPerNode(),
                avro.getSpread(),
                avro.getGang(),
                avro.getOnly(),
                avro.getNever(),
                avro.getRequire(),
                each(avro.getPrefer(), it -> new Preference(it.getNode(), it.getWhere(), it.getScore())),
                each(avro.getWith(), WorkloadWire::affinity),
                each(avro.getApart(), WorkloadWire::affinity),
                each(avro.getAfter(), it -> new Dependency(it.getWorkloads(), it.getCount(), it.getStartOnly())),
                avro.getMigrate(),
                avro.getPriority(),
                avro.getStickiness(),
                avro.getPreemptible(),
                ifPresent(avro.getGroup(), Interned::name),
                ifPresent(avro.getUser(), Interned::name),
                Interned.amounts(avro.getCounters()),
                avro.getFrozen(),
                Interned.recovery(new Recovery(
                        avro.getMaxUnavailable(),
                        avro.getMaxFailures(),
                        Duration.ofMillis(avro.getFailureTimeoutMs()),
                        avro.getRetries(),
                        symbol(avro.getIfNodeLost(), Recovery.IfNodeLost.class))),
                ifPresent(avro.getRun(), WorkloadWire::run));
    }

    static dev.berth.schemas.avro.Run runToAvro(Run run) {
        return run instanceof Run.Ocf ocf
                ? new dev.berth.schemas.avro.Run(ocf.agent(), ocf.params(), null)
                : new dev.berth.schemas.avro.Run(null, Map.of(), ((Run.Command) run).argv());
    }

    static Run run(dev.berth.schemas.avro.Run avro) {
        if (avro.getOcf() != null && avro.getCommand() == null) {
            return new Run.Ocf(avro.getOcf(), avro.getParams());
        }
        if (avro.getOcf() == null
                && avro.getCommand() != null
                && avro.getParams().isEmpty()) {
            return new Run.Command(avro.getCommand());
        }
        throw new RefusedException("run takes either ocf, with its params, or command");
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
        return new dev.berth.schemas.avro.Affinity(rule.workload(), rule.labels(), rule.by(), rule.score());
    }

    private static Affinity affinity(dev.berth.schemas.avro.Affinity avro) {
        return new Affinity(avro.getWorkload(), avro.getLabels(), avro.getBy(), avro.getScore());
    }
}
