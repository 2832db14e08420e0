package dev.berth.agent.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.api.Lease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What an agent's restarts and a full disk do to the lease that its guard reads. */
@EnabledOnOs(OS.LINUX)
class SavedLeaseTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void restartsGiveOverdueWorkNoNewGraceAndAreNoSignOfLife() {
        Lease first = Lease.of(MINUTE);
        SavedLease running = SavedLease.NONE.next(first, true, true);

        SavedLease restarted = running.next(Lease.of(MINUTE), false, false).next(Lease.of(MINUTE), false, false);

        assertThat(restarted.sinceEnd(first.epoch())).isGreaterThan(MINUTE);
        assertThat(restarted.savedAtUptimeMs()).isEqualTo(running.savedAtUptimeMs());
    }

    @Test
    void aLongerLeaseCountsOnlyOnceItIsReported() {
        Lease longer = Lease.of(HOUR);
        SavedLease cutOff = SavedLease.NONE.next(Lease.of(MINUTE), true, true).next(longer, true, false);

        assertThat(cutOff.lengthAtMost(HOUR)).isEqualTo(MINUTE);
        assertThat(cutOff.next(longer, true, true).lengthAtMost(HOUR)).isEqualTo(HOUR);
    }

    @Test
    void itIsSavedWhenNoNewFileCanBeWritten(@TempDir Path directory) throws IOException {
        StatePaths paths = new StatePaths(directory);
        StateFiles.writeEvenIfFull(paths.lease(), SavedLease.NONE.next(Lease.of(HOUR), true, true));
        Files.createDirectory(directory.resolve(paths.lease().getFileName() + ".new"));
        SavedLease later = SavedLease.NONE.next(Lease.of(MINUTE), false, true);

        StateFiles.writeEvenIfFull(paths.lease(), later);

        assertThat(StateFiles.lease(paths)).contains(later);
    }
}
