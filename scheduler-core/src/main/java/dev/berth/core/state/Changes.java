package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.quota.Account;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a commit touched, so that each part of a pass looks again only there. A set may hold more than it must, and
 * neither that nor its order may change what is decided: a restored engine starts from {@link #everything}.
 */
public final class Changes {
    private final Touched<Instance> instances = new Touched<>();
    private final Touched<Workload> workloads = new Touched<>();
    private final Touched<Workload> rechecked = new Touched<>();
    private final Touched<Workload> shifted = new Touched<>();
    private final Neighbours neighbours = new Neighbours();
    private final Touched<Node> nodes = new Touched<>();
    private final Touched<Node> freed = new Touched<>();
    private final Touched<Node> hosts = new Touched<>();
    private final List<Entity> others = new ArrayList<>();
    private final List<Account> formerAccounts = new ArrayList<>(0);
    private final List<InstanceId> holders = new ArrayList<>(0);
    private final Touched<Node> booked = new Touched<>();
    private boolean policy;
    private boolean hold;
    private boolean routine;

    private Changes() {}

    public static Changes everything(Pool pool) {
        Changes changes = new Changes();
        changes.nodes.addAll(pool.nodes().inNameOrder());
        changes.freed.addAll(changes.nodes);
        pool.workloads().forEach(changes::reprioritize);
        changes.others.addAll(pool.finishedJobs());

        changes.hold = true;
        return changes;
    }

    public static Changes of(Commit commit, Pool pool) {
        Changes changes = new Changes();
        changes.become(commit, pool);
        return changes;
    }

    /** Forgets what it held. A pass has many commits, and new sets for each would be a fifth of its garbage. */
    public void become(Commit commit, Pool pool) {
        instances.clear();
        workloads.clear();
        rechecked.clear();
        shifted.clear();
        neighbours.clear();
        nodes.clear();
        freed.clear();
        hosts.clear();
        others.clear();
        formerAccounts.clear();
        holders.clear();
        booked.clear();
        policy = false;
        hold = false;
        routine = true;
        boolean linked = pool.hasLinks();
        for (int i = 0; i < commit.edits.size(); i++) {
            note(commit.edits.get(i), pool);
            linked |= commit.edits.get(i).relinking() != null;
        }
        if (linked) {
            neighbours.find(commit.edits, rechecked, shifted, pool);
        }
        routine &= !hold && nodes.isEmpty() && others.isEmpty() && !neighbours.any();
    }

    private void note(Edit edit, Pool pool) {
        if (edit.instance() != null) {
            noteInstance(edit.instance(), (InstanceState) edit.before(), (InstanceState) edit.after(), pool);
        } else if (edit.workload() != null) {
            noteWorkload(edit.workload(), (WorkloadState) edit.before(), (WorkloadState) edit.after());

            if (edit.before() instanceof WorkloadState was
                    && edit.after() instanceof WorkloadState now
                    && was.changedSeq() != now.changedSeq()) {
                formerAccounts.add(pool.ledger().chargeFor(was.spec()).account());
            }
        } else if (edit.node() != null) {
            noteNode(edit.node(), (NodeState) edit.before());
        } else if (edit.before() instanceof Hold || edit.after() instanceof Hold) {
            noteHold((Hold) edit.before(), (Hold) edit.after(), pool);
        } else if (edit.before() instanceof ReservationState || edit.after() instanceof ReservationState) {
            policy = true;
        } else if (edit.before() instanceof Rebalance ended && edit.after() == null) {
            others.add(ended);
        } else if (edit.after() != null && !(edit.after() instanceof Share || edit.after() instanceof CommonDemand)) {
            policy |= edit.after() instanceof PolicyState;
            others.add(edit.after());
        }
    }

    private void noteHold(@Nullable Hold before, @Nullable Hold after, Pool pool) {
        hold = true;
        if (before != null) {
            before.nodes().forEach(name -> free(pool.nodes().named(name)));
        }
        if (before == null || after == null || !before.holder().equals(after.holder())) {
            Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after))
                    .forEach(either -> holders.add(either.holder()));
        }
    }

    private void noteInstance(
            Instance instance, @Nullable InstanceState before, @Nullable InstanceState after, Pool pool) {
        touch(instance);
        touch(instance.workload());
        noteHosts(instance, before, pool);
        noteHosts(instance, after, pool);
        if (!pool.holds().isEmpty() && !isBookedAlike(before, after)) {
            noteBooked(instance, before, pool);
            noteBooked(instance, after, pool);
        }
        if (after != null && after.isStuck() != (before != null && before.isStuck())) {
            // Who may run beside it has changed.
            recheck(instance.workload());
        }
        if (before != null && before.stoppingCopy() != null) {
            free(pool.nodes().named(before.stoppingCopy().node()));
        } else if (before != null
                && before.copy() != null
                && before.copy().condition() == InstanceState.Condition.STUCK) {
            free(pool.nodes().named(before.copy().node()));
        }
        if (before != null && after != null && before.seat().node() != null && !hasSameAllocations(before, after)) {
            free(pool.nodes().named(before.seat().node()));
        }
        if (after != null
                && (isUnjudged(before, after)
                        || (before != null
                                && before.role().chosen() != after.role().chosen()))) {
            recheck(instance.workload());
        }
        if (before == null || after == null) {
            shifted.add(instance.workload());

        } else if (before.seat().sinceSeq() != after.seat().sinceSeq()) {
            shifted.add(instance.workload());
            if (before.seat().stage() == InstanceState.Stage.PLACED) {
                free(instance.nodeNamed(before.seat().node(), pool.nodes()));
            }
        } else if (isDisturbed(before, after)) {
            shifted.add(instance.workload());
        }
    }

    /** Whether it has come to be on a node without passing the rules: by adoption, by a migration that had to go on, or by a move that was called off. */
    private static boolean isUnjudged(@Nullable InstanceState before, InstanceState after) {
        InstanceState.Copy copy = after.copy();
        if (before != null && before.copy() == null && isLive(before.handover())) {
            return copy != null || !isLive(after.handover());
        }
        if (copy == null) {
            return false;
        }
        if (before == null || before.copy() == null) {
            return copy.condition() == InstanceState.Condition.ADOPTED;
        }
        return before.departure() != null && after.departure() == null;
    }

    /** False if it was resized or updated, or a copy of another size has ended or is to stop. */
    private static boolean hasSameAllocations(InstanceState before, InstanceState after) {
        Allocation seat = before.seat().allocation();
        return before.seat().stage() != InstanceState.Stage.PLACED
                || (before.past().onTrial() == after.past().onTrial()
                        && seat.equals(after.seat().allocation())
                        && (before.copy() == null || seat.equals(before.copy().allocation())));
    }

    /** Whether it takes the same room until the same time: it has none, or it has only been told to start. */
    private static boolean isBookedAlike(@Nullable InstanceState before, @Nullable InstanceState after) {
        if (before == null || after == null || before.seatNode() == null || after.seatNode() == null) {
            return takesNothing(before) && takesNothing(after);
        }
        InstanceState.Copy copy = after.copy();
        return copy != null
                && before.hostNode() == null
                && before.past().lastNode() == null
                && before.seat().equals(after.seat())
                && copy.sinceMs() == after.seat().sinceMs();
    }

    private static boolean takesNothing(@Nullable InstanceState state) {
        return state == null || (state.seatNode() == null && !state.isStuck());
    }

    private void noteBooked(Instance instance, @Nullable InstanceState state, Pool pool) {
        if (state != null) {
            book(instance.nodeNamed(state.seatNode(), pool.nodes()));
            book(instance.nodeNamed(state.hostNode(), pool.nodes()));
        }
    }

    private void book(@Nullable Node node) {
        if (node != null) {
            booked.add(node);
        }
    }

    private static boolean isLive(InstanceState.@Nullable Handover handover) {
        return handover != null && handover.live();
    }

    /** Whether more happened to it than an ordinary first start and its confirmation. */
    private static boolean isDisturbed(InstanceState before, InstanceState after) {
        return !Objects.equals(before.restart(), after.restart())
                || before.past().failures().inARow() != after.past().failures().inARow()
                || !Objects.equals(before.order(), after.order())
                || !Objects.equals(before.departure(), after.departure())
                || !Objects.equals(before.handover(), after.handover())
                || (after.copy() != null && after.copy().condition().isOver())
                || after.isStuck();
    }

    private void touch(Instance instance) {
        if (instances.add(instance)) {
            routine &= Routine.covers(instance);
        }
    }

    private void touch(Workload workload) {
        if (workloads.add(workload)) {
            routine &= Routine.covers(workload);
        }
    }

    private void noteHosts(Instance instance, @Nullable InstanceState state, Pool pool) {
        if (state != null) {
            noteHost(instance.nodeNamed(state.seat().node(), pool.nodes()));
            noteHost(instance.nodeNamed(state.hostNode(), pool.nodes()));
        }
    }

    private void noteHost(@Nullable Node node) {
        if (node != null && hosts.add(node)) {
            routine &= node.routine;
        }
    }

    private void noteWorkload(Workload workload, @Nullable WorkloadState before, @Nullable WorkloadState after) {
        touch(workload);
        if (before == null
                || after == null
                || before.changedSeq() != after.changedSeq()
                || before.status() != after.status()
                || before.quarantine() != after.quarantine()
                || before.deferred() != after.deferred()
                || before.sawFinish().size() > after.sawFinish().size()
                || !before.bans().equals(after.bans())) {
            recheck(workload);
            if (before != null
                    && after != null
                    && (before.changedSeq() != after.changedSeq() || before.quarantine() != after.quarantine())) {
                workload.placed().forEach(instance -> free(instance.node()));
                workload.lingering().forEach(instance -> free(instance.host()));
            }
        }
    }

    private void noteNode(Node node, @Nullable NodeState before) {
        nodes.add(node);
        free(node);
        NodeSpec old = before == null ? null : before.effective();
        if (old == null) {
            return;
        }
        boolean fixedOrFreed = (old.mode() == NodeMode.FROZEN) != (node.mode() == NodeMode.FROZEN)
                || requireNonNull(before).health().isLost() != node.health().isLost();
        boolean relabelled = !old.labels().equals(node.spec().labels());
        if (relabelled || old.mode() != node.mode()) {
            node.residents().stream()
                    .map(Instance::workload)
                    .filter(workload -> workload.spec().within() != null)
                    .forEach(this::recheck);
        }
        if (fixedOrFreed || relabelled) {
            // Its residents may now be free to stop, or in another domain.
            for (Instance resident : node.everyone().toList()) {
                if (fixedOrFreed || resident.workload().hasLinks()) {
                    recheck(resident.workload());
                }
            }
        }
    }

    private void free(@Nullable Node node) {
        if (node != null && !node.isGone()) {
            freed.add(node);
            routine &= node.routine;
        }
    }

    /** For a workload whose inherited priority changed. */
    public void reprioritize(Workload workload) {
        recheck(workload);
        neighbours.noteRechecked(workload);
    }

    private void recheck(Workload workload) {
        if (rechecked.add(workload)) {
            routine &= Routine.coversRecheckOf(workload);
            touch(workload);
            workload.forEachInstance(this::touch);
        }
    }

    /** Those whose record changed, and all those of a rechecked workload. Some may be gone. */
    public Touched<Instance> instances() {
        return instances;
    }

    /** Gives the changed instances, and then everyone on a changed node. Some come twice. */
    public void forEachAffected(Consumer<Instance> action) {
        instances.forEach(action);
        nodes.forEach(node -> node.everyone().forEach(action));
    }

    /** Those whose record, or one of whose instances, changed. Some may be gone. */
    public Touched<Workload> workloads() {
        return workloads;
    }

    /** Those to judge afresh: new, replaced, stopped, started or gone, or with an instance that is stuck or came unchecked. */
    public Touched<Workload> rechecked() {
        return rechecked;
    }

    /** Those of which an instance came, went, or is to restart. */
    public Touched<Workload> shifted() {
        return shifted;
    }

    public Neighbours neighbours() {
        return neighbours;
    }

    /** Those whose record changed. Some may be gone. */
    public Touched<Node> nodes() {
        return nodes;
    }

    /** Those that may now take what they would not before. */
    public Touched<Node> freed() {
        return freed;
    }

    /** Those that redefined workloads were charged to. */
    public List<Account> formerAccounts() {
        return formerAccounts;
    }

    /** Those on which a touched instance is or was placed, or has or had a copy. */
    public Touched<Node> hosts() {
        return hosts;
    }

    /** Whether all of it is {@link Routine}. */
    public boolean isRoutine() {
        return routine;
    }

    public boolean concernsAnyDuty() {
        return hold || !workloads.isEmpty() || !nodes.isEmpty() || !others.isEmpty();
    }

    /** Finished jobs, the brake, a rebalance and the like. */
    public List<Entity> others() {
        return others;
    }

    /** Whether the policy or a reservation changed, either of which may bear on anything. */
    public boolean policy() {
        return policy;
    }

    public boolean hold() {
        return hold;
    }

    /** Those that have got a hold or lost one. Some may be gone. */
    public List<InstanceId> holders() {
        return holders;
    }

    /** While there are holds: those on which an instance takes other room than it did, or until another time. */
    public Touched<Node> booked() {
        return booked;
    }

    /** Whether a workload that has instances is to be judged afresh, where a mere arrival concerns nobody yet. */
    public boolean rechecksInstances() {
        return rechecked.any(Workload::hasInstances);
    }

    /** Whether something that was impossible may have become possible. Placing unrelated work only ever takes room away. */
    public boolean loosens() {
        return hold || !freed.isEmpty() || neighbours.any() || rechecksInstances();
    }

    /** Whether anything but the publishing of decisions happened. */
    public boolean anyShift() {
        return hold || !freed.isEmpty() || !nodes.isEmpty() || !rechecked.isEmpty() || !shifted.isEmpty();
    }
}
