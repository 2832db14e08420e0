package dev.berth.ingest.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchedFileTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM"})
    void aFileThatLosesItsLastLineBreakIsReadOnlyOnceItHasStoppedGrowing(Charset charset, @TempDir Path folder)
            throws IOException {
        Path path = Files.writeString(folder.resolve("nodes.csv"), "a,524288\r\n", charset);
        WatchedFile file = new WatchedFile(path);
        assertThat(file.read().text()).isEqualTo("a,524288\r\n");

        for (String part : List.of("a,52", "a,524")) {
            Files.writeString(path, part, charset);
            assertThatThrownBy(file::read).hasMessageContaining("half written");
        }
        assertThat(file.read().text()).isEqualTo("a,524");

        Files.writeString(path, "a,8", charset);
        assertThat(file.read().text()).isEqualTo("a,8");
    }
}
