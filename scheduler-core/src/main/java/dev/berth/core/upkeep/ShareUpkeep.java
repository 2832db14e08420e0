package dev.berth.core.upkeep;

import com.google.common.collect.Maps;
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
import java.util.TreeMap;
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
            Map<String, Double> others = account == null
                    ? Map.of()
                    : Maps.asMap(account.otherDimensions(), dimension -> account.use(dimension) / 1000);
            Duration halfLife = pool.policy().halfLife();
            if (share == null
                    ? use != 0 || !others.isEmpty()
                    : use != share.use() || !halfLife.equals(share.halfLife()) || differ(share, others)) {
                double kept = share == null ? 1 : share.keptAt(pool.timeMs());
                pool.record(new PoolFact.ShareSet(
                        user.group(),
                        user.user(),
                        share == null ? Share.FLOOR : share.averageWith(kept),
                        use,
                        halfLife,
                        parts(share, kept, others)));
            }
            return false;
        });
    }

    private static boolean differ(Share share, Map<String, Double> uses) {
        int same = 0;
        for (Map.Entry<String, AveragedUse> part : share.others().entrySet()) {
            if (part.getValue().use() != uses.getOrDefault(part.getKey(), 0.0)) {
                return true;
            }
            same += part.getValue().use() > 0 ? 1 : 0;
        }
        return same != uses.size();
    }

    private Map<String, AveragedUse> parts(@Nullable Share share, double kept, Map<String, Double> uses) {
        Map<String, AveragedUse> parts = new TreeMap<>();
        uses.forEach((dimension, use) -> parts.put(dimension, new AveragedUse(0, use)));
        if (share != null && pool.policy().quotaDimension() == null) {
            share.others().forEach((dimension, part) -> {
                if (part.averageWith(kept) >= NEGLIGIBLE) {
                    parts.put(dimension, new AveragedUse(part.averageWith(kept), uses.getOrDefault(dimension, 0.0)));
                }
            });
        }
        return parts;
    }
}
