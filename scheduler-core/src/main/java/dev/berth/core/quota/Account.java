package dev.berth.core.quota;

import com.google.common.collect.Sets;
import dev.berth.core.entity.Share;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Policy;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one user of one group has placed and waiting, in thousandths. Fair share goes by its <em>dominant</em> use: the largest
 * share of the pool that it has in any dimension that counts, given as that share of the plain dimension.
 */
public final class Account {
    private final Group group;
    private final UserKey key;
    private final double factor;
    private final String plainDimension;
    private final boolean countsOthers;
    private final PoolSize size;
    private final Total use = new Total();
    private final Total waiting = new Total();
    private final SortedMap<String, Total> otherUse = new TreeMap<>();
    private int waitingInstances;

    private double dominantUse;
    private long dominantAtSize = -1;

    private @Nullable Share averaged;
    private long averagedAtMs;
    private long averagedAtSize;
    private double average;

    Account(Group group, String user, Policy policy, PoolSize size) {
        this.group = group;
        this.key = new UserKey(group.key(), user);
        this.factor = policy.userFactors().getOrDefault(user, 1.0);
        this.plainDimension = policy.plainDimension();
        this.countsOthers = policy.quotaDimension() == null;
        this.size = size;
    }

    void book(Amounts demand, int placed, int waits) {
        long plain = demand.of(plainDimension);
        use.add(plain, placed);
        waiting.add(plain, waits);
        waitingInstances += waits;
        if (placed == 0) {
            return;
        }
        dominantAtSize = -1;
        if (hasOthers(demand)) {
            demand.thousandths().forEach((dimension, amount) -> {
                if (!dimension.equals(plainDimension)) {
                    Total total = otherUse.computeIfAbsent(dimension, name -> new Total());
                    total.add(amount, placed);
                    if (total.value() == 0) {
                        otherUse.remove(dimension);
                    }
                }
            });
        }
    }

    private boolean hasOthers(Amounts demand) {
        Map<String, Long> amounts = demand.thousandths();
        return countsOthers && amounts.size() > (amounts.containsKey(plainDimension) ? 1 : 0);
    }

    public Group group() {
        return group;
    }

    public UserKey key() {
        return key;
    }

    public String plainDimension() {
        return plainDimension;
    }

    public double factor() {
        return factor;
    }

    /** Of the plain dimension. */
    public double use() {
        return use.value();
    }

    /** Of the plain dimension. */
    public double waiting() {
        return waiting.value();
    }

    public boolean hasWaiting() {
        return waitingInstances > 0;
    }

    /** The other dimensions that fair share counts, and of which it uses some. */
    public Set<String> otherDimensions() {
        return otherUse.keySet();
    }

    public double use(String dimension) {
        Total total = dimension.equals(plainDimension) ? use : otherUse.get(dimension);
        return total == null ? 0 : total.value();
    }

    public double dominantUse() {
        if (dominantAtSize != size.version()) {
            dominantAtSize = size.version();
            dominantUse = use();
            otherUse.forEach(
                    (dimension, total) -> dominantUse = Math.max(dominantUse, size.worth(dimension, total.value())));
        }
        return dominantUse;
    }

    /** With so much more. */
    public double dominantUse(Amounts demand) {
        double most = Math.max(dominantUse(), use() + (double) demand.of(plainDimension));
        if (hasOthers(demand)) {
            for (String dimension : demand.dimensions()) {
                most = Math.max(most, worth(dimension, demand));
            }
        }
        return most;
    }

    /** The one that gives {@link #dominantUse(Amounts)}. In a tie that is the plain one, and then the first by name. */
    public String dominantDimension(Amounts demand) {
        String dominant = plainDimension;
        for (String dimension :
                countsOthers ? new TreeSet<>(Sets.union(otherDimensions(), demand.dimensions())) : Set.<String>of()) {
            dominant = worth(dimension, demand) > worth(dominant, demand) ? dimension : dominant;
        }
        return dominant;
    }

    private double worth(String dimension, Amounts more) {
        return size.worth(dimension, use(dimension) + (double) more.of(dimension));
    }

    /** The dominant one of its averages. Remembers its last answer, as every start of a pass asks it of every waiting user. */
    public double average(@Nullable Share share, long timeMs) {
        if (share == null) {
            return Share.FLOOR;
        }
        if (timeMs != averagedAtMs || averagedAtSize != size.version() || !share.equals(averaged)) {
            averaged = share;
            averagedAtMs = timeMs;
            averagedAtSize = size.version();
            double kept = share.keptAt(timeMs);
            average = share.averageWith(kept);
            if (countsOthers) {
                share.others()
                        .forEach((dimension, part) ->
                                average = Math.max(average, size.worth(dimension, part.averageWith(kept))));
            }
        }
        return average;
    }
}
