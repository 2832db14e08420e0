package dev.berth.core.quota;

import dev.berth.core.model.Amounts;

/**
 * What each instance of a workload counts against: a user's account, its groups' quotas, and the pool's counters.
 *
 * @param portion the part of the {@code demand} that quotas and limits count
 */
public record Charge(Account account, Amounts demand, Portion portion, boolean preemptible, Amounts counters) {
    public Group group() {
        return account.group();
    }
}
