package dev.berth.core.explain;

import dev.berth.core.fact.Round;
import dev.berth.core.model.Figures;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Caps;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupKeys;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.quota.Portion;
import dev.berth.core.report.Finding;
import dev.berth.core.report.GroupUse;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What groups, users and counters had to do with a start or a wait. Amounts in the findings are whole units. */
public final class ShareExplainer {
    public record Served(Round round, String group, double key, double inUse, double quota, String dimension)
            implements Finding {
        @Override
        public String topic() {
            return "Round";
        }

        @Override
        public String detail() {
            String use = group + " had " + units(inUse) + " of its " + units(quota) + " " + dimension + " in use";
            return switch (round) {
                case OWN_QUOTA -> "1, within its group's own quota: " + use + ", and was ranked " + rank(key);
                case SURPLUS -> "2, from surplus: " + use;
                case AUTOREGROUP -> "3, autoregroup, by fair share and past any cap: " + use;
            };
        }
    }

    public record GroupAhead(String group, double key, double waiting) {}

    public record GroupsAhead(List<GroupAhead> groups) implements Finding {
        @Override
        public String topic() {
            return "Ahead";
        }

        @Override
        public String detail() {
            if (groups.isEmpty()) {
                return "no group with waiting work was ranked before it";
            }
            return Figures.some(groups.stream()
                            .map(ahead -> ahead.group + " (ranked " + rank(ahead.key) + ")")
                            .toList())
                    + " had work waiting, but none that went first";
        }
    }

    /** {@code inUse} and {@code average} are dominant shares, in the unit that fair share counts. */
    public record Standing(String user, double inUse, double average, double factor, double standing) {
        String describe() {
            return (user.isEmpty() ? "no user" : user) + " at " + Figures.number(standing);
        }
    }

    /** With the demand, the user has {@code amount} of the pool's {@code size} in the dimension, which counts as {@code worth}. */
    public record Dominant(String dimension, double amount, double size, double worth) {}

    /**
     * How the user stood against the others that waited.
     *
     * @param demand what the start adds to the user's dominant share
     * @param dominant null where that share is in the plain dimension
     */
    public record FairShare(
            Standing own,
            double demand,
            List<Standing> others,
            @Nullable Dominant dominant) implements Finding {
        @Override
        public String topic() {
            return "Fair share";
        }

        @Override
        public String detail() {
            return own.describe() + " = (" + units(own.inUse) + " in use + " + units(demand) + ") x average "
                    + Figures.number(own.average) + " x factor " + Figures.number(own.factor)
                    + "; the lowest goes first, and for the same demand "
                    + Figures.some(others.stream().map(Standing::describe).toList()) + " also waited"
                    + (dominant == null
                            ? ""
                            : "; its dominant share is " + units(dominant.amount) + " of the pool's "
                                    + units(dominant.size) + " " + dominant.dimension + ", which counts as "
                                    + units(dominant.worth));
        }
    }

    /** {@code quota} is the cap, which is the group's {@code limit} if that says so. */
    public record AtCap(String group, double inUse, double quota, double demand, String dimension, boolean limit)
            implements Finding {
        @Override
        public String topic() {
            return "Cap";
        }

        @Override
        public String detail() {
            if (limit) {
                return "group " + group + " uses " + units(inUse) + " " + dimension + ", so " + units(demand)
                        + " more would pass its limit of " + units(quota);
            }
            return "group " + group + " uses " + units(inUse) + " of its " + units(quota) + " " + dimension
                    + " and takes no surplus, so " + units(demand) + " more would pass its cap";
        }
    }

    public record Borrower(String group, double borrowed) {}

    public record Borrowed(List<Borrower> borrowers, String dimension) implements Finding {
        @Override
        public String topic() {
            return "Borrowed";
        }

        @Override
        public String detail() {
            return Figures.some(borrowers.stream()
                    .map(one -> one.group + " holds " + units(one.borrowed) + " " + dimension + " past its quota")
                    .toList());
        }
    }

    public record CounterFull(String counter, double inUse, double maximum, double needed, List<String> holders)
            implements Finding {
        @Override
        public String topic() {
            return "Counter";
        }

        @Override
        public String detail() {
            return counter + " is at " + units(inUse) + " of " + units(maximum) + ", and it needs " + units(needed)
                    + (holders.isEmpty() ? "" : "; held by " + Figures.some(holders));
        }
    }

    private final Pool pool;

    ShareExplainer(Pool pool) {
        this.pool = pool;
    }

    private static String units(double units) {
        return Figures.amount(units * 1000);
    }

    /** Nothing for a start that no other group or user competed for. */
    List<Finding> turnOf(Instance instance, @Nullable Round round) {
        List<Finding> findings = new ArrayList<>();
        Charge charge = instance.workload().charge();
        Group group = charge.group();
        GroupTree tree = pool.ledger().tree();
        if (round != null) {
            GroupKeys keys = pool.ledger().keys();
            int d = tightest(group.own(), charge.portion());
            findings.add(new Served(
                    round,
                    group.name(),
                    keys.of(group),
                    group.own().use(d) / 1000,
                    group.own().quota(d) / 1000,
                    tree.dimensions().get(d)));
            findings.add(new GroupsAhead(tree.all().stream()
                    .filter(other -> other.hasWaiting() && keys.servingOrder().compare(other, group) < 0)
                    .sorted(keys.servingOrder())
                    .map(other -> new GroupAhead(other.name(), keys.of(other), other.waiting(0) / 1000))
                    .toList()));
        }
        Stream<Group> rivals = round == Round.AUTOREGROUP
                ? tree.all().stream().filter(other -> other.spec().autoregroup())
                : Stream.of(group);
        List<Standing> others = rivals.flatMap(other -> other.accounts().stream())
                .filter(account -> account != charge.account() && account.hasWaiting())
                .map(account -> standing(account, charge))
                .sorted(Comparator.comparingDouble(Standing::standing))
                .toList();
        if (!others.isEmpty() && (round != null || !instance.isDisplaced())) {
            Account own = charge.account();
            String dimension = own.dominantDimension(charge.demand());
            double worth = own.dominantUse(charge.demand()) / 1000;
            Dominant dominant = dimension.equals(own.plainDimension())
                    ? null
                    : new Dominant(
                            dimension,
                            (own.use(dimension) + (double) charge.demand().of(dimension)) / 1000,
                            pool.ledger().sizeOf(dimension) / 1000,
                            worth);
            findings.add(new FairShare(standing(own, charge), worth - own.dominantUse() / 1000, others, dominant));
        }
        return findings;
    }

    /** Of the dimensions that quotas count and the demand has, the one in which it would leave the branch fullest. */
    private int tightest(Branch branch, Portion demand) {
        return IntStream.range(0, pool.ledger().tree().divided())
                .filter(d -> branch.counts(demand, d))
                .boxed()
                .max(Comparator.comparingDouble(d -> (branch.use(d) + demand.in(d)) / branch.quota(d)))
                .orElse(0);
    }

    private Standing standing(Account account, Charge charge) {
        double average = pool.averageUse(account);
        return new Standing(
                account.key().user(),
                account.dominantUse() / 1000,
                average,
                account.factor(),
                account.dominantUse(charge.demand()) / 1000 * average * account.factor());
    }

    List<Finding> obstaclesTo(Instance instance) {
        List<Finding> findings = new ArrayList<>();
        Charge charge = instance.workload().charge();
        String counter = pool.ledger().counterPassedBy(charge, 1);
        if (counter != null) {
            List<String> holders = pool.workloads().stream()
                    .filter(other ->
                            other.placedCount() > 0 && other.spec().counters().of(counter) > 0)
                    .map(Workload::name)
                    .toList();
            findings.add(new CounterFull(
                    counter,
                    pool.ledger().counted(counter) / 1000,
                    pool.policy().counters().of(counter) / 1000.0,
                    charge.counters().of(counter) / 1000.0,
                    holders));
        }
        GroupTree tree = pool.ledger().tree();
        Caps caps = pool.ledger().capsOf(charge.group());
        Portion demand = charge.portion();
        Group capped = Candidacy.cappedBy(pool, instance, 1);
        for (Group at = capped; at != null; at = at.parent()) {
            for (int d = 0; d < demand.size(); d++) {
                if (at.isCapPassedBy(demand, d, caps)) {
                    findings.add(new AtCap(
                            at.name(),
                            at.subtree().use(d) / 1000,
                            at.cap(d, caps) / 1000,
                            demand.in(d) / 1000,
                            tree.dimensions().get(d),
                            at.cap(d, caps) == at.limit(d)));
                }
            }
        }
        for (int d = 0; d < tree.divided() && tree.hasGroups(); d++) {
            List<Borrower> borrowers = demand.has(d) ? borrowers(charge.group(), capped, d) : List.of();
            if (!borrowers.isEmpty()) {
                findings.add(new Borrowed(borrowers, tree.dimensions().get(d)));
            }
        }
        return findings;
    }

    /** Under a cap only what is borrowed below it is in the way. */
    private List<Borrower> borrowers(Group waiting, @Nullable Group capped, int dimension) {
        return pool.ledger().tree().all().stream()
                .filter(group -> group != waiting && (capped == null || capped.contains(group)))
                .map(group -> new Borrower(group.name(), group.own().borrowed(dimension) / 1000))
                .filter(borrower -> borrower.borrowed > 0)
                .sorted(Comparator.comparingDouble(borrower -> -borrower.borrowed))
                .toList();
    }

    private static String rank(double key) {
        return GroupUse.isLast(key) ? "last" : "at " + Figures.number(key);
    }
}
