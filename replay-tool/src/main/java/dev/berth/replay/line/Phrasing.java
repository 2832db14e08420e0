package dev.berth.replay.line;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reasons and events in plain words. */
public final class Phrasing {
    private Phrasing() {}

    /** What follows "waits", as in "for room". */
    public static String waitsFor(WaitReason reason, @Nullable String holder) {
        return switch (reason) {
            case DEPENDENCY -> "for a workload that it needs";
            case NO_NODE -> "because no node is open to it";
            case COUNTER -> "for a counter that is used up";
            case QUOTA -> "for its group's quota";
            case NOT_BEFORE -> "for its notBefore";
            case RESERVED -> "because of a reservation";
            case NO_ROOM -> "for room";
            case HELD -> holder == null ? "for room that is held for another" : "behind " + holder + "'s hold";
            case GANG -> "until its whole gang fits";
            case FAULT -> "with nothing in its way, which is a fault in Berth";
        };
    }

    /** What follows "was stopped on" and the node. It begins with a space, or is empty. For {@code drained}, the other is a reservation. */
    public static String because(Reason reason, String node, @Nullable String workload) {
        String other = requireNonNullElse(workload, "another workload");
        return switch (reason) {
            case REQUESTED, MANUAL -> " on request";
            case CANCELLED -> " because it was cancelled";
            case FINISHED, ADOPTED -> "";
            case STRAY -> " because it was found running there without an order";
            case TIMED_OUT -> " because its time was up before it was done";
            case GANG -> " because its gang lost an instance";
            case DRAINED ->
                " because " + node + (workload == null ? " was being drained" : " was reserved by " + workload);
            case LOST -> " because " + node + " was lost";
            case INELIGIBLE -> " because its rules no longer allowed " + node;
            case FAILED -> " because it had failed";
            case DEPENDENCY -> " because it runs after " + other;
            case TOGETHER -> " because it must be with " + other;
            case OVERLOADED -> " because " + node + " was past its limit";
            case PREFERRED -> " because it prefers another node to " + node;
            case REBALANCED -> " in a rebalance";
            case REPACKED, PREEMPTED -> " to make room for " + other;
            case RECLAIMED -> " to give borrowed room back for " + other;
        };
    }

    /** The same for "was demoted on". It is true both of an instance that stays and of one that is to stop. */
    public static String demotedBecause(Reason reason, String node, @Nullable String workload) {
        return switch (reason) {
            case INELIGIBLE -> " because it could no longer be a primary there";
            case PREFERRED -> " because another node was better";
            case DEPENDENCY ->
                workload == null ? " because it lacked what promote needs" : because(reason, node, workload);
            case TOGETHER ->
                workload == null
                        ? " because it could not stay together with another workload there"
                        : because(reason, node, workload);
            default -> because(reason, node, workload);
        };
    }

    /** Of the promotion of a primary, which was adopted as one, or whose agent has begun a new epoch. */
    public static String confirmsRole(String node) {
        return "was already a primary on " + node + ", and the agent there was asked to confirm the role";
    }

    /** What follows the name of the event's instance or workload, as in "was evicted from a to make room for db". */
    static String of(HistoryEvent it) {
        String said = it.diagnosis() == null ? "" : it.diagnosis().aside();
        return switch (it.action()) {
            case START -> started(it);
            case STOP -> stopped(it) + said + (it.to() == null ? "" : ", to move to " + it.to());
            case MOVE ->
                (isEviction(it) ? "was evicted and " : "") + (it.live() ? "moved live from " : "moved from ")
                        + it.from() + Figures.devices(it.fromDevices()) + " to " + it.to()
                        + Figures.devices(it.devices()) + because(it, it.from()) + said;
            case RESTART ->
                "was restarted on " + it.node() + Figures.devices(it.devices()) + because(it, it.node()) + said;
            case PROMOTE ->
                it.again() != null
                        ? confirmsRole(requireNonNull(it.node()))
                        : "was promoted on " + it.node()
                                + (it.from() == null || it.from().equals(it.node())
                                        ? ""
                                        : " in place of the primary on " + it.from());
            case DEMOTE ->
                "was demoted on " + it.node()
                        + demotedBecause(
                                constant(Reason.class, it),
                                requireNonNull(it.node()),
                                it.madeWayFor() != null ? it.madeWayFor() : it.becauseOf());
            case ATTRIBUTE -> written(requireNonNull(it.attribute()));
            case ASSIGN -> "was booked on " + it.node() + Figures.devices(it.devices()) + ", where it already ran";
            case WAIT -> "began to wait " + waitsFor(constant(WaitReason.class, it), null);
            case END -> ended(it) + " on " + it.node() + said;
            case INPUT -> it.cause().summary();
            case WARNING, REFUSED, FAULT -> requireNonNull(it.text());
        };
    }

    private static String written(Attribute it) {
        return it.name() + " of " + (it.node() != null ? "node " + it.node() : "workload " + it.workload())
                + (it.value() == null ? " was deleted" : " was set to " + it.value());
    }

    private static String started(HistoryEvent it) {
        if (it.again() != null) {
            return "had its start on " + it.node() + " issued again, "
                    + it.again().purpose();
        }
        return (constant(Reason.class, it) == Reason.ADOPTED ? "was adopted on " : "started on ")
                + it.node()
                + Figures.devices(it.devices())
                + (it.earlierRun() ? " with its earlier run" : "");
    }

    private static String stopped(HistoryEvent it) {
        if (constant(Reason.class, it) == Reason.FINISHED) {
            return "finished on " + it.node();
        }
        return (isEviction(it) ? "was evicted from " : "was stopped on ")
                + it.node()
                + Figures.devices(it.devices())
                + because(it, it.node());
    }

    private static String ended(HistoryEvent it) {
        String how = requireNonNull(it.reason());
        return how.equals(Words.of(Reason.FAILED)) || how.equals(Words.of(Reason.FINISHED)) ? how : "was " + how;
    }

    static boolean isEviction(HistoryEvent it) {
        return (it.action() == HistoryEvent.Action.STOP || it.stopped() != null)
                && constant(Reason.class, it).isEviction();
    }

    private static String because(HistoryEvent it, @Nullable String node) {
        List<String> had = it.action() == HistoryEvent.Action.STOP ? it.devices() : it.fromDevices();
        if (!had.isEmpty() && constant(Reason.class, it) == Reason.INELIGIBLE) {
            // The journal does not say whether a rule or a broken device was behind it.
            return " because it could not stay on " + node + Figures.devices(had);
        }
        return because(
                constant(Reason.class, it),
                requireNonNull(node),
                it.madeWayFor() != null ? it.madeWayFor() : it.becauseOf());
    }

    private static <E extends Enum<E>> E constant(Class<E> type, HistoryEvent it) {
        return Enum.valueOf(
                type, requireNonNull(it.reason()).toUpperCase(Locale.ROOT).replace('-', '_'));
    }
}
