package dev.berth.core.admission;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.expression.Expressions;
import dev.berth.core.expression.Usage;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Field;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Reservation;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.function.Supplier;

/** A step's {@code reservations}, and their removal. */
final class ReservationEdits {
    private final Pool pool;

    /** The jobs without a limit that have yet to start. Asked only once the step has taken effect. */
    private final Supplier<List<Workload>> unlimitedJobs;

    ReservationEdits(Pool pool) {
        this.pool = pool;
        this.unlimitedJobs = Suppliers.memoize(() -> pool.workloads().stream()
                .filter(it -> it.isJob() && it.spec().limit() == null && it.wantsInstances() && it.placedCount() == 0)
                .toList());
    }

    static void check(Reservation it, Expressions expressions) {
        Field reservation = Field.named("reservation", it.name());
        reservation.require(
                it.nodes().isEmpty() != (it.where() == null), "nodes needs either some names or an expression");
        reservation.atMost("nodes", it.nodes().size(), Limits.NODES);
        reservation.names("nodes", it.nodes());
        reservation.require(
                it.where() == null
                        || !it.where().matches("[\\w-]++")
                        || it.where().equals("true"),
                "nodes is a list such as [a, b], or an expression; \"true\" is all nodes");
        ExpressionChecks.check(reservation, "nodes", it.where(), Usage.NODE_CONDITION, expressions);
        reservation.time("from", it.from());
        reservation.time("until", it.until());
        reservation.require(it.lengthMs() > 0, "until must be after from");
        reservation.duration("every", it.every(), Limits.LEAST_PERIOD_MS);
        reservation.require(
                it.every() == null || it.every().toMillis() > it.lengthMs(),
                "every must be longer than the time from from to until, or the window never closes");
        reservation.name("for", it.group());
    }

    /** One that is over is no refusal, so that a file which has it can be applied again. */
    void set(Reservation reservation) {
        ReservationState old = pool.reservations().named(reservation.name());
        if (reservation.nextWindowMs(pool.timeMs()).isEmpty()) {
            warn(
                    reservation,
                    "it ended at " + Figures.time(reservation.until().toEpochMilli()) + ", so it reserves nothing");
            if (old != null) {
                remove(old.name());
            }
        } else if (old == null || !old.spec().equals(reservation)) {
            pool.record(new PoolFact.ReservationSet(reservation));
            Field.POOL.atMost("reservations", pool.reservations().all().size(), Limits.RESERVATIONS);
        }
    }

    void remove(String name) {
        pool.record(
                pool.reservations().named(name) == null
                        ? new PoolFact.Warned("remove: there is no reservation " + name)
                        : new PoolFact.ReservationRemoved(name));
    }

    /** Of what may be a slip, once the whole step has taken effect. */
    void warnOf(Reservation reservation) {
        ReservationState state = pool.reservations().named(reservation.name());
        if (state == null) {
            return;
        }
        List<Node> nodes = pool.reservations().nodesOf(state);
        List<String> unknown = reservation.nodes().stream()
                .filter(name -> pool.nodes().named(name) == null)
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            warn(reservation, "nodes names " + Figures.some(unknown) + ", but there is no such node yet");
        } else if (nodes.isEmpty()) {
            warn(reservation, "nodes is true of no node yet");
        }
        if (reservation.group() != null && pool.ledger().tree().named(reservation.group()) == null) {
            warn(reservation, "the group " + reservation.group() + " is not declared");
        }
        List<Workload> unlimited = unlimitedJobs.get().stream()
                .filter(it -> !reservation.isFor(it.spec()))
                .toList();
        if (!unlimited.isEmpty()) {
            warn(
                    reservation,
                    "no job without a timeLimit starts on its nodes "
                            + (reservation.every() == null ? "until it is over" : "any more") + ", such as "
                            + Figures.some(unlimited));
        }
        warnOfServices(state, nodes);
        List<Instance> cutShort = nodes.stream()
                .flatMap(node -> node.residents().stream())
                .filter(it -> it.workload().endsByItself()
                        && !reservation.isFor(it.workload().spec())
                        && it.endMs() > state.fromMs())
                .sorted(Instance.STABLE_ORDER)
                .toList();
        if (!cutShort.isEmpty()) {
            warn(
                    reservation,
                    "it stops " + Figures.some(cutShort)
                            + (state.open() ? " now" : " if still running at " + Figures.time(state.fromMs()))
                            + ", and a job that is stopped starts over");
        }
    }

    private void warnOfServices(ReservationState state, List<Node> nodes) {
        Reservation reservation = state.spec();
        List<Workload> drained = nodes.stream()
                .flatMap(node -> node.residents().stream())
                .map(Instance::workload)
                .distinct()
                .filter(it -> !it.isJob() && !it.isFrozen() && !reservation.isFor(it.spec()))
                .sorted(Workload.STABLE_ORDER)
                .toList();
        if (state.open() && !drained.isEmpty()) {
            warn(
                    reservation,
                    "its window began at " + Figures.time(state.fromMs()) + ", so it drains " + Figures.some(drained)
                            + " now");
        }
        List<Workload> stranded = drained.stream()
                .filter(it -> !it.isTied() && !hasNodeOutside(it, state))
                .toList();
        if (!stranded.isEmpty()) {
            warn(
                    reservation,
                    "it covers every active node that " + Figures.some(stranded)
                            + " may run on, so that is down for the whole window");
        }
    }

    private boolean hasNodeOutside(Workload service, ReservationState state) {
        Rules rules = Rules.standing(pool, service);
        return Iterables.any(
                requireNonNullElse(rules.shortlist(), pool.nodes().inNameOrder()),
                node -> pool.nodes().isActive(node.slot())
                        && !node.reservations().contains(state)
                        && rules.allow(node.slot()));
    }

    private void warn(Reservation reservation, String text) {
        pool.record(new PoolFact.Warned("reservation " + reservation.name() + ": " + text));
    }
}
