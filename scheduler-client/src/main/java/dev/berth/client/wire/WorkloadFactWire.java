package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.required;
import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.schemas.avro.WorkloadFactKind;

/** Facts about a workload. */
final class WorkloadFactWire {
    private WorkloadFactWire() {}

    static dev.berth.schemas.avro.WorkloadFact toAvro(WorkloadFact fact) {
        dev.berth.schemas.avro.WorkloadFact avro = new dev.berth.schemas.avro.WorkloadFact();
        avro.setWorkload(fact.workload());
        if (fact instanceof WorkloadFact.WorkloadSet set) {
            avro.setKind(WorkloadFactKind.SET);
            avro.setSpec(WorkloadWire.toAvro(set.spec()));
            avro.setStatus(symbol(set.status(), dev.berth.schemas.avro.WorkloadStatus.class));
        } else if (fact instanceof WorkloadFact.StatusSet set) {
            avro.setKind(WorkloadFactKind.STATUS_SET);
            avro.setStatus(symbol(set.status(), dev.berth.schemas.avro.WorkloadStatus.class));
        } else if (fact instanceof WorkloadFact.WorkloadAttributeSet set) {
            avro.setKind(WorkloadFactKind.ATTRIBUTE_SET);
            avro.setAttribute(AttributeWire.toAvro(set.attribute()));
        } else if (fact instanceof WorkloadFact.WorkloadRemoved) {
            avro.setKind(WorkloadFactKind.REMOVED);
        } else if (fact instanceof WorkloadFact.JobFinished finished) {
            avro.setKind(WorkloadFactKind.JOB_FINISHED);
            avro.setInstances(finished.instances());
            avro.setRememberedUntilMs(finished.rememberedUntilMs());
        } else if (fact instanceof WorkloadFact.JobForgotten) {
            avro.setKind(WorkloadFactKind.JOB_FORGOTTEN);
        } else if (fact instanceof WorkloadFact.JobReopened) {
            avro.setKind(WorkloadFactKind.JOB_REOPENED);
        } else if (fact instanceof WorkloadFact.FinishAwaited awaited) {
            avro.setKind(WorkloadFactKind.FINISH_AWAITED);
            avro.setJob(awaited.job());
        } else if (fact instanceof WorkloadFact.Quarantined) {
            avro.setKind(WorkloadFactKind.QUARANTINED);
        } else if (fact instanceof WorkloadFact.DeferralEnded) {
            avro.setKind(WorkloadFactKind.DEFERRAL_ENDED);
        } else if (fact instanceof WorkloadFact.WaitEnded) {
            avro.setKind(WorkloadFactKind.WAIT_ENDED);
        } else if (fact instanceof WorkloadFact.FailuresCleared cleared) {
            avro.setKind(WorkloadFactKind.FAILURES_CLEARED);
            avro.setNode(cleared.node());
        } else {
            throw new IllegalArgumentException("No wire form for " + fact.getClass());
        }
        return avro;
    }

    static WorkloadFact fact(dev.berth.schemas.avro.WorkloadFact avro) {
        String name = avro.getWorkload();
        return switch (avro.getKind()) {
            case SET -> new WorkloadFact.WorkloadSet(WorkloadWire.spec(required(avro.getSpec(), "spec")), status(avro));
            case STATUS_SET -> new WorkloadFact.StatusSet(name, status(avro));
            case ATTRIBUTE_SET ->
                new WorkloadFact.WorkloadAttributeSet(
                        AttributeWire.attribute(required(avro.getAttribute(), "attribute")));
            case REMOVED -> new WorkloadFact.WorkloadRemoved(name);
            case JOB_FINISHED ->
                new WorkloadFact.JobFinished(
                        name,
                        required(avro.getInstances(), "instances"),
                        required(avro.getRememberedUntilMs(), "rememberedUntilMs"));
            case JOB_FORGOTTEN -> new WorkloadFact.JobForgotten(name);
            case JOB_REOPENED -> new WorkloadFact.JobReopened(name);
            case FINISH_AWAITED -> new WorkloadFact.FinishAwaited(name, required(avro.getJob(), "job"));
            case QUARANTINED -> new WorkloadFact.Quarantined(name);
            case DEFERRAL_ENDED -> new WorkloadFact.DeferralEnded(name);
            case WAIT_ENDED -> new WorkloadFact.WaitEnded(name);
            case FAILURES_CLEARED -> new WorkloadFact.FailuresCleared(name, avro.getNode());
            case UNKNOWN -> throw WireFields.unknown(avro.getKind());
        };
    }

    private static WorkloadStatus status(dev.berth.schemas.avro.WorkloadFact avro) {
        return symbol(required(avro.getStatus(), "status"), WorkloadStatus.class);
    }
}
