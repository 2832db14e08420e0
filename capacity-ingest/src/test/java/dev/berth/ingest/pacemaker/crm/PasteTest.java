package dev.berth.ingest.pacemaker.crm;

import static dev.berth.ingest.pacemaker.crm.Texts.imported;
import static dev.berth.ingest.pacemaker.crm.Texts.pool;
import static dev.berth.ingest.pacemaker.crm.Texts.refusal;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What mailers, terminals and web pages do to the text. */
class PasteTest {
    private static final String TEXT = Texts.sample("every-form");
    private static final String MAIL = Texts.sample("from-a-mail");

    @Test
    void marksBlanksAndCaseChangeNothing() {
        ImportedInventory plain = read(TEXT);
        Stream.of(
                        quoted("> ", TEXT),
                        quoted("> > ", TEXT),
                        quoted(">>", TEXT),
                        quoted("    ", TEXT),
                        "\ufeff" + TEXT.replace("\n", "\r\n"),
                        TEXT.replace("\n", "\r"),
                        TEXT.replace("\n", " \t\n"),
                        TEXT.replace("\n", "\n\n"),
                        TEXT.replace("\t", ""),
                        TEXT.replace(" \\\n", "\\\n"),
                        TEXT.replace("\\\n", "\\ "),
                        TEXT.replace("\t", "\t# op stop timeout=1s \\\n\t"),
                        TEXT.replace(' ', '\u00a0').replace("\t", "\u00a0 \u00a0"),
                        TEXT.replaceAll("primitive|params|inf", "\u001b[33m$0\u001b(B\u001b[m"),
                        Pattern.compile(
                                        "(?m)^\\w+|(?<=\\s)(params|meta|op|rule|and|or|eq|date|-?inf:|Mandatory:)(?= )|interval=")
                                .matcher(TEXT)
                                .replaceAll(word -> word.group().toUpperCase(Locale.ROOT)),
                        "#primitive old Dummy \\\n\top monitor interval=1s\n" + TEXT,
                        "WARNING: the schema is old\n" + TEXT,
                        TEXT.replaceAll("(?m)^(?=\\w)", "crm(live)configure# "),
                        "```\n" + TEXT + "```\n",
                        "configure\n" + TEXT + "verify\ncommit\n")
                .forEach(text -> assertThat(read(text)).as(text).isEqualTo(plain));
        Source wide = Source.of("wide", new ByteArrayInputStream(TEXT.getBytes(UTF_16)));
        assertThat(Texts.IMPORTER.read(List.of(wide), new Warnings())).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[root@a ~]# ", "root@a:/etc# ", "a:~ # ", "me@a:~$ sudo ", "$ ", "# "})
    void aPromptIsPassedOver(String prompt) {
        assertThat(read(prompt + "crm configure show\n" + MAIL + prompt.replace("sudo ", "")))
                .isEqualTo(read(MAIL));
    }

    @Test
    void soIsThatOfCrm() {
        assertThat(read("crm(live/a)configure# show\n" + MAIL + "crm(live/a)configure# "))
                .isEqualTo(read(MAIL));
    }

    @Test
    void wrappedLinesAreJoined() {
        ImportedInventory plain = read(TEXT);
        String statements = TEXT.substring(TEXT.indexOf('\n') + 1);
        IntStream.of(30, 41, 52, 65, 72, 76).forEach(width -> {
            String wrapped = statements.replaceAll("(?m)(?=.{" + (width + 1) + "})(.{1," + width + "}) ", "$1\n");
            assertThat(read(quoted("> ", wrapped))).as(wrapped).isEqualTo(plain);
        });
    }

    @Test
    void aWrappedLineMayLoseItsMarkAndIsNamed() {
        Imported pool = imported(quoted("> ", MAIL).replace(" migration-threshold", "\nmigration-threshold"));
        assertThat(pool.steps()).isEqualTo(imported(MAIL).steps());
        assertThat(pool.warnings()).contains("line 10: it is read as the rest of the line above");
    }

    @Test
    void aBreakInAQuotedValueIsNamedAndOneAfterACommentRefused() {
        Imported pool = imported("primitive p Dummy params hosts=\"a\nb\"\n" + MAIL);
        assertThat(pool.steps()).contains("hosts: \"a b\"");
        assertThat(pool.warnings()).contains("line 2: a quoted value is broken");
        assertThat(refusal("primitive p Dummy # never give\nfake=1"))
                .contains("line 2: it may be the rest of the comment");
    }

    @Test
    void aWordBrokenInTwoIsRefused() {
        assertThat(refusal(MAIL.replace("migration-", "migration-\n"))).contains("line 10: ", "broken in two");
        assertThat(refusal(MAIL.replace("migration-", "migra\ntion-"))).contains("line 9: \"migra\"");
    }

    @Test
    void theMailAroundAQuotationIsLeftOutAndNamed() {
        String mail = "On Monday, Kim wrote:\n"
                + quoted("> ", MAIL).replace("> primitive vm2", "\nWhy two?\n\n> primitive vm2") + "\nThanks\n";
        assertThat(pool(mail)).isEqualTo(pool(MAIL));
        assertThat(imported(mail).warnings()).contains("line 1, line 12, line 26: it is not quoted");
    }

    @Test
    void proseThatCouldBeConfigurationIsRefused() {
        assertThat(refusal("Here it is:\n" + MAIL)).contains("line 1: \"Here\" begins no statement");
        assertThat(refusal(MAIL + "Any ideas?")).contains("line 21: \"Any\"", "If it is prose");
        assertThat(refusal(MAIL + "\nAny ideas?")).contains("line 22: \"Any\" begins no statement");
        assertThat(refusal(quoted("> ", MAIL) + "\norder o inf: vm1 vm2")).contains("line 22: ", "not quoted as");
        assertThat(refusal(quoted("> ", MAIL) + "\nstonith-enabled=true helps")).contains("line 22: ");
    }

    @Test
    void linesThatWereCutOutAreNoticed() {
        assertThat(refusal(MAIL.replace("primitive vm2", "[...]\nprimitive vm2")))
                .contains("line 10: something was cut out");
        assertThat(refusal(MAIL.replace("\tmeta target-role=\"Started\"\n", "")))
                .contains("line 11: it ends with a backslash");
        assertThat(refusal(MAIL.replace("property", "# old \\\nproperty"))).contains("line 14: the comment above");
    }

    private static String quoted(String mark, String text) {
        return text.replaceAll("(?m)^", mark);
    }

    private static ImportedInventory read(String text) {
        return Texts.IMPORTER.read(List.of(Imported.piped(text)), new Warnings());
    }
}
