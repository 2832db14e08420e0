package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.explain.DepartureFindings;
import dev.berth.core.explain.DeviceFindings;
import dev.berth.core.explain.FailureFindings;
import dev.berth.core.explain.RoleFindings;
import dev.berth.core.explain.SurgeFindings;
import dev.berth.core.explain.TimeFindings;
import dev.berth.core.explain.WaitExplainer;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.rule.BanRule;
import dev.berth.core.rule.DeviceRule;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.replay.cause.Announcement;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.line.Phrasing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sentence with which an explanation begins. */
public final class OpeningSentences {
    private OpeningSentences() {}

    /** What follows "waits", as in "for room". */
    public static String waitsFor(@Nullable WaitReason reason, boolean frozen) {
        if (reason == null) {
            return frozen ? "because it is frozen" : "because the pool is paused";
        }
        return Phrasing.waitsFor(reason, null);
    }

    /** The same, as closely as the evidence tells. */
    static String waitsFor(WaitEvidence wait, boolean frozen) {
        FailureFindings.FailedJob failed = find(wait.findings(), FailureFindings.FailedJob.class);
        if (wait.reason() == WaitReason.DEPENDENCY && failed != null) {
            return "for " + failed.job() + ", which " + failed.fate();
        }
        if (wait.reason() == WaitReason.HELD) {
            return Phrasing.waitsFor(WaitReason.HELD, holderAmong(wait.rejected()));
        }
        TimeFindings.Deferred deferred = find(wait.findings(), TimeFindings.Deferred.class);
        if (wait.reason() == WaitReason.NOT_BEFORE && deferred != null) {
            return "for its notBefore, " + Figures.time(deferred.untilMs());
        }
        TimeFindings.NoGap noGap = find(wait.findings(), TimeFindings.NoGap.class);
        if (noGap != null) {
            return "because it fits in no gap between the windows of " + Figures.some(noGap.reservations());
        }
        if (wait.reason() != WaitReason.NO_NODE) {
            return waitsFor(wait.reason(), frozen);
        }
        WaitExplainer.Barred barred = find(wait.findings(), WaitExplainer.Barred.class);
        if (barred == null) {
            return wait.nodes() == 0 ? "because the pool has no node" : "because its rules allow no node";
        }
        return barred.banned().isEmpty()
                ? "because no node that its rules allow takes new work"
                : "because failures have banned it from every node that it could use";
    }

    private static @Nullable String holderAmong(List<Rejected> rejected) {
        return rejected.stream()
                .flatMap(it ->
                        it.rejection() instanceof HoldRule.Held held ? Stream.of(held.workload()) : Stream.empty())
                .findFirst()
                .orElse(null);
    }

    /** A further sentence, if a hold kept a start off nodes that had room. */
    static String hold(List<Rejected> rejected) {
        List<String> nodes = rejected.stream()
                .filter(it -> it.rejection() instanceof HoldRule.Held)
                .map(Rejected::node)
                .toList();
        return nodes.isEmpty()
                ? ""
                : " " + Figures.some(nodes) + " had room, but " + (nodes.size() == 1 ? "was" : "were") + " held for "
                        + holderAmong(rejected) + ".";
    }

    /** A further sentence, if nodes with room were passed over for their devices. */
    static String spared(List<Rejected> rejected) {
        List<String> nodes = rejected.stream()
                .filter(it -> it.rejection() instanceof SpareDevicesRule.DevicesSpared)
                .map(Rejected::node)
                .toList();
        return nodes.isEmpty()
                ? ""
                : " " + Figures.some(nodes) + " had room, but "
                        + (nodes.size() == 1 ? "was passed over to spare its" : "were passed over to spare their")
                        + " devices.";
    }

    private static <T extends Finding> @Nullable T find(List<Finding> findings, Class<T> kind) {
        return Iterables.getFirst(Iterables.filter(findings, kind), null);
    }

    public static String decided(String subject, TracedDecision published, List<Finding> findings) {
        String other = published.left() == null ? null : published.left().other();
        if (published.link().event() instanceof InstanceFact.Placed placed) {
            return subject + " is to start, once hosts are ready, on " + placed.node()
                    + Figures.devices(placed.devices());
        }
        if (published.decision() instanceof Decision.RoleChange change) {
            return RoleSentences.decided(subject, change, published, findings);
        }
        if (published.decision() instanceof Decision.Stop stop) {
            String what = stop.reason() == Reason.FINISHED ? " finished on " : " was stopped on ";
            return subject
                    + what
                    + stop.node()
                    + because(stop.reason(), stop.node(), other, findings)
                    + (stop.to() == null ? "" : ", to move to " + stop.to());
        }
        Decision.Start start = (Decision.Start) requireNonNull(published.decision());
        Announcement announces = published.announces();
        if (announces == Announcement.ADOPTION) {
            return subject + " was adopted on " + start.node() + Figures.devices(start.devices())
                    + ", where it already ran";
        }
        if (announces != null) {
            return subject + "'s start on " + start.node() + " was issued again, " + announces.purpose()
                    + (announces == Announcement.NEW_EPOCH
                            ? ". The agent keeps a copy that still runs, and else starts one"
                            : "");
        }
        String to = start.node()
                + Figures.devices(start.devices())
                + (published.earlierRun() ? " with its earlier run" : "");
        if (start.from() != null && !start.from().equals(start.node())) {
            return subject + (start.live() ? " moved live from " : " moved from ") + start.from() + " to " + to
                    + because(start.reason(), start.from(), other, findings);
        }
        if (published.left() != null) {
            boolean calledOff =
                    (start.reason().isOptional() || start.reason() == Reason.MANUAL) && !published.changesDevices();
            return subject + " was restarted on " + to
                    + (calledOff ? ", as its move came to nothing. It had been stopped" : "")
                    + because(start.reason(), start.node(), other, findings);
        }
        return subject + " went to " + to;
    }

    /** What follows the name of the node that was chosen. */
    static String margin(@Nullable ScoreLead lead, int candidates) {
        if (lead == null) {
            return candidates == 1 ? ", the only candidate." : ".";
        }
        if (Math.abs(lead.total()) <= ScoreLead.TIE) {
            return ", in a tie with " + lead.runnerUp() + ".";
        }
        if (lead.total() < 0) {
            return ", though " + lead.runnerUp() + " scored " + score(-lead.total()) + " more.";
        }
        String ahead = ", ahead of " + lead.runnerUp() + " by " + score(lead.total()) + ".";
        ScoreLead.Part largest = lead.largestPart();
        if (largest == null) {
            return ahead;
        }
        return ahead + " " + (largest.weigher() ? largest.name() : "Preference") + " gave " + score(largest.lead())
                + (largest.lead() > lead.total() + ScoreLead.TIE ? ", and others took some back." : " of that.");
    }

    /** Four decimals, or more where those would show nothing. */
    public static String score(double value) {
        double size = Math.abs(value);
        if (size > ScoreLead.TIE && size < 0.00005) {
            return BigDecimal.valueOf(value).round(new MathContext(2)).toPlainString();
        }
        return size >= 1e9
                ? String.format(Locale.ROOT, "%.1e", value)
                : String.format(Locale.ROOT, "%.4f", size <= ScoreLead.TIE ? 0 : value);
    }

    static String because(Reason reason, String node, @Nullable String workload, List<Finding> findings) {
        DepartureFindings.GangBroken gang = find(findings, DepartureFindings.GangBroken.class);
        DepartureFindings.Disallowed disallowed = find(findings, DepartureFindings.Disallowed.class);
        RoleFindings.RuleOnRole ofRole = find(findings, RoleFindings.RuleOnRole.class);
        TimeFindings.WindowOpen window = find(findings, TimeFindings.WindowOpen.class);
        DepartureFindings.TimeUp timeUp = find(findings, DepartureFindings.TimeUp.class);
        if (ofRole != null) {
            return " because it must be " + ofRole.rule();
        } else if (window != null && reason == Reason.DRAINED) {
            return Phrasing.because(reason, node, window.reservation());
        } else if (timeUp != null && reason == Reason.TIMED_OUT) {
            return timeUp.atTimeLimit()
                    ? " because it reached its timeLimit of " + Figures.duration(Duration.ofMillis(timeUp.durationMs()))
                    : " because its duration was up before its host said that it was done";
        } else if (gang != null && reason == Reason.TIMED_OUT) {
            return " because " + gang.member() + " of its gang timed out";
        } else if (gang != null && (reason == Reason.GANG || reason == Reason.CANCELLED)) {
            return " because its gang lost " + gang.member();
        } else if (reason == Reason.INELIGIBLE
                && disallowed != null
                && disallowed.rejection() instanceof BanRule.Banned) {
            return " because failures had banned it from " + node;
        } else if (disallowed != null && disallowed.rejection() instanceof DeviceRule.BrokenDevice it) {
            return " because its device " + it.device() + " was broken";
        } else if (disallowed != null
                && disallowed.rejection() instanceof DeviceRule.NoSuchDevice it
                && it.device() != null) {
            return " because requireDevice no longer allowed " + it.device();
        } else if (reason == Reason.REQUESTED && find(findings, DeviceFindings.Changed.class) != null) {
            return " because it needed other devices";
        } else if (reason == Reason.FAILED && find(findings, FailureFindings.Stuck.class) != null) {
            return " because it was stuck";
        }
        SurgeFindings.Replaced replaced = find(findings, SurgeFindings.Replaced.class);
        return replaced != null && reason == Reason.REQUESTED
                ? " because " + replaced.successor() + " took its place in a rollout"
                : Phrasing.because(reason, node, workload);
    }
}
