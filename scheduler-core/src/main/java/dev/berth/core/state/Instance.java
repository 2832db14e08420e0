package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.entity.InstanceState.Copy;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import java.util.Comparator;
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

    int residentIndex;
    boolean gone;

    Instance(Workload workload, InstanceState state) {
        this.workload = workload;
        this.state = state;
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

    /** For a placed instance only. */
    public Node node() {
        return requireNonNull(node);
    }

    public int priority() {
        return workload.priority();
    }

    public long arrival() {
        return state.seat().arrival();
    }

    public @Nullable Copy copy() {
        return state.copy();
    }

    /** Whether it is placed where its copy runs. */
    public boolean staysPut() {
        return node != null && state.copy() != null && state.copy().node().equals(node.name());
    }

    /** Taken off its node in this pass, and not yet stopped. */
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
        return workload.spec().frozen() || (node != null && node.mode() == NodeMode.FROZEN);
    }

    /** Greater for a younger instance. */
    public long startedSeq() {
        return staysPut()
                ? requireNonNull(state.copy()).generation()
                : state.seat().sinceSeq();
    }

    /** Where it runs or last ran. */
    public @Nullable String lastNode() {
        return state.copy() != null ? state.copy().node() : state.lastNode();
    }

    public boolean capsWaived() {
        Cause departure = state.departure();
        return isWaiting() && (state.capsWaived() || (departure != null && departure.reason() == Reason.DRAINED));
    }

    /** Whether its copy moves without ceasing to run. */
    public boolean movesLive() {
        Copy copy = state.copy();
        return workload.spec().migrate()
                && node != null
                && copy != null
                && !staysPut()
                && state.restart() == null
                && copy.runDigest() == workload.runDigest();
    }

    /** Whether what runs after it notices nothing of this pass. */
    public boolean runsThroughout() {
        return staysPut() ? state.restart() == null : movesLive();
    }

    /** The fact that takes it off its node. */
    public InstanceFact.Unplaced leave(Reason reason, @Nullable String cause) {
        return new InstanceFact.Unplaced(id(), node().name(), reason, cause);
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
