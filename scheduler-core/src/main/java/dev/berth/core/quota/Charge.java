package dev.berth.core.quota;

import dev.berth.core.model.Amounts;

/** What each instance of a workload counts against: a user's account, and the pool's counters. */
public record Charge(Account account, long amount, Amounts counters) {
    public Group group() {
        return account.group();
    }
}
