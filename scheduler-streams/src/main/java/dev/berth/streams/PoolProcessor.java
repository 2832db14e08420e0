package dev.berth.streams;

import static java.util.Objects.requireNonNull;

import dev.berth.streams.monitor.Monitor;
import java.time.Duration;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs the pools of one partition. What cannot be done at once is done in turns, with polls and commits between rounds. */
final class PoolProcessor implements Processor<String, byte[], String, byte[]> {
    /** Facts in a slice. At the limit of 100,000 nodes, as many placements take about a second. */
    private static final int SLICE_WORK = 500;

    private static final Duration ROUND = Duration.ofMillis(100);

    private final Codecs codecs;
    private final Slicer slicer;
    private final Duration round;
    private final Monitor monitor;
    private final Runnable checkStores;
    private @Nullable Rota rota;

    /** @param checkStores throws if the stores are not to be trusted */
    PoolProcessor(Codecs codecs, Monitor monitor, Runnable checkStores) {
        this(codecs, Slicer.ofWork(SLICE_WORK), ROUND, monitor, checkStores);
    }

    /** No slice begins once a round has lasted {@code round}. That changes when things are decided, and never what. */
    PoolProcessor(Codecs codecs, Slicer slicer, Duration round, Monitor monitor, Runnable checkStores) {
        this.codecs = codecs;
        this.slicer = slicer;
        this.round = round;
        this.monitor = monitor;
        this.checkStores = checkStores;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        checkStores.run();
        rota = new Rota(context, new PoolStorage(context, codecs), slicer, round, monitor);
    }

    @Override
    public void process(Record<String, byte[]> record) {
        requireNonNull(rota).offer(codecs.routed.read(record.value()));
    }

    @Override
    public void close() {
        if (rota != null) {
            rota.stop();
        }
    }
}
