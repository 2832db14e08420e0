package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import dev.berth.replay.journal.Cause;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A decision with the facts behind it.
 *
 * @param link the decision's own or, for a start that hosts have yet to be told of, its placement's
 * @param asked the input that had last asked for the instance
 * @param placed the {@code Placed} that chose the node it goes to; null for an adoption or a restart in place.
 *     Of a promotion, the {@code RoleChosen}
 * @param left behind a stop, and behind the start that completes it. Behind a demotion too, and for a promotion
 *     how its predecessor lost the role
 * @param announces null unless it is a start that keeps a running copy, or a promotion of a primary
 * @param earlierRun whether it is a start with a {@code run} that a rollout has yet to replace
 */
public record TracedDecision(
        CauseLink link,
        @Nullable Cause asked,
        @Nullable CauseLink placed,
        @Nullable Departure left,
        @Nullable Announcement announces,
        boolean earlierRun) {
    TracedDecision(CauseLink link, @Nullable Cause asked, @Nullable CauseLink placed, @Nullable Departure left) {
        this(link, asked, placed, left, null, false);
    }

    /**
     * An {@code Unplaced}, a {@code RestartDue}, or a {@code RoleChosen} that takes the role.
     *
     * @param node where the instance was
     * @param other the workload that it makes way for, follows, needs or must be apart from
     * @param otherAsked if it makes way, the input that last set that workload
     * @param fatal whether it leaves for a failure that banned the workload at once
     * @param devices those of its copy
     */
    public record Departure(
            CauseLink link,
            InstanceId instance,
            String node,
            Reason reason,
            @Nullable String other,
            @Nullable Cause otherAsked,
            boolean fatal,
            List<String> devices) {
        /** Of a {@code drained} one, the reservation whose window is behind it. At most a trigger lies between the two. */
        public @Nullable String reservation() {
            return link.chain().stream()
                    .limit(3)
                    .flatMap(it -> Stream.ofNullable(ReservationChains.nameIn(it.event())))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** Of anything but a wait. */
    public InstanceId instance() {
        Event event = requireNonNull(link.event());
        if (event instanceof InstanceFact.Placed it) {
            return it.instance();
        }
        if (event instanceof Decision.RoleChange change) {
            return change.instance();
        }
        return event instanceof Decision.Stop stop ? stop.instance() : ((Decision.Start) event).instance();
    }

    /** Whether it is a start for which the instance left some devices of its node, and was given others at once. */
    public boolean changesDevices() {
        return left != null
                && placed != null
                && placed.passSeq() == left.link().passSeq()
                && placed.event() instanceof InstanceFact.Placed it
                && it.node().equals(left.node())
                && !it.devices().equals(left.devices());
    }

    public boolean isPromotion() {
        return link.event() instanceof Decision.RoleChange change && change.role() == Role.PROMOTED;
    }

    /** Null while it is withheld. */
    public @Nullable Decision decision() {
        return link.event() instanceof Decision decision ? decision : null;
    }

    /** Nearest first, without the instance's own steps in the same pass, of which the decision is the sum. */
    public List<Cause> causes() {
        return link.chain().stream()
                .dropWhile(it -> it.passSeq() == link.passSeq() && isOwn(it.seq()) && it.event() != null)
                .map(CauseLink::cause)
                .toList();
    }

    /** Where the evidence is taken, in the order of the journal: its departure and its placement, and most promotions. */
    public List<CauseLink> facts() {
        return Stream.of(left == null ? null : left.link(), placed, wasOpenUntilPublished() ? link : null)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingLong(CauseLink::seq))
                .toList();
    }

    /** The choice for a vacancy is reconsidered until a host is told. That of a switchover or an operator is final. */
    private boolean wasOpenUntilPublished() {
        if (placed == null || !(placed.event() instanceof InstanceFact.RoleChosen chosen)) {
            return false;
        }
        boolean handedOver = left != null
                && left.link().event() instanceof InstanceFact.RoleChosen
                && left.link().passSeq() == placed.passSeq();
        return switch (chosen.reason()) {
            case MANUAL -> false;
            case PREFERRED, TOGETHER, DRAINED -> !handedOver;
            default -> true;
        };
    }

    private boolean isOwn(long seq) {
        return seq == link.seq()
                || (placed != null && seq == placed.seq())
                || (left != null && !isPromotion() && seq == left.link().seq());
    }
}
