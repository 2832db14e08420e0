package dev.berth.core.reference;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Reservation;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.Locale;

/** Reservations, by walking through their windows from the first. */
final class PlainWindows {
    private PlainWindows() {}

    /** Whether a window that is not for the workload is open at the time, or opens less than {@code forMs} later. */
    static boolean shut(Model pool, String node, WorkloadSpec spec, long atMs, long forMs) {
        for (Reservation it : pool.reservations.values()) {
            boolean covers =
                    it.where() == null ? it.nodes().contains(node) : Twins.holds(it.where(), pool.node(node), spec);
            long fromMs = it.from().toEpochMilli();
            long untilMs = it.until().toEpochMilli();
            while (untilMs <= atMs && it.every() != null) {
                fromMs += it.every().toMillis();
                untilMs += it.every().toMillis();
            }
            if (covers && !isFor(it, spec) && untilMs > atMs && (fromMs <= atMs || fromMs - atMs < forMs)) {
                return true;
            }
        }
        return false;
    }

    static boolean keepOff(Model pool, String node, WorkloadSpec spec) {
        return shut(pool, node, spec, pool.nowMs, spec.kind() == WorkloadKind.JOB ? PlainHolds.limitMs(spec) : 0);
    }

    private static boolean isFor(Reservation it, WorkloadSpec spec) {
        String group = requireNonNullElse(spec.group(), "").toLowerCase(Locale.ROOT);
        return it.group() != null && (group.equals(it.group()) || group.startsWith(it.group() + "."));
    }
}
