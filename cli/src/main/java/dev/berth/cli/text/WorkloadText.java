package dev.berth.cli.text;

import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.core.report.InstanceSummary;
import dev.berth.core.report.Phase;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.why.OpeningSentences;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Where a workload stands, in words. */
public final class WorkloadText {
    private WorkloadText() {}

    /** To follow a number of instances. */
    static String words(Phase phase) {
        return phase == Phase.WITHHELD ? "waiting for hosts" : Words.of(phase).replace('-', ' ');
    }

    /** As in {@code running on a, b; 1 instance starting on c; 1 instance waiting for room}. */
    public static String standing(WorkloadUse use) {
        List<String> parts = new ArrayList<>();
        if (use.status() != WorkloadStatus.ACTIVE) {
            parts.add(use.status() == WorkloadStatus.STOPPED ? "stopped" : "being removed");
        }
        if (use.frozen()) {
            parts.add("frozen");
        }
        if (!use.running().isEmpty()) {
            parts.add("running on " + Figures.some(Phrases.withCounts(use.running())));
        }
        if (use.promoted() != null && !use.promoted().isEmpty()) {
            parts.add((use.promoted().size() == 1 ? "primary on " : "primaries on ")
                    + Figures.some(Phrases.withCounts(use.promoted())));
        } else if (lacksPrimary(use)) {
            parts.add("no primary");
        }
        for (Phase phase : Phase.values()) {
            if (phase != Phase.RUNNING && phase != Phase.WAITING && use.states().of(phase) > 0) {
                parts.add(inPhase(use, phase));
            }
        }
        if (!use.devices().isEmpty()) {
            parts.add("devices: " + Figures.some(DevicesText.byNode(use.devices())));
        }
        if (use.waiting() > 0) {
            parts.add(waiting(use));
        }
        return parts.isEmpty() ? "no instances" : String.join("; ", parts);
    }

    static boolean lacksPrimary(WorkloadUse use) {
        return use.promoted() != null
                && use.promoted().isEmpty()
                && use.status() == WorkloadStatus.ACTIVE
                && !use.states().phases().isEmpty();
    }

    static String waiting(WorkloadUse use) {
        String demand = Figures.amounts(use.demand());
        return Figures.count(use.waiting(), "instance") + " waiting " + waitsFor(use)
                + (demand.isEmpty() ? "" : " (" + demand + (use.waiting() == 1 ? ")" : " each)"))
                + (use.bans().isEmpty() ? "" : (isBanned(use) ? ": " : ", and banned ") + bans(use))
                + (use.failedJobs().isEmpty() ? "" : ": " + failedJobs(use));
    }

    /** Names nothing, so that workloads can be counted by it. */
    static String waitsFor(WorkloadUse use) {
        if (use.waitReason() == WaitReason.DEPENDENCY && !use.failedJobs().isEmpty()) {
            return "for a job that did not finish";
        }
        return isBanned(use)
                ? "because it is banned after failures"
                : OpeningSentences.waitsFor(use.waitReason(), use.frozen());
    }

    private static boolean isBanned(WorkloadUse use) {
        return use.waitReason() == WaitReason.NO_NODE && !use.bans().isEmpty();
    }

    private static String bans(WorkloadUse use) {
        Instant first = use.bans().stream()
                .map(WorkloadUse.Ban::until)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return "from "
                + Figures.some(use.bans().stream().map(WorkloadUse.Ban::node).toList())
                + (use.bans().size() == 1 ? " until " : ", the first until ") + Phrases.time(first) + " or a clear";
    }

    private static String failedJobs(WorkloadUse use) {
        return Figures.some(use.failedJobs().stream()
                .map(job -> job.job() + " " + job.fate())
                .toList());
    }

    private static String inPhase(WorkloadUse use, Phase phase) {
        List<String> nodes = use.notRunning().stream()
                .filter(instance -> instance.state() == phase)
                .map(InstanceSummary.NotRunning::node)
                .toList();
        return Figures.count(use.states().of(phase), "instance") + " " + words(phase)
                + (nodes.isEmpty() ? "" : " on " + Figures.some(Phrases.withCounts(nodes)));
    }
}
