package dev.berth.ingest.pacemaker;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** One entry of a resource's history on a node. */
record Operation(Xml xml) {
    private static final int NOT_RUNNING = 7;
    private static final int NOT_CONFIGURED = 6;
    private static final int STATUS_FATAL = 6;

    /** Running, running as promoted, and either of them degraded. */
    private static final Set<Long> RUNNING = Set.of(0L, 8L, 190L, 191L);

    /** Promoted, failed as promoted, and promoted but degraded. */
    private static final Set<Long> PROMOTED = Set.of(8L, 9L, 191L);

    /** In the order in which they were made, with the pending ones last. */
    static List<Operation> of(Xml resource) {
        return resource.all("lrm_rsc_op").stream()
                .map(Operation::new)
                .filter(operation -> !operation.is("notify") && operation.status() != 1)
                .sorted(Comparator.comparingLong((Operation each) ->
                                each.number("call-id", 0) < 0 ? Long.MAX_VALUE : each.number("call-id", 0))
                        .thenComparingLong(Operation::time))
                .toList();
    }

    /** Whether this {@code lrm_resource} is the primitive's, or an instance's of it. */
    static boolean isOf(Xml entry, CibResource primitive) {
        return entry.id().equals(primitive.id()) || entry.id().startsWith(primitive.id() + ":");
    }

    /** By its last entry alone, and so whatever its failures lead to. */
    static boolean leavesActive(Xml entry) {
        return of(entry).stream()
                .reduce((earlier, later) -> later)
                .filter(last -> !last.showsStopped() && !(last.is("stop") && last.succeeded()))
                .isPresent();
    }

    /** Whether the copy may be a primary afterwards. One stays so until a demotion or a stop has succeeded. */
    boolean leavesPromoted(boolean before) {
        if (is("promote") || (is("monitor") && !isPending() && PROMOTED.contains(code()))) {
            return true;
        }
        if (is("monitor")) {
            return before && !foundDown();
        }
        return is("demote")
                ? !succeeded() && code() != NOT_RUNNING
                : before && !(succeeded() && (is("stop") || is("start")));
    }

    String action() {
        return xml.get("operation", "");
    }

    boolean is(String action) {
        return action().equals(action);
    }

    long time() {
        return number("last-rc-change", 0);
    }

    Duration interval() {
        return Duration.ofMillis(number("interval", 0));
    }

    boolean isPending() {
        return status() == -1;
    }

    boolean isProbe() {
        return is("monitor") && interval().isZero();
    }

    boolean succeeded() {
        return returned() && (is("monitor") ? RUNNING.contains(code()) : code() == 0);
    }

    boolean foundDown() {
        return is("monitor") && code() == NOT_RUNNING;
    }

    /** A probe that cannot run the agent, or a monitor that looks for a stopped resource and finds it so. */
    boolean showsStopped() {
        if (isProbe() && (code() == 2 || code() == 5 || status() == 7)) {
            return true;
        }
        // The key's third field is the code that was expected.
        boolean expected = xml.get("transition-key", "").matches("[^:]*:[^:]*:" + NOT_RUNNING + ":.*");
        return foundDown() && (isProbe() || expected);
    }

    /** Bad arguments, no permission, not installed and the like: no retry on this node can help. */
    boolean bansNode() {
        return isHardCode() || status() == 3 || status() == 5 || status() == 7;
    }

    boolean isHardCode() {
        return returned()
                && (code() == 2
                        || code() == 4
                        || code() == 5
                        || (code() == 3 && interval().isZero()));
    }

    /** Whether this success shows that the failure is over. */
    boolean mends(Operation failure) {
        return is("monitor")
                ? failure.is("monitor") && failure.interval().equals(interval())
                : !is("demote") && !is("migrate_to");
    }

    boolean bansEverywhere() {
        return (returned() && code() == NOT_CONFIGURED) || status() == STATUS_FATAL;
    }

    /** Otherwise, as after a timeout, its code means nothing. Old releases marked any unexpected code as an error. */
    private boolean returned() {
        return status() == 0 || status() == 4;
    }

    private long code() {
        return number("rc-code", 0);
    }

    private long status() {
        return number("op-status", 0);
    }

    private long number(String attribute, long otherwise) {
        return CibValues.integer(xml.get(attribute, "")).orElse(otherwise);
    }
}
