package dev.berth.client.api;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.live.HostWriter;
import dev.berth.client.live.NodeDecisions;
import dev.berth.client.topics.Connection;
import dev.berth.schemas.avro.Ack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One node's link to Berth. Threads of its own report the node five times a lease, read its decisions and deliver its
 * acknowledgements. They retry every failure, so no method throws or blocks because Kafka is away: ask
 * {@link #trouble()}. It is thread-safe. A node must have one session at a time, which the scheduler sees to
 * for hosts that give {@link HostSettings#agent()}.
 */
public final class HostSession implements AutoCloseable {

    private static final int REPORTS_PER_LEASE = 5;
    private static final Duration LONGEST_RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration LAST_ACKS = Duration.ofSeconds(2);

    private record Queued(Ack ack, CompletableFuture<Boolean> delivered) {}

    private final HostSettings host;
    private final Lease lease;
    private final Supplier<Inventory> inventory;
    private final HostWriter writer;
    private final NodeDecisions decisions;
    private final List<RetryLoop> loops;
    private final BlockingQueue<Orders> unseen = new ArrayBlockingQueue<>(1);
    private final BlockingQueue<Queued> acks = new LinkedBlockingQueue<>();
    private final List<Queued> sending = new ArrayList<>();
    private final CountDownLatch topicsFound = new CountDownLatch(1);
    private final CountDownLatch reported = new CountDownLatch(1);
    private volatile @Nullable String rival;
    private long readingEpoch;
    private volatile boolean acksInFlight;
    private volatile @Nullable String refusal;

    private HostSession(HostSettings host, Lease lease, Supplier<Inventory> inventory) {
        this.host = host;
        this.lease = lease;
        this.inventory = inventory;
        Connection connection = Connection.of(null, null, host.topicPrefix(), host.client());
        writer = new HostWriter(connection, host.pool(), host.node(), lease.length());
        decisions = new NodeDecisions(connection, host.pool(), host.node());
        Duration tenth = lease.length().dividedBy(10);
        Duration pause = tenth.compareTo(LONGEST_RETRY_PAUSE) < 0 ? tenth : LONGEST_RETRY_PAUSE;
        loops = List.of(
                new RetryLoop("berth-orders", pause, this::read, decisions::close),
                new RetryLoop("berth-reports", pause, this::report, () -> {}),
                new RetryLoop("berth-acks", pause, this::deliver, () -> {}));
    }

    /**
     * Returns at once. The node joins its pool with the first report, as one that confirms its work and has a lease.
     *
     * @param inventory asked before each report, on the session's thread; while it blocks or throws, nothing is reported
     */
    public static HostSession open(HostSettings host, Lease lease, Supplier<Inventory> inventory) {
        HostSession session = new HostSession(host, lease, inventory);
        session.loops.forEach(RetryLoop::start);
        return session;
    }

    /**
     * The node's orders, whole, if they have changed or have been read anew since the last call. They never come from
     * a half-read topic, and orders that were replaced in the meantime are skipped. A host that names itself gets none
     * until the scheduler has given it the node.
     */
    public Optional<Orders> poll(Duration wait) throws InterruptedException {
        return Optional.ofNullable(unseen.poll(wait.toNanos(), TimeUnit.NANOSECONDS));
    }

    /**
     * Queues an acknowledgement. They are delivered in order, and a repeat is harmless. The queue is in memory, so
     * save an outcome first, and say it again after a restart.
     */
    public void ack(Order order, Outcome outcome) {
        ack(order.instance(), order.generation(), outcome, AckDetail.NONE);
    }

    /**
     * Queues an acknowledgement with its cause. It needs no order, since an interrupted copy may have none any more.
     *
     * @return completes once Kafka has it, on a thread of the session, and never if the session is closed first
     */
    @CanIgnoreReturnValue
    public CompletionStage<Boolean> ack(Instance instance, long generation, Outcome outcome, AckDetail detail) {
        return queue(Wire.ack(host, instance, generation, outcome, detail));
    }

    /**
     * Queues what an instance's resource agent has written, in order with the acknowledgements. The scheduler refuses
     * more than 256 at once, a name of more than 253 characters and a value of more than 4,096.
     *
     * @return completes as that of an acknowledgement does
     */
    @CanIgnoreReturnValue
    public CompletionStage<Boolean> write(Instance writer, List<Attribute> attributes) {
        return queue(Wire.ack(host, writer, attributes));
    }

    private CompletionStage<Boolean> queue(Ack ack) {
        Queued queued = new Queued(ack, new CompletableFuture<>());
        acks.add(queued);
        return queued.delivered();
    }

    /**
     * Names both hosts, once the scheduler has refused this one because another has the node. The session then reports
     * no more and gives no orders. Stop what runs here, since the other host runs it too.
     */
    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Whether Kafka has taken a report from this session. */
    public boolean hasReported() {
        return reported.getCount() == 0;
    }

    /** Why the session cannot read or write just now, with the next step. */
    public Optional<String> trouble() {
        return loops.stream().flatMap(loop -> loop.trouble().stream()).findFirst();
    }

    /** The other agent that has the node. If that is lost with work that may still run, this one waits for {@code fenced}. */
    public Optional<String> rival() {
        return Optional.ofNullable(rival);
    }

    /** Gives queued acknowledgements two seconds to leave. The node is lost a lease after its last report. */
    @Override
    public void close() {
        long began = System.nanoTime();
        while ((!acks.isEmpty() || acksInFlight) && System.nanoTime() - began < LAST_ACKS.toNanos()) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
        }
        loops.forEach(RetryLoop::close);
        writer.close();
    }

    private void read() {
        long epoch = lease.epoch();
        if (epoch != readingEpoch) {
            // After a gap, tombstones may have come and gone.
            decisions.close();
            readingEpoch = epoch;
        }
        Optional<NodeDecisions.Snapshot> latest = decisions.poll();
        topicsFound.countDown();
        if (latest.isPresent() && hasNode(latest.get().claim(), epoch)) {
            Orders orders = Wire.orders(epoch, latest.get());
            unseen.clear();
            unseen.add(orders);
        }
    }

    private boolean hasNode(dev.berth.schemas.avro.@Nullable Decision claim, long epoch) {
        if (host.agent() == null) {
            return true;
        }
        if (claim != null && claim.getRefusedEpoch() == epoch) {
            refusal = "node " + host.node() + " of pool " + host.pool() + " has the agent " + claim.getAgent()
                    + ", so this one, " + host.agent() + ", is refused";
        }
        rival = claim == null || host.agent().equals(claim.getAgent()) ? null : claim.getAgent();
        return refusal == null && claim != null && host.agent().equals(claim.getAgent());
    }

    private void report() throws InterruptedException {
        if (refusal != null) {
            // Until it is closed: a later report could take the node when the other host is only cut off.
            Thread.sleep(Long.MAX_VALUE);
        }
        // With a mistyped prefix, a report would have the broker make a topic.
        topicsFound.await();
        Inventory now = inventory.get();
        Lease.Stamp sent = lease.stamp();
        writer.report(Wire.report(host, now, lease.length(), sent.epoch()));
        lease.renew(sent);
        reported.countDown();
        if (sent.epoch() == lease.epoch()) {
            long interval = lease.length().toNanos() / REPORTS_PER_LEASE;
            TimeUnit.NANOSECONDS.sleep(sent.nanos() + interval - System.nanoTime());
        }
    }

    private void deliver() throws InterruptedException {
        if (sending.isEmpty()) {
            sending.add(acks.take());
        }
        acksInFlight = true;
        acks.drainTo(sending);
        writer.ack(sending.stream().map(Queued::ack).toList());
        sending.forEach(queued -> queued.delivered().complete(true));
        sending.clear();
        acksInFlight = false;
    }
}
