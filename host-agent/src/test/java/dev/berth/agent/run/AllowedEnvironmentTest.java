package dev.berth.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedEnvironmentTest {
    private static Run.Command setting(String variable) {
        return new Run.Command(List.of("program"), Map.of(variable, "x"), null);
    }

    private static Run.Command in(Path directory) {
        return new Run.Command(List.of("program"), Map.of(), directory.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LD_PRELOAD",
                "LD_LIBRARY_PATH",
                "GLIBC_TUNABLES",
                "GCONV_PATH",
                "BASH_ENV",
                "JAVA_HOME",
                "JAVA_OPTS",
                "DOTNET_STARTUP_HOOKS",
                "PYTHONINSPECT",
                "ENV",
                "PATH",
                "IFS",
                "PS4",
                "HOME",
                "SHELLOPTS",
                "BASH_FUNC_ls%%",
                "PYTHONPATH",
                "JAVA_TOOL_OPTIONS",
                "BERTH_MARK",
                "A=B",
                ""
            })
    void noRequestSetsALoadersOrAShellsVariable(String name) {
        assertThatThrownBy(() -> AllowedEnvironment.ANY.check(setting(name)))
                .hasMessageContaining("not allowed on any host");
    }

    @Test
    void anOperatorNarrowsTheVariables() throws IOException {
        AllowedEnvironment some = new AllowedEnvironment(List.of("APP_*", "PORT"), List.of());
        some.check(setting("APP_MODE"));
        some.check(setting("PORT"));

        assertThatThrownBy(() -> some.check(setting("PORTS"))).hasMessageContaining("--allow-env");
        assertThatThrownBy(() -> new AllowedEnvironment(List.of("none"), List.of()).check(setting("none")))
                .hasMessageContaining("--allow-env");
        assertThatThrownBy(() -> new AllowedEnvironment(List.of("LD_PRELOAD"), List.of()))
                .hasMessageContaining("may not set");
    }

    @Test
    void neitherDotsNorALinkLeadOutOfAnAllowedDirectory(@TempDir Path top) throws IOException {
        Path work =
                Files.createDirectories(top.resolve("work/sub")).resolve("..").toRealPath();
        Path beside = Files.createDirectory(top.resolve("workshop"));
        AllowedEnvironment allowed = new AllowedEnvironment(List.of(), List.of(work));

        assertThat(allowed.directory(in(work.resolve("sub")))).isEqualTo(work.resolve("sub"));
        for (Path outside :
                List.of(beside, work.resolve("../workshop"), Files.createSymbolicLink(work.resolve("link"), beside))) {
            assertThatThrownBy(() -> allowed.directory(in(outside))).hasMessageContaining("--allow-cwd");
        }
        assertThatThrownBy(() -> allowed.directory(in(work.resolve("missing"))))
                .hasMessageContaining("is no directory");
    }
}
