package dev.berth.ingest.host;

import com.google.common.io.MoreFiles;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.ingest.inventory.ImportException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This host's NUMA cells, as Linux lists them. */
public final class NumaCells {
    public static final Path SYSFS = Path.of("/sys/devices/system/node");

    private static final Pattern MEMORY = Pattern.compile("MemTotal: +(\\d{1,12}) kB");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");

    private NumaCells() {}

    /** Those that have processors, or none on a kernel without NUMA. Throws {@link ImportException} if one cannot be read. */
    public static List<DeviceSpec> in(Path sysfs) {
        SortedMap<Integer, DeviceSpec> cells = new TreeMap<>();
        try {
            for (Path folder : Files.isDirectory(sysfs) ? MoreFiles.listFiles(sysfs) : List.<Path>of()) {
                String name = String.valueOf(folder.getFileName());
                String cpus = name.matches("node\\d{1,4}")
                        ? Files.readString(folder.resolve("cpulist")).strip()
                        : "";
                if (!cpus.isEmpty()) {
                    int number = Integer.parseInt(name.replace("node", ""));
                    Amounts size =
                            new Amounts(Map.of("cpu", count(cpus) * 1000, "memory", (mebibytes(folder) << 20) * 1000));
                    cells.put(number, new DeviceSpec("cell" + number, null, size, Map.of("cpus", cpus), false));
                }
            }
        } catch (IOException e) {
            throw new ImportException("cannot read this host's NUMA cells: " + e.getMessage());
        }
        return List.copyOf(cells.values());
    }

    private static long count(String cpus) {
        return RANGE.matcher(cpus)
                .results()
                .mapToLong(range -> range.group(2) == null
                        ? 1
                        : Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1)
                .sum();
    }

    private static long mebibytes(Path cell) throws IOException {
        Path file = cell.resolve("meminfo");
        Matcher total = MEMORY.matcher(Files.readString(file));
        if (!total.find()) {
            throw new IOException(file + " has no MemTotal");
        }
        return Long.parseLong(total.group(1)) >> 10;
    }
}
