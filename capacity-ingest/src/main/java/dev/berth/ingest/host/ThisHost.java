package dev.berth.ingest.host;

import dev.berth.core.model.Amounts;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.GlobalMemory;
import oshi.software.os.OperatingSystem;

/**
 * Measures the machine that it runs on. It is for one thread.
 *
 * <p>Capacity: {@code cpu} (logical processors) and {@code memory} (bytes, in whole MiB so that it prints well).
 * Labels: {@code os} and {@code arch}.
 * Metrics: {@code load} (the one-minute load average for each processor, where the system has one) and
 * {@code memoryUse} (from 0 to 1).
 */
public final class ThisHost {
    private static final long MEBIBYTE = 1 << 20;

    public static final double DEFAULT_METRIC_STEP = 0.1;

    private final SystemInfo system = new SystemInfo();
    private final SteadyMetrics metrics;

    /** A metric must move by {@code metricStep} before a reading shows it. */
    public ThisHost(double metricStep) {
        metrics = new SteadyMetrics(metricStep);
    }

    /** The host's name, as the operating system has it. */
    public String name() {
        OperatingSystem os = system.getOperatingSystem();
        return os.getNetworkParams().getHostName();
    }

    /** Throws {@link IllegalStateException} if the system shows no processor or no memory, rather than report 0. */
    public HostReading read() {
        CentralProcessor processor = system.getHardware().getProcessor();
        GlobalMemory memory = system.getHardware().getMemory();
        int processors = processor.getLogicalProcessorCount();
        long bytes = memory.getTotal();
        if (processors <= 0 || bytes <= 0) {
            throw new IllegalStateException("The operating system did not tell its processors and memory.");
        }
        Map<String, Double> measured = new TreeMap<>();
        double load = processor.getSystemLoadAverage(1)[0];
        if (load >= 0) {
            measured.put("load", hundredths(load / processors));
        }
        measured.put("memoryUse", hundredths(1 - (double) memory.getAvailable() / bytes));
        return new HostReading(
                new Amounts(Map.of("cpu", processors * 1000L, "memory", (bytes - bytes % MEBIBYTE) * 1000)),
                Map.of("os", property("os.name"), "arch", property("os.arch")),
                metrics.steady(measured));
    }

    private static double hundredths(double value) {
        return Math.round(value * 100) / 100.0;
    }

    private static String property(String name) {
        return System.getProperty(name, "unknown").toLowerCase(Locale.ROOT);
    }
}
