package dev.berth.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.schemas.avro.Request;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A steady, seeded stream of valid requests for eight pools that are kept full. Some are sent twice. */
final class Load implements AutoCloseable {
    static final List<String> POOLS =
            IntStream.range(0, 8).mapToObj(i -> "pool" + i).toList();
    static final long NODE_CPU = 16;

    private static final int NODES = 10;
    private static final long SEED = 8;

    private final Traffic traffic;
    private final Random random = new Random(SEED);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> sending;
    private @Nullable Request earlier;

    Load(Traffic traffic, int perSecond) {
        this.traffic = traffic;
        String nodes = IntStream.range(0, NODES)
                .mapToObj(i -> "{name: n%d, capacity: {cpu: %d}}".formatted(i, NODE_CPU))
                .collect(Collectors.joining(", ", "{policy: {preemption: true}, nodes: [", "]}"));
        POOLS.forEach(pool -> traffic.send(traffic.request(pool, nodes)));
        sending = timer.scheduleAtFixedRate(this::sendOne, 0, 1_000_000 / perSecond, TimeUnit.MICROSECONDS);
    }

    @Override
    public void close() throws ExecutionException {
        if (sending.isDone()) {
            Uninterruptibles.getUninterruptibly(sending);
        }
        timer.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(timer);
    }

    private void sendOne() {
        int kind = random.nextInt(100);
        if (kind < 5 && earlier != null) {
            traffic.send(earlier);
            earlier = null;
            return;
        }
        int number = random.nextInt(40);
        // The wide one takes several slices, so that some faults come in the middle of a pass.
        String workload = kind == 99
                ? "{name: wide, instances: %d, preemptible: false}".formatted(1 + random.nextInt(600))
                : "{name: w%d, instances: %d, priority: %d, demand: {cpu: %d}}"
                        .formatted(number, 1 + random.nextInt(4), number % 3, 1 + number % 4);
        Request request = traffic.request(POOLS.get(random.nextInt(POOLS.size())), "workloads: [" + workload + "]");
        traffic.send(request);
        earlier = earlier == null ? request : earlier;
    }
}
