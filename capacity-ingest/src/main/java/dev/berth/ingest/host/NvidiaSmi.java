package dev.berth.ingest.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Figures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks {@code nvidia-smi} which cards there are. It is for one thread. */
final class NvidiaSmi {
    /** The name is last, as it may have a comma. A card that needs a reset says so in place of its pstate. */
    private static final String QUERY = "--query-gpu=index,uuid,pci.bus_id,memory.total,mig.mode.current,pstate,name";

    private static final int FIELDS = 7;
    private static final int LONGEST_OUTPUT = 1 << 20;

    /** Success, a corrupt infoROM, and a card that has fallen off the bus. */
    private static final Set<Integer> ANSWERED = Set.of(0, 14, 15);

    private static final String NO_CARDS = "No devices were found";
    private static final Pattern UUID = Pattern.compile("GPU-[A-Za-z0-9-]{1,64}");
    private static final Pattern FAULT = Pattern.compile("(?i)GPU is lost|GPU requires reset");
    private static final Pattern ADDRESS = Pattern.compile("(\\p{XDigit}{4}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d)");
    private static final Pattern MIG =
            Pattern.compile(" +MIG +([\\w.+-]{1,32}) +Device +\\d+: \\(UUID: (MIG-[A-Za-z0-9/-]{1,80})\\) *");

    /** A MIG device. */
    record Slice(String uuid, String profile) {}

    /**
     * One card. What nvidia-smi did not know is null.
     *
     * @param modeKnown whether it said that MIG is on or off
     * @param slices null unless it is in MIG mode
     */
    record Row(
            int index,
            @Nullable String uuid,
            @Nullable String address,
            @Nullable Long memoryMiB,
            @Nullable String model,
            boolean faulty,
            boolean modeKnown,
            @Nullable List<Slice> slices) {}

    /**
     * One answer.
     *
     * @param lost the PCI addresses of the cards that the driver cannot reach
     * @param whole whether a card without a row is gone. Some drivers give up at the first that is lost
     */
    record Listing(List<Row> rows, Set<String> lost, boolean whole) {}

    private record Output(int exit, List<String> lines) {
        IOException failure() {
            String said = lines.isEmpty() ? "nothing" : Ascii.truncate(Names.printable(lines.get(0)), 200, "...");
            return new IOException("nvidia-smi ended with exit code " + exit + ", and said: " + said);
        }
    }

    private final String program;
    private final Duration timeout;
    private @Nullable Process last;

    NvidiaSmi(String program, Duration timeout) {
        this.program = program;
        this.timeout = timeout;
    }

    /** Throws if its answer says nothing of the cards. */
    Listing list() throws IOException, InterruptedException {
        Output output = run(QUERY, "--format=csv,noheader,nounits");
        List<List<String>> cards = new ArrayList<>();
        Set<String> lost = new LinkedHashSet<>();
        boolean understood = true;
        for (String line : output.lines()) {
            List<String> cells = Splitter.on(',').trimResults().limit(FIELDS).splitToList(line);
            String address = address(line);
            if (cells.size() == FIELDS && cells.get(0).matches("\\d{1,4}")) {
                cards.add(cells);
            } else if (line.startsWith("Unable to determine the device handle") && address != null) {
                lost.add(address);
            } else {
                understood &= line.startsWith("WARNING") || line.equals(NO_CARDS);
            }
        }
        boolean whole = understood
                && (cards.isEmpty() ? output.lines().equals(List.of(NO_CARDS)) : ANSWERED.contains(output.exit()));
        if (!whole && lost.isEmpty()) {
            throw output.failure();
        }
        List<String> tree = cards.stream().anyMatch(NvidiaSmi::isInMigMode) ? tree(lost) : List.of();
        List<Row> rows = new ArrayList<>();
        for (List<String> cells : cards) {
            rows.add(row(cells, tree));
        }
        return new Listing(rows, lost, whole && lost.isEmpty());
    }

    private List<String> tree(Set<String> lost) throws IOException, InterruptedException {
        Output output = run("-L");
        if (!ANSWERED.contains(output.exit()) && lost.isEmpty()) {
            throw output.failure();
        }
        return output.lines();
    }

    private static Row row(List<String> cells, List<String> tree) throws IOException {
        String uuid = UUID.matcher(cells.get(1)).matches() ? cells.get(1) : null;
        boolean faulty = cells.stream().anyMatch(cell -> FAULT.matcher(cell).find())
                || cells.get(1).contains("Unknown Error");
        String model = cells.get(6);
        return new Row(
                Integer.parseInt(cells.get(0)),
                uuid,
                address(cells.get(2)),
                cells.get(3).matches("[1-9]\\d{0,7}") ? Long.valueOf(cells.get(3)) : null,
                model.matches("|N/A|\\[.*") ? null : Ascii.truncate(Names.printable(model), 200, ""),
                faulty,
                cells.get(4).matches("Enabled|Disabled"),
                isInMigMode(cells) && uuid != null && !faulty ? slices(uuid, tree) : null);
    }

    private static boolean isInMigMode(List<String> cells) {
        return cells.get(4).equals("Enabled");
    }

    /** {@code -L} lists them under their card. */
    private static List<Slice> slices(String card, List<String> tree) throws IOException {
        int at = Iterables.indexOf(tree, line -> line.contains("(UUID: " + card + ")"));
        if (at < 0) {
            throw new IOException("nvidia-smi -L does not list " + card + ", which is in MIG mode");
        }
        return tree.stream()
                .skip(at + 1L)
                .takeWhile(line -> line.startsWith(" "))
                .map(MIG::matcher)
                .filter(Matcher::matches)
                .map(mig -> new Slice(mig.group(2), mig.group(1)))
                .toList();
    }

    /** A row has eight digits for the domain, and an error has four. */
    private static @Nullable String address(String text) {
        Matcher address = ADDRESS.matcher(text);
        return address.find() ? address.group(1).toLowerCase(Locale.ROOT) : null;
    }

    private Output run(String... arguments) throws IOException, InterruptedException {
        // One that is stuck in the driver outlasts SIGKILL, and more would pile up behind it.
        if (last != null && !last.waitFor(1, TimeUnit.SECONDS)) {
            throw late();
        }
        Process process = new ProcessBuilder(Lists.asList(program, arguments))
                .redirectErrorStream(true)
                .start();
        last = process;
        FutureTask<Output> answer = new FutureTask<>(() -> {
            process.getOutputStream().close();
            String text = new String(process.getInputStream().readNBytes(LONGEST_OUTPUT), UTF_8);
            return new Output(
                    process.waitFor(),
                    text.lines().filter(line -> !line.isBlank()).toList());
        });
        Thread reader = new Thread(answer, "berth-nvidia-smi");
        reader.setDaemon(true);
        reader.start();
        try {
            return answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw late();
        } catch (ExecutionException e) {
            throw new IOException("nvidia-smi cannot be read: " + e.getCause(), e);
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.toHandle().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private IOException late() {
        return new IOException("nvidia-smi did not answer within " + Figures.duration(timeout));
    }
}
