package dev.berth.ingest.pacemaker.crm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Debian's crmsh converts between the two forms, on a file, and both must give the same pool. */
class CrmshTest {
    private static final Path CRM = Path.of("/usr/sbin/crm");
    private static final String EMPTY = """
            <cib validate-with="pacemaker-3.7" epoch="1" num_updates="0" admin_epoch="0">
            <configuration><crm_config/><nodes/><resources/><constraints/></configuration><status/></cib>
            """;

    private final Path folder;
    private final Path cib;

    CrmshTest(@TempDir Path folder) {
        this.folder = folder;
        cib = folder.resolve("cib.xml");
    }

    @BeforeEach
    void needsCrmsh() {
        assumeTrue(
                Files.isExecutable(CRM) && Files.isExecutable(CRM.resolveSibling("cibadmin")),
                "crmsh or pacemaker-cli-utils is missing.");
    }

    @Test
    void aStackOnDrbdIsTheSameAsItsXmlAndAsWhatCrmShowsOfThat() throws Exception {
        bothWays(Texts.sample("drbd-stack"));
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"every-form", "from-a-mail", "redis-replicas"})
    void soAreTheOtherSamples(String name) throws Exception {
        // Today's schema forbids this old property.
        bothWays(Texts.sample(name).replace("expected-quorum-votes", "votes"));
    }

    @Tag("long")
    @Test
    void theGuidesClusterIsTheSameInColour() throws Exception {
        String xml = Files.readString(Path.of("../examples/pacemaker/cib.xml"))
                .replaceAll("(?s)<status>.*</status>", "<status/>");
        Files.writeString(cib, xml);
        String shown = crm("-D", "color-always,uppercase", "configure", "show");
        assertThat(shown).contains("\u001b[");
        assertThat(Texts.pool(shown)).isEqualTo(Texts.pool(xml));
    }

    private void bothWays(String text) throws Exception {
        Files.writeString(cib, EMPTY);
        Path file = Files.writeString(folder.resolve("given.crm"), text);
        crm("-F", "configure", "load", "update", file.toString());
        String ofXml = Texts.pool(Files.readString(cib));
        assertThat(Texts.pool(text)).as("the text, and what crm loads from it").isEqualTo(ofXml);
        assertThat(Texts.pool(crm("configure", "show")))
                .as("what crm shows of that")
                .isEqualTo(ofXml);
    }

    private String crm(String... arguments) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path errors = folder.resolve("errors");
        List<String> command =
                Stream.concat(Stream.of(CRM.toString()), Stream.of(arguments)).toList();
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(errors.toFile());
        builder.environment().put("CIB_file", cib.toString());
        builder.environment().put("HOME", folder.toString());
        builder.environment().put("TERM", "xterm");
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).as(Files.readString(errors)).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(out);
    }
}
