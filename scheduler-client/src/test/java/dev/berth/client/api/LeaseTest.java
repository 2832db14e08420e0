package dev.berth.client.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LeaseTest {
    /** Close to where it overflows, as System.nanoTime may be. */
    private long nanos = Long.MAX_VALUE - ofSeconds(20).toNanos();

    private final Lease lease = new Lease(ofSeconds(30), ofSeconds(30), () -> nanos);
    private final long first = lease.epoch();

    @Test
    void countsFromTheSendingOfAReportNotFromItsAnswer() {
        pass(10);
        Lease.Stamp sent = lease.stamp();
        pass(15);
        lease.renew(sent);

        assertThat(lease.left(first)).isEqualTo(ofSeconds(15));
        pass(15);
        assertThat(lease.epoch()).isNotEqualTo(first).isNotZero();
        assertThat(lease.left(first)).isZero();
    }

    @Test
    void anAnswerThatComesTooLateRenewsNothing() {
        pass(20);
        Lease.Stamp sent = lease.stamp();
        pass(11);
        lease.renew(sent);

        assertThat(lease.epoch()).isNotEqualTo(first);
        assertThat(lease.left(lease.epoch())).isEqualTo(ofSeconds(30));
    }

    @Test
    void anEpochEndsEvenIfNoReportOfItWasAnswered() {
        pass(30);
        long second = lease.epoch();
        pass(29);
        assertThat(lease.epoch()).isEqualTo(second);
        pass(1);
        assertThat(lease.epoch()).isNotIn(first, second);
    }

    @Test
    void aResumedLeaseHasWhatWasLeftAndNoMoreThanItsLength() {
        Lease shorter = new Lease(ofSeconds(30), ofSeconds(4), () -> nanos);
        Lease longer = new Lease(ofSeconds(30), ofSeconds(400), () -> nanos);

        assertThat(shorter.left(shorter.epoch())).isEqualTo(ofSeconds(4));
        assertThat(longer.left(longer.epoch())).isEqualTo(ofSeconds(30));
    }

    private void pass(int seconds) {
        nanos += ofSeconds(seconds).toNanos();
    }
}
