package dev.berth.ingest.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.model.DeviceSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A script stands in for nvidia-smi, and prints what drivers print. */
@EnabledOnOs(OS.LINUX)
class CardFinderTest {
    private static final String A = "GPU-aaaa, 00000000:1A:00.0, 40960, Disabled, P0, NVIDIA A100-SXM4-40GB";
    private static final String B = "GPU-bbbb, 00000000:3B:00.0, 40960, Disabled, P0, NVIDIA A100-SXM4-40GB";
    private static final String C = "GPU-cccc, 00000000:5C:00.0, 15360, [N/A], P8, Tesla T4";
    private static final List<String> SOUND = List.of("gpu0 GPU-aaaa", "gpu1 GPU-bbbb", "gpu2 GPU-cccc");

    private final Path directory;
    private final Path program;
    private CardFinder finder;

    CardFinderTest(@TempDir Path directory) throws IOException, InterruptedException {
        this.directory = directory;
        program = Files.writeString(directory.resolve("nvidia-smi"), "#!/bin/sh\ncd \"${0%/*}\"\n. ./answer\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        finder = restarted(Duration.ofMinutes(1));
        answer(1, 0, "0, " + A, "1, " + B, "2, " + C);
    }

    @Test
    void eachCardIsADevice() {
        assertThat(cards()).isEqualTo(SOUND);
        assertThat(finder.devices().get(2).capacity().thousandths())
                .isEqualTo(Map.of("gpu", 1000L, "gpuMemory", (15L << 30) * 1000));
        assertThat(finder.devices().get(2).labels()).containsEntry("model", "Tesla T4");
    }

    @Test
    void idsStayWithTheirCardsWhenIndexesShiftEvenAcrossRestarts() throws Exception {
        answer(2, 0, "0, " + B, "1, " + C);
        assertThat(cards()).isEqualTo(SOUND);

        finder = restarted(Duration.ofMinutes(1));
        answer(1, 0, "0, " + B, "1, " + C);
        assertThat(cards()).containsExactly("gpu0 GPU-aaaa broken", "gpu1 GPU-bbbb", "gpu2 GPU-cccc");
        finder = restarted(Duration.ofMinutes(1));
        assertThat(cards()).contains("gpu0 GPU-aaaa broken");

        answer(1, 0, "0, " + C, "1, " + B, "2, " + A);
        assertThat(cards()).isEqualTo(SOUND);
    }

    @Test
    void missesMustComeInARow() throws Exception {
        answer(2, 0, "0, " + A, "1, " + B);
        answer(1, 0, "0, " + A, "1, " + B, "2, " + C);
        answer(2, 0, "0, " + A, "1, " + B);
        assertThat(cards()).isEqualTo(SOUND);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | 0, %A;Unable to determine the device handle for GPU1: 0000:3B:00.0: Unknown Error;2, %C
            15  | Unable to determine the device handle for GPU 0000:3B:00.0: GPU is lost.  Reboot the system to recover this GPU
            255 | 0, %A;Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error
            0   | 0, %A;1, GPU-bbbb, 00000000:3B:00.0, 40960, Disabled, [GPU requires reset], NVIDIA A100-SXM4-40GB;2, %C
            15  | 0, %A;1, [GPU is lost], [GPU is lost], [GPU is lost], [GPU is lost], [GPU is lost], [GPU is lost];2, %C
            14  | WARNING: infoROM is corrupted at gpu 0000:1A:00.0;0, %A;1, %C
            """)
    void onlyTheCardThatIsLostBreaks(int exit, String lines) throws Exception {
        assertThat(answer(3, exit, lines.replace("%A", A).replace("%C", C).split(";")))
                .anyMatch(line -> line.startsWith("gpu1 (GPU-bbbb)"));
        assertThat(cards()).containsExactly("gpu0 GPU-aaaa", "gpu1 GPU-bbbb broken", "gpu2 GPU-cccc");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            18  | Failed to initialize NVML: Driver/library version mismatch
            9   | NVIDIA-SMI has failed because it could not communicate with the NVIDIA driver.
            0   | ''
            139 | 0, %A
            0   | 0, %A;1, GPU-bbbb, 0000
            """)
    void aReadingThatFailsChangesNothing(int exit, String lines) throws Exception {
        assertThat(answer(3, exit, lines.replace("%A", A).split(";")))
                .singleElement()
                .asString()
                .contains("stay as they were", "exit code " + exit);
        assertThat(cards()).isEqualTo(SOUND);
    }

    @Test
    void norDoesAProgramThatHangsOrIsMissing() throws Exception {
        finder = restarted(Duration.ofMillis(100));
        Files.writeString(directory.resolve("answer"), "exec sleep 600");
        assertThat(finder.look()).singleElement().asString().contains("did not answer within 100ms");
        Files.delete(program);
        assertThat(finder.look()).singleElement().asString().contains("No such file");
        assertThat(cards()).isEqualTo(SOUND);
    }

    @Test
    void whatIsNotAvailableKeepsItsLastValue() throws Exception {
        List<DeviceSpec> before = finder.devices();
        answer(
                3,
                0,
                "0, GPU-aaaa, [N/A], [N/A], [N/A], [N/A], [N/A]",
                "1, " + B.replace("GPU-bbbb", "[N/A]"),
                "2, " + C);
        assertThat(finder.devices()).isEqualTo(before);
    }

    @Test
    void aDriverThatFindsNoCardBreaksThemAll() throws Exception {
        answer(3, 6, "No devices were found");
        assertThat(finder.devices()).hasSize(3).allMatch(DeviceSpec::broken);
    }

    @Test
    void aNewCardTakesTheIdOfItsSlotOrOneThatWasNeverUsed() throws Exception {
        answer(
                1,
                0,
                "0, GPU-dddd, 00000000:01:00.0, [N/A], [N/A], P0, NVIDIA GB10",
                "1, " + A,
                "2, " + B.replace("bbbb", "eeee"),
                "3, " + C);
        assertThat(cards()).containsExactly("gpu0 GPU-aaaa", "gpu1 GPU-eeee", "gpu2 GPU-cccc", "gpu3 GPU-dddd");
        assertThat(finder.devices().get(3).capacity().dimensions()).containsExactly("gpu");
    }

    @Test
    void anIdThatCannotBeSavedIsNotReportedButALossIs() throws Exception {
        Files.createDirectory(directory.resolve("state/cards.json.new"));
        assertThat(answer(1, 0, "0, " + A, "1, " + B.replace("bbbb", "eeee"), "2, " + C))
                .singleElement()
                .asString()
                .contains("Cannot save");
        assertThat(cards()).isEqualTo(SOUND);

        answer(3, 0, "0, " + A, "1, " + B);
        assertThat(cards()).contains("gpu2 GPU-cccc broken");
    }

    @Test
    void aCardInMigModeIsItsSlices() throws Exception {
        Files.writeString(directory.resolve("answer"), """
                [ $1 != -L ] || exec cat <<END
                GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-aaaa)
                  MIG 3g.20gb     Device  0: (UUID: MIG-11112222-0000-5000-8000-000000000000)
                  MIG 1g.5gb      Device  1: (UUID: MIG-GPU-aaaa/9/0)
                GPU 1: NVIDIA A100-SXM4-40GB (UUID: GPU-bbbb)
                GPU 2: Tesla T4 (UUID: GPU-cccc)
                END
                printf '%%s\\n' '0, %s' '1, %s' '2, %s'
                """.formatted(
                        A.replace("Disabled", "Enabled"), B.replace("Disabled", "Enabled"), C));
        assertThat(finder.look()).isEmpty();

        finder = restarted(Duration.ofMinutes(1));
        assertThat(cards())
                .containsExactly(
                        "gpu0-mig-11112222 MIG-11112222-0000-5000-8000-000000000000",
                        "gpu0-mig-9.0 MIG-GPU-aaaa/9/0",
                        "gpu2 GPU-cccc");
        assertThat(finder.devices().get(0).capacity().thousandths()).isEqualTo(Map.of("mig-3g.20gb", 1000L));

        List<DeviceSpec> sliced = finder.devices();
        answer(1, 0, "0, " + A.replace("Disabled", "[N/A]"), "1, " + B.replace("Disabled", "[N/A]"), "2, " + C);
        assertThat(finder.devices()).isEqualTo(sliced);

        answer(1, 0, "0, " + A, "1, " + B, "2, " + C);
        assertThat(cards()).isEqualTo(SOUND);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "{\"cards\": [{\"number\": 1}]}"})
    void aDamagedFileIsNamed(String text) throws IOException {
        Files.writeString(directory.resolve("state/cards.json"), text);
        assertThatThrownBy(() -> restarted(Duration.ofMinutes(1))).hasMessageContaining("cards.json is damaged");
    }

    private CardFinder restarted(Duration timeout) {
        return new CardFinder(directory.resolve("state"), program.toString(), timeout);
    }

    /** Returns the troubles after the last time. */
    @CanIgnoreReturnValue
    private List<String> answer(int times, int exit, String... lines) throws IOException, InterruptedException {
        Files.writeString(
                directory.resolve("answer"), "cat <<END\n" + String.join("\n", lines) + "\nEND\nexit " + exit);
        List<String> troubles = List.of();
        for (int i = 0; i < times; i++) {
            troubles = finder.look();
        }
        return troubles;
    }

    private List<String> cards() {
        return finder.devices().stream()
                .map(it -> it.id() + " " + it.labels().get("uuid") + (it.broken() ? " broken" : ""))
                .toList();
    }
}
