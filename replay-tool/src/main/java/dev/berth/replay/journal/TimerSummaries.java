package dev.berth.replay.journal;

import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import java.util.List;

/** Which timer a fact shows to have fired, in a few words. */
final class TimerSummaries {
    static final String ANY = "a timer fired";

    private TimerSummaries() {}

    /** A tick says nothing itself, so it is called after its timer if its facts show just one. */
    static String of(Pass tick) {
        List<String> fired = tick.entries().stream()
                .map(entry -> of(entry.event()))
                .filter(summary -> !summary.equals(ANY))
                .limit(2)
                .toList();
        return fired.size() == 1 ? fired.get(0) : ANY;
    }

    static String of(Event event) {
        if (event instanceof InstanceFact.Unplaced left
                && (left.reason() == Reason.FINISHED || left.reason() == Reason.TIMED_OUT)) {
            return ANY + ", as " + left.instance()
                    + (left.reason() == Reason.FINISHED
                            ? " had run for its duration"
                            : " had run for as long as it may");
        }
        if (event instanceof PoolFact.WindowOpened opened) {
            return ANY + ", as the window of " + opened.reservation() + " had come";
        }
        if (event instanceof PoolFact.WindowClosed closed) {
            return ANY + ", as the window of " + closed.reservation() + " was over";
        }
        if (event instanceof WorkloadFact.DeferralEnded ended) {
            return ANY + ", as the notBefore of " + ended.workload() + " had come";
        }
        if (event instanceof HostFact.BackoffEnded ended) {
            return ANY + ", as the backoff of " + ended.instance() + " was over";
        }
        if (event instanceof HostFact.RestraintEnded ended) {
            return ANY + ", as room could again be made for " + ended.instance();
        }
        if (event instanceof HostFact.StayedUp up) {
            return ANY + ", as " + up.instance() + " had stayed up";
        }
        if (event instanceof WorkloadFact.FailuresCleared cleared && cleared.node() != null) {
            return ANY + ", as the failures of " + cleared.workload() + " on " + cleared.node() + " had lapsed";
        }
        return event instanceof NodeFact.FailuresLapsed lapsed
                ? ANY + ", as what had failed on " + lapsed.node() + " no longer counted against it"
                : ANY;
    }
}
