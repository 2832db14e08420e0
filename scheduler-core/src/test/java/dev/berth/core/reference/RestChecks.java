package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What holds once a pass has ended: what runs may stay, and what waits must. */
record RestChecks(Model pool, HardRules rules, Quotas quotas, PlainChooser chooser) {
    void checkAll(Entry closed) {
        for (Seat seat : pool.placed()) {
            if (!pool.isFixed(seat)) {
                checkMayStay(closed, seat, requireNonNull(seat.node));
            }
        }
        for (WorkloadSpec spec : List.copyOf(pool.workloads.values())) {
            List<Seat> waiting = pool.waitingOf(spec.name());
            if (spec.frozen() || waiting.isEmpty()) {
                continue;
            }
            boolean couldStart = spec.gang()
                    ? waiting.stream().noneMatch(this::mayNeedMoreThanItsDemand) && allStart(waiting)
                    : waiting.stream().anyMatch(seat -> obstacle(seat).isEmpty());
            check(!couldStart, "nothing waits which could start", closed, waiting);
            check(!couldPreempt(waiting.get(0)), "nothing waits which could preempt", closed, waiting);
            check(!couldReclaim(waiting.get(0)), "nothing waits which could reclaim", closed, waiting);
        }
    }

    private void checkMayStay(Entry closed, Seat seat, String node) {
        WorkloadSpec spec = pool.spec(seat);
        check(pool.statuses.get(spec.name()) == WorkloadStatus.ACTIVE, "what is stopped does not run", closed, seat);
        check(
                !pool.drains(node, spec) || SurgeChecks.mayStayOnDrainingNode(pool, seat),
                "a draining node is emptied",
                closed,
                seat);
        // A sibling that is migrating in is the youngest, and is the one to leave once it has arrived.
        List<Seat> arriving = pool.placedOf(spec.name()).stream()
                .filter(other -> other.migrates && node.equals(other.node))
                .toList();
        check(
                without(spec.maxPerNode() == null ? List.of() : arriving, () -> rules.allow(seat, node)),
                "no hard rule is broken",
                closed,
                seat);
        check(
                spec.after().stream().allMatch(entry -> entry.startOnly() || rules.holds(seat, entry, node)),
                "what runs has what it runs after",
                closed,
                seat);
        if (isLoner(spec)
                && !pool.isDeferred(spec)
                && !pool.drains(node, spec)
                && spec.instances() instanceof InstanceCount.Fixed
                && pool.node(node).mode() == NodeMode.EVACUATE) {
            check(
                    seat.supposing(null, () -> chooser.candidates(seat, true)).isEmpty(),
                    "what has somewhere to go is evacuated",
                    closed,
                    seat);
        }
    }

    private static boolean without(List<Seat> seats, Supplier<Boolean> question) {
        return seats.isEmpty()
                ? question.get()
                : seats.get(0).supposing(null, () -> without(seats.subList(1, seats.size()), question));
    }

    void checkReason(Decision.Wait wait) {
        List<Seat> waiting = pool.waitingOf(wait.workload());
        check(
                waiting.stream().anyMatch(seat -> obstacle(seat).orElse(ofGang(seat, waiting.size())) == wait.reason()),
                "a wait gives the first reason that applies",
                wait,
                waiting.stream().map(this::obstacle).toList());
    }

    private WaitReason ofGang(Seat seat, int size) {
        return seats(seat, chooser.allowed(seat)) < size && seats(seat, chooser.allowedUnlessReserved(seat)) >= size
                ? WaitReason.RESERVED
                : WaitReason.GANG;
    }

    private long seats(Seat seat, List<String> nodes) {
        return nodes.stream().mapToLong(node -> chooser.times(seat, node)).sum();
    }

    private Optional<WaitReason> obstacle(Seat seat) {
        List<String> allowed = chooser.allowed(seat);
        if (pool.isDeferred(pool.spec(seat))) {
            return Optional.of(WaitReason.NOT_BEFORE);
        } else if (!rules.mayStartAfter(seat, null)) {
            return Optional.of(WaitReason.DEPENDENCY);
        } else if (chooser.allowedUnlessReserved(seat).isEmpty()) {
            return Optional.of(WaitReason.NO_NODE);
        } else if (!quotas.countersAllow(seat)) {
            return Optional.of(WaitReason.COUNTER);
        } else if (!quotas.capsAllow(seat)) {
            return Optional.of(WaitReason.QUOTA);
        } else if (allowed.stream().noneMatch(node -> chooser.hasRoom(seat, node))) {
            List<String> large = chooser.allowedUnlessReserved(seat).stream()
                    .filter(node -> isLargeEnough(node, seat))
                    .toList();
            return Optional.of(
                    !large.isEmpty()
                                    && (large.stream().anyMatch(node -> chooser.hasRoom(seat, node))
                                            || Collections.disjoint(large, allowed))
                            ? WaitReason.RESERVED
                            : WaitReason.NO_ROOM);
        }
        return chooser.candidates(seat, true).isEmpty() ? Optional.of(WaitReason.HELD) : Optional.empty();
    }

    private boolean isLargeEnough(String node, Seat seat) {
        return chooser.devices().empty(node).pick(pool.spec(seat)).isPresent()
                && pool.demanded(seat).stream()
                        .allMatch(dimension -> pool.spec(seat).demand().of(dimension)
                                <= Math.min(
                                        pool.limit(node, dimension),
                                        pool.node(node).capacity().of(dimension)));
    }

    private boolean mayNeedMoreThanItsDemand(Seat seat) {
        return pool.keepsEarlierRun(seat) && !seat.held.equals(pool.spec(seat).demand());
    }

    private boolean allStart(List<Seat> gang) {
        if (gang.isEmpty()) {
            return true;
        }
        Seat first = gang.get(0);
        // One that is stuck cannot start, wherever it is placed.
        return !first.stuck
                && obstacle(first).isEmpty()
                && chooser.devices()
                        .supposing(
                                first,
                                chooser.best(first, chooser.totals(first, chooser.candidates(first, true), false))
                                        .orElseThrow(),
                                () -> allStart(gang.subList(1, gang.size())));
    }

    /** Counts only on the victims that nothing could protect. */
    private boolean couldPreempt(Seat seat) {
        if (!pool.policy.preemption()
                || (pool.policy.reclaim() && !pool.policy.groups().isEmpty())
                || !mayEvict(seat)) {
            return false;
        }
        return pool.nodes.keySet().stream()
                .anyMatch(node -> startsWithout(
                        seat,
                        node,
                        pool.placedOn(node).stream()
                                .filter(other -> isEasyVictim(other)
                                        && pool.spec(other).preemptible()
                                        && quotas.groupOf(other).equals(quotas.groupOf(seat))
                                        && rules.priority(other) < rules.priority(seat))
                                .toList()));
    }

    /** Counts only on a node with one borrower, which nothing could protect. */
    private boolean couldReclaim(Seat seat) {
        if (!pool.policy.reclaim()
                || pool.policy.groups().isEmpty()
                || !mayEvict(seat)
                || !isLoner(pool.spec(seat))
                || !quotas.capsAllow(seat)) {
            return false;
        }
        return pool.nodes.keySet().stream().anyMatch(node -> {
            List<Seat> borrowers = pool.placed().stream()
                    .filter(other -> node.equals(other.node)
                            && quotas.mayClaim(seat, other)
                            && (quotas.holdsBorrowed(other, seat) || quotas.isLastResort(other, seat))
                            && (pool.spec(other).preemptible()
                                    || !quotas.isSheltered(other, seat, quotas.borrowed(other, seat))))
                    .toList();
            return borrowers.size() == 1
                    && !quotas.isSpared(borrowers.get(0), seat)
                    && isEasyVictim(borrowers.get(0))
                    && startsWithout(seat, node, borrowers);
        });
    }

    private boolean mayEvict(Seat seat) {
        return !pool.spec(seat).gang()
                && !seat.restrained
                && !pool.isDeferred(pool.spec(seat))
                && pool.spec(seat).apart().stream().noneMatch(rule -> rule.role() != null)
                && seat.replaces == null
                && rules.mayStartAfter(seat, null)
                && quotas.countersAllow(seat);
    }

    private boolean isEasyVictim(Seat seat) {
        return isLoner(pool.spec(seat))
                && !pool.isFixed(seat)
                && !seat.stuck
                && !pool.spec(seat).gang();
    }

    private boolean startsWithout(Seat seat, String node, List<Seat> victims) {
        return without(
                victims,
                () -> quotas.capsAllow(seat)
                        && chooser.candidates(seat, true).contains(node)
                        && pool.holds.values().stream()
                                .noneMatch(hold -> hold.nodes().contains(node)));
    }

    private boolean isLoner(WorkloadSpec spec) {
        return pool.workloads.values().stream()
                .noneMatch(other -> HardRules.needs(other, spec) || HardRules.needs(spec, other));
    }
}
