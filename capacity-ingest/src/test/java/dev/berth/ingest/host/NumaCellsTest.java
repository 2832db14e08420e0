package dev.berth.ingest.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.DeviceSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NumaCellsTest {
    @Test
    void eachCellWithProcessorsIsADeviceInTheKernelsOrder(@TempDir Path sysfs) throws IOException {
        cell(sysfs, 10, "8");
        cell(sysfs, 2, "0-3,16-19,31");
        cell(sysfs, 3, "");
        Files.writeString(sysfs.resolve("online"), "2-3,10\n");

        List<DeviceSpec> cells = NumaCells.in(sysfs);

        assertThat(cells).extracting(DeviceSpec::id).containsExactly("cell2", "cell10");
        assertThat(cells.get(0).capacity().thousandths()).isEqualTo(Map.of("cpu", 9000L, "memory", (4L << 30) * 1000));
        assertThat(cells.get(0).labels()).isEqualTo(Map.of("cpus", "0-3,16-19,31"));
        assertThat(NumaCells.in(sysfs.resolve("none"))).isEmpty();
    }

    private static void cell(Path sysfs, int number, String cpus) throws IOException {
        Path folder = Files.createDirectory(sysfs.resolve("node" + number));
        Files.writeString(folder.resolve("cpulist"), cpus + "\n");
        Files.writeString(folder.resolve("meminfo"), "Node " + number + " MemTotal:        4194400 kB\n");
    }
}
