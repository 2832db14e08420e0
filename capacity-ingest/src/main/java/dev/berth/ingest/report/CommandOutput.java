package dev.berth.ingest.report;

import com.google.common.base.Throwables;
import dev.berth.core.model.Figures;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the operator's own command line, and takes what it prints. */
public final class CommandOutput {
    private static final int COMPLAINT_BYTES = 300;

    private CommandOutput() {}

    /** Throws {@link ImportException} unless the command ends in time with exit code 0. */
    public static Source of(String command, Duration timeout) throws InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder("sh", "-c", command).start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new ImportException("cannot run sh: " + e.getMessage());
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        Future<Source> output = inBackground(() -> Source.of("the command's output", process.getInputStream()));
        Future<String> complaint = inBackground(() -> complaint(process.getErrorStream()));
        try {
            Source source = output.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (process.onExit()
                            .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                            .exitValue()
                    != 0) {
                String said = complaint.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                throw new ImportException("the command ended with exit code " + process.exitValue()
                        + (said.isEmpty() ? "." : ": " + said));
            }
            return source;
        } catch (TimeoutException e) {
            throw new ImportException(
                    "the command did not end within " + Figures.duration(timeout) + ". Check it, or raise --timeout.");
        } catch (ExecutionException e) {
            throw new ImportException(String.valueOf(Throwables.getRootCause(e).getMessage()));
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static String complaint(InputStream errors) throws IOException {
        try (errors) {
            String start = new String(errors.readNBytes(COMPLAINT_BYTES), StandardCharsets.UTF_8);
            errors.transferTo(OutputStream.nullOutputStream());
            return start.strip();
        }
    }

    private static <T> Future<T> inBackground(Callable<T> reading) {
        FutureTask<T> task = new FutureTask<>(reading);
        Thread thread = new Thread(task, "berth-ingest-read");
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
