package dev.berth.core.upkeep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.Share;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.AveragedUse;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.UserKey;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Pool;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings a user's average up to date whenever its use has changed, which is all that the average needs. */
public final class ShareUpkeep extends Duty {
    /** An average below this, of a dimension that is no longer used, is forgotten. */
    private static final double NEGLIGIBLE = 1e-6;

    private final Pool pool;
    private final Agenda<UserKey> agenda = new Agenda<>(UserKey.ORDER);

    public ShareUpkeep(Pool pool) {
        this.pool = pool;
        pool.shares().forEach(share -> agenda.add(new UserKey(share.group(), share.user())));
    }

    @Override
    public void notice(Changes changes) {
        for (int i = 0; i < changes.workloads().size(); i++) {
            agenda.add(changes.workloads().get(i).charge().account().key());
        }
        for (Account account : changes.formerAccounts()) {
            agenda.add(account.key());
        }
    }

    @Override
    public boolean step() {
        return agenda.step(user -> {
            Share share = pool.share(user);
            Account account = pool.ledger().accountOf(user);
            double use = account == null ? 0 : account.use() / 1000;

            Duration halfLife = pool.policy().halfLife();
            if (share == null
                    ? use != 0 || !othersOf(account).isEmpty()
                    : use != share.use() || !halfLife.equals(share.halfLife()) || differ(share, account)) {
                double kept = share == null ? 1 : share.keptAt(pool.timeMs());
                pool.record(new PoolFact.ShareSet(
                        user.group(),
                        user.user(),
                        share == null ? Share.FLOOR : share.averageWith(kept),
                        use,
                        halfLife,
                        parts(share, kept, account)));
            }
            return false;
        });
    }

    private static Set<String> othersOf(@Nullable Account account) {
        return account == null ? Set.of() : account.otherDimensions();
    }

    private static double useOf(@Nullable Account account, String dimension) {
        return account != null && account.otherDimensions().contains(dimension) ? account.use(dimension) / 1000 : 0;
    }

    private static boolean differ(Share share, @Nullable Account account) {
        int same = 0;
        for (String dimension : share.others().keySet()) {
            double use = requireNonNull(share.others().get(dimension)).use();
            if (use != useOf(account, dimension)) {
                return true;
            }
            same += use > 0 ? 1 : 0;
        }
        return same != othersOf(account).size();
    }

    private Map<String, AveragedUse> parts(@Nullable Share share, double kept, @Nullable Account account) {
        Map<String, AveragedUse> before =
                share != null && pool.policy().quotaDimension() == null ? share.others() : Map.of();
        Set<String> used = othersOf(account);
        ImmutableSortedMap.Builder<String, AveragedUse> parts = ImmutableSortedMap.naturalOrder();
        before.forEach((dimension, part) -> {
            double average = part.averageWith(kept);
            if (average >= NEGLIGIBLE || used.contains(dimension)) {
                parts.put(dimension, new AveragedUse(average >= NEGLIGIBLE ? average : 0, useOf(account, dimension)));
            }
        });
        for (String dimension : used) {
            if (!before.containsKey(dimension)) {
                parts.put(dimension, new AveragedUse(0, useOf(account, dimension)));
            }
        }
        return parts.buildOrThrow();
    }
}
