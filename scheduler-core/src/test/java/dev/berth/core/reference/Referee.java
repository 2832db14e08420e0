package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.model.InstanceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Follows a journal, and holds each entry to the rules as the plain model reads them. */
public final class Referee {
    private final Model pool = new Model();
    private final HardRules rules = new HardRules(pool);
    private final Quotas quotas = new Quotas(pool);
    private final PlainChooser chooser = new PlainChooser(pool, rules, quotas);
    private final EvictionChecks evictions = new EvictionChecks(pool, rules, quotas, chooser);
    private final RestChecks rest = new RestChecks(pool, rules, quotas, chooser);
    private final DecisionChecks decisions = new DecisionChecks(pool, rules);
    private final DepartureChecks departures = new DepartureChecks(pool, rules);
    private final FailureChecks failures = new FailureChecks(pool);
    private final SurgeChecks surges = new SurgeChecks(pool);
    private final EndChecks ends = new EndChecks(pool);
    private final RoleChecks roles = new RoleChecks(pool, rules);
    private final TimeChecks times = new TimeChecks(pool, rules, quotas, chooser);
    private final DeviceChecks devices = new DeviceChecks(pool, new PlainHolds(pool, rules, quotas));
    private long seq;

    public void judge(Entry entry) {
        check(entry.seq() == ++seq, "sequence numbers have no gap", entry);
        Event event = entry.event();
        pool.nowMs = entry.timeMs();
        check(!(event instanceof PoolFact.PassGivenUp), "each pass ends", entry);
        if (event instanceof InstanceFact.Placed placed) {
            checkPlacement(entry, placed, pool.seat(placed.instance()));

        } else if (event instanceof Decision.Wait wait) {
            rest.checkReason(wait);

        } else if (event instanceof Event.Closed && !pool.policy.paused()) {
            rest.checkAll(entry);
        }
        departures.judge(entry);
        evictions.judge(entry);
        decisions.judge(entry);
        failures.judge(entry);
        surges.judge(entry);
        ends.judge(entry);
        roles.judge(entry);
        times.judge(entry);
        devices.judge(entry);
        pool.fold(entry);
        devices.judgeApplied(entry);
        times.judgeApplied(entry);
    }

    /** For the end of a history, with what really runs on the hosts by then. */
    public void checkSettled(Set<String> running, List<InstanceId> primaries) {
        if (!pool.policy.paused()) {
            roles.checkSettled(primaries);
            Set<String> placed = pool.placed().stream()
                    .filter(seat -> seat.runsOn != null || !pool.awaitsRerunOfJob(seat))
                    .map(Seat::toString)
                    .collect(Collectors.toCollection(TreeSet::new));
            check(
                    placed.equals(running),
                    "once the faults stop, what is placed runs and nothing else does",
                    placed,
                    running);
        }
    }

    private void checkPlacement(Entry entry, InstanceFact.Placed placed, Seat seat) {
        String node = placed.node();
        Choice.Basis basis = placed.choice().basis();
        check(
                (!pool.policy.paused() || pool.switchingOver)
                        && !pool.spec(seat).frozen(),
                "what is paused or frozen stays as it is",
                entry);

        if (basis == Choice.Basis.RETURN) {
            check(node.equals(seat.runsOn), "an instance returns only to where it still runs", entry);
            return;
        }
        check(pool.takesNew(node), "only an active node takes something new", entry);
        check(rules.allow(seat, node), "no placement breaks a hard rule", entry);
        check(!pool.failures.bans(seat, node), "a ban keeps new starts away", entry);
        check(
                basis != Choice.Basis.UNIT || seat.left != null || !seat.failedOn.contains(node),
                "a follower pulls its unit to no node where it has failed",
                entry);
        check(chooser.hasRoom(seat, node), "no placement takes a node past its limit", entry);
        boolean keepsItsShare = seat.isMovedByChoice()
                || seat.left == Reason.TOGETHER
                || (seat.left == Reason.DRAINED && !seat.capsWaived);
        check(keepsItsShare || quotas.capsAllow(seat), "no cap is passed", entry);
        check(keepsItsShare || quotas.countersAllow(seat), "no counter is passed", entry);
        if (placed.choice().round() == Round.OWN_QUOTA) {
            check(quotas.isWithinOwnQuota(seat), "the first round stays within own quota", entry);
        }
        if (basis == Choice.Basis.SCORE
                || basis == Choice.Basis.SCORE_IN_MOVE
                || basis == Choice.Basis.SCORE_ELSEWHERE) {
            List<String> candidates = new ArrayList<>(chooser.candidates(seat, basis != Choice.Basis.SCORE));
            if (basis == Choice.Basis.SCORE_ELSEWHERE) {
                candidates.remove(seat.leftNode);
            }
            Map<String, Double> totals = chooser.totals(seat, candidates, basis != Choice.Basis.SCORE);
            check(
                    chooser.best(seat, totals).equals(Optional.of(node))
                            && Math.abs(requireNonNull(totals.get(node))
                                            - placed.choice().total())
                                    < PlainChooser.TIE,
                    "the fast chooser agrees with the plain one",
                    entry,
                    totals);
        }
    }
}
