package dev.berth.streams;

import static java.util.Objects.requireNonNull;

import dev.berth.streams.monitor.Monitor;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs the pools of one partition. What cannot be done at once is done in turns, with polls and commits between rounds. */
final class PoolProcessor implements Processor<String, byte[], String, byte[]> {
    private final Codecs codecs;
    private final Pace pace;
    private final Monitor monitor;
    private final Runnable checkStores;
    private @Nullable Rota rota;

    /** @param checkStores throws if the stores are not to be trusted */
    PoolProcessor(Codecs codecs, Monitor monitor, Runnable checkStores) {
        this(codecs, Pace.USUAL, monitor, checkStores);
    }

    PoolProcessor(Codecs codecs, Pace pace, Monitor monitor, Runnable checkStores) {
        this.codecs = codecs;
        this.pace = pace;
        this.monitor = monitor;
        this.checkStores = checkStores;
    }

    @Override
    public void init(ProcessorContext<String, byte[]> context) {
        checkStores.run();
        rota = new Rota(context, new PoolStorage(context, codecs), pace, monitor);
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
