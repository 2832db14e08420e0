package dev.berth.agent.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Attribute;
import dev.berth.client.api.Clone;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Orders;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Resource.Peer;
import dev.berth.client.api.Resource.State;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The stand-ins, called as resource agents call them, on the node {@code a}. */
@EnabledOnOs(OS.LINUX)
class SharedAttributesTest {
    private static final Instance DB = new Instance("my db", 0);
    private static final String SCORE = "master-my db";

    private final StatePaths paths;
    private final List<Attribute> sent = new ArrayList<>();
    private SharedAttributes attributes;
    private long epoch = 1;

    SharedAttributesTest(@TempDir Path directory) throws IOException {
        paths = new StatePaths(directory);
        Files.createDirectories(paths.cluster());
        Files.createDirectories(paths.folder(DB));
        attributes = open();
        show();
    }

    @Test
    void eachToolWritesWherePacemakersDoes() throws Exception {
        run("""
                crm_attribute -p -v -INFINITY
                crm_master -N B -v 7
                crm_attribute --type crm_config --name info -s any -v 'a|b c' -q
                crm_attribute -l forever -N b -n data --update=LATEST
                attrd_updater -n pingd -B 100 -d 5s
                attrd_updater -D -npingd""");

        assertThat(sent)
                .containsExactly(
                        Attribute.ofNode("a", SCORE, "-INFINITY", false),
                        Attribute.ofNode("b", SCORE, "7", true),
                        Attribute.ofWorkload("my db", "info", "a|b c"),
                        Attribute.ofNode("b", "data", "LATEST", true),
                        Attribute.ofNode("a", "pingd", null, false));
    }

    @Test
    void queriesAnswerAsPacemakersDo() throws Exception {
        show(Attribute.ofNode("b", SCORE, "10", false), Attribute.ofWorkload("my db", "info", "b"));

        assertThat(run("""
                crm_master -N b -l reboot -G --quiet
                crm_attribute --type crm_config --name info --query
                crm_attribute -l reboot -n none -Gq || echo $?
                crm_attribute -n stonith-enabled -G -q --default=true
                attrd_updater -n x -U 1; attrd_updater -n x -Q
                crm_attribute -N c -n x -v 1 || echo $?
                crm_node -n; crm_node -p
                crm_mon -1 --output-as=xml | grep -c 'role="Promoted".* failed="false"'
                crm_resource -B || echo $?""").lines())
                .containsExactly(
                        "10",
                        "scope=crm_config  name=info value=b",
                        "105",
                        "true",
                        "name=\"x\" host=\"a\" value=\"1\"",
                        "105",
                        "a",
                        "a b ",
                        "1",
                        "102");
    }

    @Test
    void aWriteIsReadBackAtOnceSentOnceAndGivesWayToALaterOne() throws Exception {
        show(score("1"));
        run("crm_attribute -p -v 2");
        show(score("1"), Attribute.ofNode("b", "other", "news", false));
        assertThat(run("crm_attribute -p -Gq; crm_attribute -p -v 2")).isEqualTo("2\n");

        show(score("2"));
        show(score("3"));

        assertThat(run("crm_attribute -p -Gq")).isEqualTo("3\n");
        assertThat(sent).containsExactly(score("2"));
    }

    @Test
    void withoutOrdersWritesWaitEvenForTheNextAgent() throws Exception {
        epoch++;
        run("crm_attribute -p -v 1; crm_attribute -p -v 2");
        attributes = open();
        assertThat(run("crm_attribute -p -Gq; crm_node -p")).isEqualTo("2\na b \n");
        assertThat(sent).isEmpty();

        show();

        assertThat(sent).containsExactly(score("2"));
    }

    @Test
    void aNewEpochRestoresWhatAFencingClearedButNotWhatAPeerOverwrote() throws Exception {
        Attribute ping = Attribute.ofNode("a", "pingd", "1", false);
        run("crm_attribute -p -v 100; attrd_updater -n pingd -v 1");
        show(score("100"), ping);
        sent.clear();

        epoch++;
        show(score("-INFINITY"));

        assertThat(sent).containsExactly(ping);
    }

    @Test
    void aRebootDropsTheTransientOnesWhoeverWroteThem() throws Exception {
        Attribute lasting = Attribute.ofNode("a", "data", "LATEST", true);
        run("attrd_updater -n pingd -v 1");
        sent.clear();
        Path file = paths.cluster().resolve("attributes.json");
        Files.writeString(file, Files.readString(file).replace("\"boot\":\"", "\"boot\":\"earlier"));

        attributes = open();
        show(score("100"), lasting);

        assertThat(sent)
                .containsExactly(
                        Attribute.ofNode("a", "pingd", null, false),
                        score("100").deleted());
    }

    @Test
    void whatTheSchedulerWouldRefuseIsNotSent() throws Exception {
        assertThat(run("""
                for name in one two three; do attrd_updater -n $name -v $(printf %04000d 0); done
                attrd_updater -n "$(printf 'a\\033b')" -v 1
                attrd_updater -n long -v $(printf %05000d 0) || echo $?
                attrd_updater -n lines -v "$(printf 'a\\nb')" || echo $?""")).isEqualTo("64\n64\n");

        assertThat(sent).extracting(Attribute::name).containsExactly("one", "two");
    }

    private static Attribute score(String value) {
        return Attribute.ofNode("a", SCORE, value, false);
    }

    private SharedAttributes open() {
        return new SharedAttributes(
                "a",
                paths,
                List.of(),
                () -> epoch,
                (writer, written) -> CompletableFuture.completedFuture(sent.addAll(written)));
    }

    private void show(Attribute... scheduler) {
        Resource resource = new Resource(
                DB.workload(),
                new Run.Ocf("test:Thing", Map.of()),
                new Clone(2, 1, 1),
                null,
                List.of(),
                List.of(new Peer(0, "a", State.UNPROMOTED, false), new Peer(1, "b", State.PROMOTED, false)),
                List.of(scheduler));
        attributes.take(
                new Orders(epoch, new TreeMap<>(), new TreeSet<>(), new TreeMap<>(Map.of(DB.workload(), resource))));
    }

    /** As one action. */
    private String run(String commands) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder("sh", "-ec", commands).redirectError(ProcessBuilder.Redirect.DISCARD);
        StandIns.addTo(builder.environment(), paths, "a", paths.writes(DB));
        builder.environment().put("OCF_RESOURCE_INSTANCE", StatePaths.plain(DB.workload()) + ":0");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        new WriteFile(paths.writes(DB), DB, attributes).close();
        return output;
    }
}
