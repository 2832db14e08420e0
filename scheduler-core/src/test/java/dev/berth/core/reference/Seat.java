package dev.berth.core.reference;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import dev.berth.core.model.Run;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the model knows of one instance. */
final class Seat {
    final InstanceId id;
    boolean waiting;
    /** Where the engine has placed it. */
    @Nullable
    String node;
    /** Where a host has been told to run it. */
    @Nullable
    String runsOn;

    @Nullable
    String lastNode;
    /** The node of an {@code all} or {@code perNode} instance. */
    @Nullable
    String home;
    /** Why it gave up its place in this pass. */
    @Nullable
    Reason left;

    @Nullable
    String leftNode;

    boolean capsWaived;

    /** What its copy, or its last one, was started with or has been resized to. */
    Amounts held = Amounts.NONE;

    @Nullable
    Run ran;

    /** What that was when the pass began. */
    Amounts heldBefore = Amounts.NONE;

    List<String> devices = List.of();

    /** Those of its copy, or of its last one. */
    List<String> heldDevices = List.of();
    /** Its published stop, for as long as a start may follow from it. */
    Decision.@Nullable Stop stop;
    /** Where a stop has yet to be confirmed. */
    @Nullable
    String stoppingOn;

    boolean confirmed;
    boolean toldToFence;
    /** Whether its agent is known to treat it as {@code fence} work. */
    boolean fenced;

    boolean migrates;
    boolean restarts;
    boolean owesRestart;
    boolean arriving;
    /** Its copy has ended, and the stop is yet to be published. */
    boolean ended;

    boolean finished;
    boolean lost;
    boolean stuck;

    boolean supposed;
    /** Whether it would carry on what its last copy had. */
    boolean carries;

    boolean onTrial;
    /** Whether it has been given up, or has timed out. */
    boolean abandoned;

    /** The seat that it is a successor of. */
    @Nullable
    Seat replaces;

    boolean cancelled;

    boolean wasInGangJob;
    boolean hadNeeds;
    boolean stray;

    /** Whether the engine has chosen it as a primary. */
    boolean chosen;

    /** Whether its host was last told to promote it. */
    boolean toldPromoted;

    boolean roleUnconfirmed;

    /** Adopted as a replica, which its host has yet to confirm. */
    boolean unchecked;

    long generation;
    long startedSeq;
    long upSinceMs;

    /** When it last got a place, or began to wait for one. */
    long seatSinceMs;

    /** The entry that gave it its node. */
    long placedSeq;

    /** From when its copy's limit counts. */
    long copySinceMs;

    /** The same of its last copy, which a live move carries over. */
    long carriedSinceMs;

    boolean carriesTime;
    boolean awaitsStart;
    boolean announced;

    int failuresInARow;
    long notBeforeMs;
    boolean restrained;
    long restrainedUntilMs;
    final Set<String> failedOn = new HashSet<>();

    Seat(InstanceId id) {
        this.id = id;
    }

    boolean isToBe(@Nullable Role role) {
        return role == null || chosen == (role == Role.PROMOTED);
    }

    boolean mayBePrimary() {
        return host() != null && (toldPromoted || roleUnconfirmed || stray || unchecked || stuck);
    }

    void forgetRole() {
        toldPromoted = false;
        roleUnconfirmed = false;
        stray = false;
        unchecked = false;
    }

    /** Where something of it may be running. */
    @Nullable
    String host() {
        return stoppingOn != null ? stoppingOn : ended ? null : runsOn;
    }

    void forgetFailures() {
        failuresInARow = 0;
        notBeforeMs = 0;
        abandoned = cancelled;
        restrained = false;
        failedOn.clear();
    }

    String workload() {
        return id.workload();
    }

    boolean isMovedByChoice() {
        return left != null
                && Set.of(Reason.OVERLOADED, Reason.PREFERRED, Reason.MANUAL, Reason.REBALANCED, Reason.REPACKED)
                        .contains(left);
    }

    /** The answer as it would be with the instance on that node at its present demand, or on none. */
    <T> T supposing(@Nullable String elsewhere, Supplier<T> question) {
        String real = node;
        boolean reallyRestarts = restarts;
        node = elsewhere;
        restarts = true;
        boolean wasSupposed = supposed;
        supposed = true;
        try {
            return question.get();
        } finally {
            node = real;
            restarts = reallyRestarts;
            supposed = wasSupposed;
        }
    }

    @Override
    public String toString() {
        return id + (node == null ? "" : " on " + node);
    }
}
