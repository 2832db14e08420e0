package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Copy;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.InstanceState.StoppingCopy;
import dev.berth.core.entity.RoleState;
import dev.berth.core.entity.Suspicion;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Role;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instance as the engine works with it. */
public final class Instance {
    /** An order that never changes and owes nothing to names. */
    public static final Comparator<Instance> STABLE_ORDER = (a, b) -> a.workload == b.workload
            ? Integer.compare(a.number(), b.number())
            : Workload.STABLE_ORDER.compare(a.workload, b.workload);

    public static final Comparator<Instance> BY_ARRIVAL =
            Comparator.comparingLong(Instance::arrival).thenComparingInt(Instance::number);

    /** The order in which placed instances give way: lowest priority, then youngest. */
    public static final Comparator<Instance> JUNIOR_FIRST =
            Comparator.comparingInt(Instance::priority).thenComparingLong(instance -> -instance.startedSeq());

    private final Workload workload;
    InstanceState state;

    @Nullable
    Node node;

    @Nullable
    Node host;

    /** What its copy takes on a host where it has no seat. */
    @Nullable
    Demand leftBehind;

    /** What an earlier revision's copy takes on its own node, beyond its seat. */
    @Nullable
    Demand surplus;

    int residentIndex;
    boolean gone;

    Instance(Workload workload, InstanceState state) {
        this.workload = workload;
        this.state = state;
    }

    /** Mostly one of its own, which spares looking it up. */
    @Nullable
    Node nodeNamed(@Nullable String name, NodeTable nodes) {
        if (name == null) {
            return null;
        }
        return node != null && node.name().equals(name)
                ? node
                : host != null && host.name().equals(name) ? host : nodes.named(name);
    }

    public InstanceId id() {
        return state.id();
    }

    public int number() {
        return state.id().number();
    }

    public Workload workload() {
        return workload;
    }

    public InstanceState state() {
        return state;
    }

    public boolean isGone() {
        return gone;
    }

    public boolean isWaiting() {
        return !gone && state.seat().stage() == Stage.WAITING;
    }

    public boolean isPlaced() {
        return node != null;
    }

    /** Whether it is placed or waits to be. */
    public boolean isWanted() {
        return isPlaced() || isWaiting();
    }

    /** For a placed instance only. */
    public Node node() {
        return requireNonNull(node);
    }

    /** Where its copy or its stopping copy is. For an instance that has one only. */
    public Node host() {
        return requireNonNull(host);
    }

    public int priority() {
        return workload.priority();
    }

    public long arrival() {
        return state.seat().arrival();
    }

    /** For a waiting instance: since when it could have had a place. */
    public long waitsSinceMs() {
        Instant notBefore = workload.spec().notBefore();
        return notBefore == null
                ? state.seat().sinceMs()
                : Math.max(state.seat().sinceMs(), notBefore.toEpochMilli());
    }

    /** For a placed instance: when its limit is up, or {@link Long#MAX_VALUE}. Until its start is confirmed, that is too early. */
    public long endMs() {
        return LongMath.saturatedAdd(
                staysPut()
                        ? requireNonNull(state.copy()).sinceMs()
                        : state.seat().sinceMs(),
                workload.limitMs());
    }

    public @Nullable Copy copy() {
        return state.copy();
    }

    public @Nullable StoppingCopy stoppingCopy() {
        return state.stoppingCopy();
    }

    /** Whether it is placed where its copy is. */
    public boolean staysPut() {
        return node != null && node == host && state.copy() != null;
    }

    /** Whether something of it is on a host and is to leave. */
    public boolean lingers() {
        return host != null && !staysPut();
    }

    /** What it takes of the node beyond its seat, until its copy has stopped. */
    public long heldOn(Node on, Column column) {
        Demand held = on == node ? surplus : on == host ? leftBehind : null;
        return held == null ? 0 : held.of(column);
    }

    /** What taking it off its node would free. */
    public long takes(Column column) {
        return workload.demand().of(column) + (surplus == null || shedsSurplus() ? 0 : surplus.of(column));
    }

    /** Those of its seat. */
    public List<String> devices() {
        return state.seat().allocation().devices();
    }

    /** What its copy or its stopping copy has. */
    public Allocation hosted() {
        return state.copy() != null
                ? state.copy().allocation()
                : requireNonNull(state.stoppingCopy()).allocation();
    }

    /** What a placed instance runs with on its node, or is about to, which may differ from its seat. */
    Allocation besideSeat() {
        return host == node && occupiesHost()
                ? hosted()
                : isMigrating()
                        ? carriedOn().on(devices())
                        : keepsEarlierRun() ? nextAllocation() : state.seat().allocation();
    }

    /** Whether it takes just what its seat does. */
    boolean isAsSeated() {
        Allocation there = besideSeat();
        return there.devices().equals(devices())
                && Objects.equals(there.demand(), state.seat().allocation().demand());
    }

    /** Whether it has a copy on its node, and its seat is on other devices. */
    public boolean changesDevices() {
        return staysPut() && !hosted().devices().equals(devices());
    }

    /** Whether its node has a copy that takes more than the seat, or other devices. */
    public boolean hasSurplus() {
        return surplus != null;
    }

    /** Whether what its copy takes beyond its seat is free once a stop that is under way is confirmed. */
    public boolean shedsSurplus() {
        return host == node && isStopping() && !isStuck() && !keepsEarlierDemand();
    }

    boolean keepsEarlierDemand() {
        return keepsEarlierRun() && !workload.demandsAsMuch(lastAllocation());
    }

    /** Whether its seat, or a copy that needs no restart, has a demand that the workload no longer has. */
    public boolean needsResizing() {
        Copy copy = state.copy();
        return node != null
                && (!workload.demandsAsMuch(state.seat().allocation())
                        || (copy != null && resizesInPlace() && !workload.demandsAsMuch(copy.allocation())));
    }

    /** Whether its seat's devices are not those that its demand takes. A copy may keep ids that its node no longer lists. */
    public boolean needsOtherDevices() {
        if (gone || node == null) {
            return false;
        }
        if (node.devices == null) {
            return !devices().isEmpty() && (!staysPut() || changesDevices());
        }
        DeviceLayout layout = node.devices.layout();
        return !layout.suit(devices(), workload.demand())
                || (!staysPut() && layout.known(devices()).size() < devices().size());
    }

    /** Whether its copy takes the workload's demand without a restart. */
    boolean resizesInPlace() {
        return staysPut() && workload.isCurrent(hosted()) && !changesDevices();
    }

    /** What its last copy has, if that runs on: through an adoption or a live move. */
    Allocation carriedOn() {
        return workload.isCurrent(state.past().allocation())
                ? workload.allocation()
                : state.past().allocation();
    }

    /** What its copy has, or else its last one had. */
    Allocation lastAllocation() {
        return state.copy() != null ? state.copy().allocation() : state.past().allocation();
    }

    /** Whether it has not had its turn in a rollout, and so starts again with the {@code run} that it had. */
    public boolean keepsEarlierRun() {
        return workload.earlierRun(lastAllocation()) != null && !isOnTrial();
    }

    /** What its next start gives it. The seat's devices are for the present demand, so an earlier one keeps its own. */
    public Allocation nextAllocation() {
        if (keepsCopy() && workload.isCurrent(hosted()) && !hosted().devices().equals(devices())) {
            return hosted();
        }
        return keepsEarlierDemand() && home().equals(lastNode())
                ? lastAllocation()
                : (keepsEarlierRun() ? lastAllocation() : workload.allocation()).on(devices());
    }

    /** Whether it has had its turn in a rollout, and has yet to stay up. */
    public boolean isOnTrial() {
        return state.past().onTrial();
    }

    /** One on trial that merely lacks a place says nothing against the new {@code run}. */
    public boolean holdsUpRollout() {
        return isOnTrial()
                && (node != null
                        || (failures().inARow() > 0
                                && (isWaiting() || state.seat().stage() == Stage.GIVEN_UP)));
    }

    public FailureRecord failures() {
        return state.past().failures();
    }

    /** Whether a ban keeps it from starting on the node. Bans are for the present {@code run}. */
    public boolean isBannedFrom(Node other) {
        return workload.state().isBannedFrom(other.name()) && !keepsEarlierRun();
    }

    /** Whether others may be evicted or moved to make room for it. */
    public boolean mayDisplaceOthers() {
        return failures().restrainedUntilMs() == 0 && !isSuccessor();
    }

    /** Whether its failures count against it alone, so that no ban takes it to another node. */
    public boolean failsAlone() {
        return workload.isJob() || keepsEarlierRun();
    }

    /** Whether it has run, and is to start again. */
    public boolean awaitsRetry() {
        return state.copy() == null && state.past().lastNode() != null && isWanted() && !isMigrating();
    }

    /** Whether its unit may go to the node for its sake. One that can never start would else drag it round and round. */
    public boolean mayPullTo(Node other) {
        return !failures().mayHaveFailedOn(other.name()) && !isBannedFrom(other);
    }

    /** Whether its copy's staying up is a success for a host that has had failures: it is a service's, and began after them. */
    public boolean vouchesForHost() {
        Suspicion suspicion = host().state().suspicion();
        return !suspicion.isEmpty()
                && !workload.isJob()
                && requireNonNull(state.copy()).generation() > suspicion.lastSeq();
    }

    /** Whether it runs beside the instances that its workload asks for, in order to replace one. */
    public boolean isSuccessor() {
        return state.past().replaces() != null && isWanted();
    }

    /** What a successor is to replace. */
    public @Nullable Instance replaced() {
        return isSuccessor() ? workload.instance(requireNonNull(state.past().replaces())) : null;
    }

    public @Nullable Instance successor() {
        return workload.successorOf(number());
    }

    public boolean isBeingReplaced() {
        return successor() != null;
    }

    /** Whether it is up, and a rollout or a drain is to start another before this one stops. A live move has no need of that. */
    public boolean awaitsSuccessor() {
        return workload.maySurge()
                && staysPut()
                && keepsCopy()
                && !isSuccessor()
                && (isOnDrainingNode() ? isOutdated() || !workload.spec().migrate() : isOutdated() && !isOnTrial());
    }

    public boolean isOnDrainingNode() {
        return node != null && node.drains(workload);
    }

    /** Whether it runs, or would start again with, something other than the present {@code run}. */
    public boolean isOutdated() {
        return keepsCopy() ? !workload.isCurrent(lastAllocation()) : keepsEarlierRun();
    }

    /** Whether it may not start yet. */
    public boolean backsOff() {
        return node == null ? failures().isBackingOff() : failures().delaysStartOn(node.name());
    }

    /** Whether its last copy has yet to go, or it may not start again yet. */
    public boolean isUnsettled() {
        return state.stoppingCopy() != null || state.restart() != null || state.departure() != null || backsOff();
    }

    public RoleState role() {
        return state.role();
    }

    /** Whether it is to be a primary. */
    public boolean isChosen() {
        return state.role().chosen();
    }

    /** Whether it is to have the role. Every instance has the null one. */
    public boolean isToBe(@Nullable Role role) {
        return role == null || isChosen() == (role == Role.PROMOTED);
    }

    /** The same, and its host has not been told otherwise. */
    public boolean isToldToBe(@Nullable Role role) {
        return role == null || (isToBe(role) && isChosen() == role().step().isToldPromoted());
    }

    /** Whether its host may be running it as a primary. Of a stuck copy nothing is known. */
    public boolean mayBePrimary() {
        return occupiesHost()
                && switch (role().step()) {
                    case PROMOTING, PROMOTED, DEMOTING -> true;
                    case STRAY -> workload.hasRoles();
                    case UNCHECKED -> host().confirms() || isStuck();
                    case UNPROMOTED -> workload.hasRoles() && isStuck();
                };
    }

    public boolean isStray() {
        return role().step() == RoleState.Step.STRAY;
    }

    /** Whether something of it may be running on its host. */
    public boolean occupiesHost() {
        return state.stoppingCopy() != null
                || isStuck()
                || (state.copy() != null && !state.copy().condition().isOver());
    }

    public boolean isStuck() {
        return state.isStuck();
    }

    /** Whether it is stuck although its host has tried to stop it. */
    public boolean hasFailedToStop() {
        FailureRecord.Incident last = failures().last();
        return isStuck() && (last == null || !last.fatal());
    }

    /** Stuck, and without a place. It keeps its counters and its share of a quota, as it keeps its room. */
    boolean isStranded() {
        return node == null && isStuck();
    }

    /** Taken off its node, and not yet told to stop. */
    public boolean isDisplaced() {
        return isWaiting() && state.copy() != null;
    }

    /** The only node that an instance of an {@code all} or {@code perNode} workload may run on. */
    public @Nullable String tiedTo() {
        return workload.isTied() ? home() : null;
    }

    /** The node where it is, last was or is asked for, or else the empty name. */
    public String home() {
        return Objects.requireNonNullElse(state.seat().node(), "");
    }

    public boolean isFrozen() {
        return workload.isFrozen() || (node != null && node.mode() == NodeMode.FROZEN);
    }

    /** Whether it has a copy, and that is frozen where it runs, wherever its seat is. */
    public boolean hasFrozenCopy() {
        return state.copy() != null && (workload.isFrozen() || host().mode() == NodeMode.FROZEN);
    }

    /** Whether no rule may take it off its node: it is frozen, migrating, or out of reach until it may be replaced. */
    public boolean isFixed() {
        return isFrozen() || isMigrating() || (staysPut() && node().health().isLost());
    }

    /** Greater for a younger instance. */
    public long startedSeq() {
        return staysPut()
                ? requireNonNull(state.copy()).generation()
                : state.seat().sinceSeq();
    }

    /** Where it runs or last ran. */
    public @Nullable String lastNode() {
        return state.copy() != null ? state.copy().node() : state.past().lastNode();
    }

    public boolean capsWaived() {
        Cause departure = state.departure();
        return isWaiting()
                && (state.past().capsWaived()
                        || (departure != null
                                && (departure.reason() == Reason.DRAINED || departure.reason() == Reason.LOST)));
    }

    /** Why its copy is to be stopped, if it is. */
    public @Nullable Cause causeOfStop() {
        Copy copy = state.copy();
        Cause restart = restart();
        if (copy == null || staysPut()) {
            return copy == null ? null : restart;
        }
        // One that has ended by itself stops for that, wherever it goes next.
        Cause departure = state.departure();
        boolean ended = copy.condition().isOver();
        return ended && restart != null && endOutranks(requireNonNull(departure).reason()) ? restart : departure;
    }

    /** Whether the way in which its copy has ended is a better reason for its stop. */
    public boolean endOutranks(Reason other) {
        return other.compareTo(requireNonNull(state.copy()).condition() == Condition.LOST ? Reason.LOST : Reason.FAILED)
                > 0;
    }

    /** Why its copy must stop even if it stays. */
    public @Nullable Cause restart() {
        return owesRestart() ? null : state.restart();
    }

    /** Whether a restart came due while its node was lost. Until that returns, it counts as running undisturbed. */
    public boolean owesRestart() {
        return state.restart() != null && !state.restart().released();
    }

    /** Placed for a start that is not yet published, and that follows no stop or is a gang job's retry. */
    public boolean isUnbegun() {
        return node != null
                && state.copy() == null
                && (state.handover() == null || (workload.isGangJob() && !isMigrating()));
    }

    /** Whether it has a new place, but its move has not been allowed to begin. */
    public boolean isPutOff() {
        Cause departure = state.departure();
        return isMoving()
                && departure != null
                && !departure.released()
                && (departure.reason().isOptional()
                        || departure.reason() == Reason.DRAINED
                        || departure.reason() == Reason.TOGETHER);
    }

    /** Whether it waits for its turn to move, or to restart for a changed {@code run} or other devices. */
    public boolean awaitsItsTurn() {
        Copy copy = state.copy();
        return copy != null
                && (isPutOff()
                        || (staysPut() && (!workload.isCurrent(copy.allocation()) || changesDevices()) && keepsCopy()));
    }

    /** Whether a copy that needs no restart runs on one node while it is placed on another. */
    private boolean isMoving() {
        Copy copy = state.copy();
        return node != null
                && copy != null
                && node != host
                && restart() == null
                && !copy.condition().isOver();
    }

    /** Whether its move could be called off, and it stay where it runs. */
    public boolean movesByChoice() {
        Cause departure = state.departure();
        return isMoving()
                && departure != null
                && (departure.reason().isOptional()
                        || departure.reason() == Reason.MANUAL
                        || (departure.reason() == Reason.DRAINED && !host().drains(workload)));
    }

    /** Whether its copy is to move without ceasing to run. */
    public boolean movesLive() {
        Copy copy = state.copy();
        return workload.spec().migrate()
                && isMoving()
                && copy != null
                && !copy.condition().awaitsAck()
                && workload.isCurrent(copy.allocation())
                && !host().health().isLost();
    }

    /** Between the stop and the start of a live move. */
    public boolean isMigrating() {
        return state.copy() == null
                && state.handover() != null
                && state.handover().live();
    }

    /** Between the stop and the start of a restart in place. */
    public boolean isRestartingInPlace() {
        return node != null
                && state.copy() == null
                && state.handover() != null
                && state.handover().from().equals(node.name());
    }

    /** Whether nothing that has been decided interrupts its copy. */
    public boolean keepsCopy() {
        Copy copy = state.copy();
        return staysPut()
                ? restart() == null && copy != null && !copy.condition().isOver()
                : isPutOff() || movesLive();
    }

    /** Whether what runs after it can count on it without a break. */
    public boolean runsThroughout() {
        return isMigrating()
                || (keepsCopy() && requireNonNull(state.copy()).condition().serves());
    }

    /** Whether its stop has begun, or is about to, and has not been confirmed or given up on. */
    public boolean isStopping() {
        return state.stoppingCopy() != null ? !isStuck() : causeOfStop() != null && !isPutOff();
    }

    /** Whether it counts against {@code maxUnavailable}. */
    public boolean isUnavailable() {
        Copy copy = state.copy();
        return isStuck()
                || (node != null
                        && (isStopping()
                                || state.handover() != null
                                || (copy != null && copy.condition() == Condition.RESTARTING)));
    }

    /** Whether an operator moved it here, and its workload has not changed since. */
    public boolean isPinned() {
        InstanceState.Order order = state.order();
        return order != null
                && node != null
                && order.madeSeq() > workload.state().changedSeq()
                && node.name().equals(order.to());
    }

    @Override
    public String toString() {
        return workload.wanted() > 1 || number() > 0 ? id().toString() : workload.name();
    }
}
