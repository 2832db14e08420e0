package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whom a commit concerns through links, by what it can do to them. Rivals and partners come as whole crowds, so that
 * telling of thousands that share a label costs no more than telling of one.
 */
public final class Neighbours {
    /** What rules on places may see of a workload's change, least first. */
    private enum Stir {
        /** It has no place, and had none. */
        NONE,
        ARRIVED,
        DISTURBED,
        AFRESH
    }

    private final Touched<Crowd> dependents = new Touched<>();
    private final Touched<Crowd> rivals = new Touched<>();
    private final Touched<Crowd> partners = new Touched<>();
    private final Touched<Workload> relinked = new Touched<>();
    private final Touched<Selector> unneeded = new Touched<>();

    /** Those of which an instance came to a node or left it. */
    private final Touched<Workload> moved = new Touched<>();

    /** Those of which an instance did more than be asked for and take its first place. */
    private final Touched<Workload> disturbed = new Touched<>();

    private boolean any;

    Neighbours() {}

    void clear() {
        if (any) {
            dependents.clear();
            rivals.clear();
            partners.clear();
            relinked.clear();
            unneeded.clear();
            moved.clear();
            disturbed.clear();
            any = false;
        }
    }

    /** From the edits of a commit, and the workloads that they make rechecked and shifted. */
    void find(List<Edit> edits, Touched<Workload> rechecked, Touched<Workload> shifted, Pool pool) {
        any = rechecked.any(Workload::hasLinks)
                || shifted.any(Workload::hasLinks)
                || Iterables.any(edits, edit -> edit.relinking() != null);
        if (!any) {
            return;
        }
        for (Edit edit : edits) {
            if (edit.instance() != null) {
                noteInstance(
                        edit.instance(),
                        (InstanceState) edit.before(),
                        (InstanceState) edit.after(),
                        shifted.size(),
                        pool);
            }
        }
        for (Edit edit : edits) {
            Relations.Relinking was = edit.relinking();
            if (was != null) {
                Workload workload = requireNonNull(edit.workload());
                was.concerned().forEach(selector -> relinked.addAll(selector.members()));
                noteUnneeded(was.links());
                note(was.links(), was.selectedBy(), stirOf(workload, Stir.AFRESH));
            } else if (edit.before() instanceof WorkloadState before
                    && edit.after() instanceof WorkloadState after
                    && before.status() != after.status()) {
                noteUnneeded(requireNonNull(edit.workload()).links);
            }
        }
        rechecked.forEach(this::noteRechecked);
        for (Workload workload : shifted) {
            if (!rechecked.contains(workload)) {
                Stir stir = disturbed.contains(workload) ? Stir.DISTURBED : Stir.ARRIVED;
                note(workload.links, workload.selectedBy, stirOf(workload, stir));
            }
        }
    }

    void noteRechecked(Workload workload) {
        any |= workload.hasLinks() || workload.hasLentPriority();
        note(workload.links, workload.selectedBy, stirOf(workload, Stir.AFRESH));
    }

    private void noteUnneeded(List<Link> links) {
        Iterables.filter(links, Link::isNeed).forEach(link -> unneeded.add(link.selector()));
    }

    private void noteInstance(
            Instance instance, @Nullable InstanceState before, @Nullable InstanceState after, int shifted, Pool pool) {
        Workload workload = instance.workload();
        String from = before == null ? null : before.seatNode();
        String to = after == null ? null : after.seatNode();
        if (!Objects.equals(from, to)) {
            moved.add(workload);
            noteFollowers(workload, from, shifted, pool);
            noteFollowers(workload, to, shifted, pool);
        }
        if (from != null || (before != null && (before.copy() != null || before.stoppingCopy() != null))) {
            disturbed.add(workload);
        }
    }

    /** One target more or less is nothing to a {@code with} on labels, in a domain that had two others throughout. */
    private void noteFollowers(Workload target, @Nullable String nodeName, int shifted, Pool pool) {
        if (nodeName == null) {
            return;
        }
        Node node = pool.nodes().named(nodeName);
        for (Selector selector : target.selectedBy) {
            for (LinkGroup group :
                    selector.hasFollowers() && !selector.isByName() ? selector.groups() : List.<LinkGroup>of()) {
                if (group.isHard(Link.Kind.WITH) && (node == null || beside(node, group, pool) < 2 + shifted)) {
                    dependents.add(group.owners());
                }
            }
        }
    }

    private static int beside(Node node, LinkGroup group, Pool pool) {
        Crowd targets = group.selector.crowd();
        return targets.isLarge()
                ? targets.workloadsBeside(pool.nodes().domains(group.key.rule().by()), null)
                        .applyAsInt(node.slot())
                : 0;
    }

    private Stir stirOf(Workload workload, Stir ifPresent) {
        boolean present = workload.placedCount() > 0
                || moved.contains(workload)
                || disturbed.contains(workload)
                || Iterables.any(workload.lingering(), Instance::isStuck);
        return present ? ifPresent : Stir.NONE;
    }

    private void note(List<Link> links, List<Selector> selectedBy, Stir stir) {
        for (Selector selector : selectedBy) {
            for (LinkGroup group : selector.groups()) {
                if (group.isNeed() && (selector.isByName() || stir == Stir.AFRESH)) {
                    dependents.add(group.owners());
                }
                noteOtherEnd(group, group.owners(), stir);
            }
        }
        for (int i = 0; i < links.size() && links.get(i).kind() != Link.Kind.AFTER; i++) {
            noteOtherEnd(links.get(i).group(), links.get(i).selector().crowd(), stir);
        }
    }

    private void noteOtherEnd(LinkGroup group, Crowd others, Stir stir) {
        if (group.isHard(Link.Kind.APART)) {
            // An arrival only rules nodes out, and a node that is left is among the freed ones.
            if (stir == Stir.AFRESH
                    || (stir == Stir.DISTURBED && group.key.rule().by() != null)) {
                rivals.add(others);
            }
        } else if (group.key.rule().isHard()
                ? group.isHard(Link.Kind.WITH) && group.selector.isByName()
                : stir != Stir.NONE) {
            partners.add(others);
        }
    }

    /** Whether any workload that has or had links was rechecked or shifted. */
    public boolean any() {
        return any;
    }

    /** Those whose {@code after} or hard {@code with} may have come to hold, or ceased to. Some come twice. */
    public Iterable<Workload> dependents() {
        return inAll(dependents);
    }

    /** Those for which a hard {@code apart} may say something new of a node, other than by a placement or a freed node. */
    public Iterable<Workload> rivals() {
        return inAll(rivals);
    }

    /** Those whose soft rules, or others' on them, may score differently, and those that may be in another unit. */
    public Touched<Crowd> partners() {
        return partners;
    }

    /** Those at which a first rule of some kind has come to point, or the last has ceased to. */
    public Touched<Workload> relinked() {
        return relinked;
    }

    /** The targets that a workload may have ceased to lend its priority to. */
    public Touched<Selector> unneeded() {
        return unneeded;
    }

    private static Iterable<Workload> inAll(Touched<Crowd> crowds) {
        return crowds.isEmpty() ? List.of() : Iterables.concat(Iterables.transform(crowds, Crowd::workloads));
    }
}
