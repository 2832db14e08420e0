package dev.berth.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.berth.client.live.TopicSnapshot;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.devstack.junit.BrokerProcess;
import dev.berth.schemas.avro.Input;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.PassOpened;
import dev.berth.streams.SchedulerService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A Kafka that grants only the rights that the manual lists, and takes only the settings that a managed one does. */
@EnabledOnOs(OS.LINUX)
@Tag("long")
@Timeout(400)
class RestrictedKafkaTest {
    private static final Map<String, String> BROKER = Map.of(
            "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users", "User:ANONYMOUS;User:" + BrokerProcess.USER,
            "create.topic.policy.class.name", ManagedTopicPolicy.class.getName(),
            "group.initial.rebalance.delay.ms", "0",
            "offsets.topic.num.partitions", "1",
            "transaction.state.log.num.partitions", "1");

    /** A reader that has not been given the checkpoints. */
    private static final String JOURNAL_ONLY = "journal-only";

    private final Map<String, String> userOfCommand = new HashMap<>();
    private final Set<String> tried = new HashSet<>();
    private Path directory;
    private Installation installation;

    @BeforeEach
    void install(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path temporary) throws Exception {
        directory = temporary;
        installation = new Installation(directory, BROKER, Map.of());
        installation.startBrokers();
        List<ManualRights> clients = ManualRights.read(Topics.DEFAULT_PREFIX);
        clients.add(new ManualRights(JOURNAL_ONLY, List.of(JOURNAL_ONLY), new ArrayList<>()));
        Iterables.getLast(clients).allow("Read", "Topic", "journal", Topics.DEFAULT_PREFIX);
        grant(clients);
    }

    @AfterEach
    void remove() {
        installation.close();
    }

    @Test
    void eachCommandWorksWithTheRightsThatTheManualGivesIt() throws Exception {
        aTopicThatAProducerMadeIsExplainedAndMended();
        BerthProcess scheduler = installation.launch("scheduler", "--http-port=0", as("scheduler"));
        BerthProcess agent = installation.launch("agent", "--node=a", "--state-dir=agent", as("agent"));
        scheduler.awaitOut("ready");
        workIsDecidedAndAcknowledged(agent);
        theJournalIsRead();
        everydayWorkIsDone();
        noClientHasAnothersRights();
        run("checkpoint").done();
        assertThat(Client.plain("", "status", "--command-config=" + config(JOURNAL_ONLY))
                        .done()
                        .out())
                .contains("web", "no checkpoint was used");
        assertThat(run("archive", directory.resolve("archive").toString(), "--before=now")
                        .done()
                        .out())
                .contains("trimmed");
        assertThat(run("status").done().out()).contains("web");
        tried.add(JOURNAL_ONLY);
        SchedulerPort http = SchedulerPort.of(scheduler);
        assertThat(http.post("{\"note\": \"by HTTP\"}")).startsWith("200 ");
        await().atMost(Duration.ofMinutes(1)).until(() -> http.get("/ready"), "200 ready"::equals);

        scheduler.terminate();
        assertThat(scheduler.awaitExit()).isEqualTo(143);
        assertThat(scheduler.err()).doesNotContain("refused", "denied", "uthoriz", "ERROR");
        assertThat(run("rebuild").done().out()).contains("Rebuilt 1 pool.");
        assertThat(tried).containsExactlyInAnyOrderElementsOf(userOfCommand.keySet());
    }

    private void aTopicThatAProducerMadeIsExplainedAndMended() throws Exception {
        Connection connection = installation.connection;
        try (var early =
                new KafkaProducer<>(connection.producerConfig(), new StringSerializer(), new StringSerializer())) {
            early.send(new ProducerRecord<>(connection.topics().requests(), "too early", "no Avro"))
                    .get();
        }
        Connection scheduler =
                Connection.of(null, null, Topics.DEFAULT_PREFIX, Connection.readProperties(config("scheduler")));
        assertThatThrownBy(() -> SchedulerService.createTopics(scheduler))
                .hasMessageContainingAll(
                        "berth.requests has max.message.bytes=1048588",
                        "before the first scheduler",
                        "berth topics --mend");

        Client.Reply found = run("topics");
        assertThat(found.code()).isEqualTo(1);
        assertThat(found.out()).contains("berth.requests has max.message.bytes=1048588", "--mend");
        assertThat(run("topics --mend").done().out()).contains("Mended: The topic berth.requests", "in order");
    }

    private void workIsDecidedAndAcknowledged(BerthProcess agent) throws IOException {
        agent.awaitOut("ready");
        BerthProcess watch = installation.launch("watch", "--from-beginning", as("watch"));
        Path web = Files.writeString(directory.resolve("web.yaml"), "workloads: [{name: web, only: [a]}]");
        assertThat(run("apply", web.toString()).done().out()).contains("web/0 on a");
        run("ingest", "--once", "--node=b").done();
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            List<Input> inputs = new ArrayList<>();
            new TopicSnapshot(
                            installation.connection,
                            installation.connection.topics().journal())
                    .read(
                            null,
                            installation.connection.serde(JournalEntry.class).deserializer(),
                            entry -> !(entry.getEvent() instanceof PassOpened pass) || inputs.add(pass.getInput()));
            assertThat(inputs).anyMatch(input -> input.getAck() != null);
            assertThat(inputs)
                    .anyMatch(input -> input.getReport() != null
                            && input.getReport().getNode().equals("b"));
        });
        watch.awaitOut("web/0");
        watch.close();
        assertThat(run("dead-letters").done().out()).contains("too early");
    }

    private void theJournalIsRead() throws IOException {
        Path stop = Files.writeString(directory.resolve("stop.yaml"), "stop: [web]");
        assertThat(run("apply --dry-run", stop.toString()).done().out()).contains("web/0 on a");
        assertThat(run("status").done().out()).contains("web");
        run("history").done();
        run("groups").done();
        run("why", "web").done();
        run("diff", "1").done();
        run("what-if", "--set", "preemption=true").done();
        run("usage").done();
        run("verify").done();
        run("minimize", "web").done();
        run("export", directory.resolve("journal.avro").toString()).done();
        run("report", "-o", directory.resolve("report.html").toString()).done();
    }

    private void everydayWorkIsDone() throws IOException {
        String job = Client.plain("", "submit", as("submit"), "--demand=absent=1", "true")
                .done()
                .out()
                .strip();
        run("cancel", job).done();
        assertThat(run("wait", job).out()).contains("was cancelled");
        assertThat(run("get", "workloads").done().out()).contains("web");
        run("rollout status", "web").done();
        run("rollout history", "web").done();
        assertThat(run("rollout undo", "web", "--to=1").done().out()).contains("no decisions");
        for (String command : List.of("cordon", "drain", "fenced", "activate")) {
            run(command, "b").done();
        }
        Path spare = Files.writeString(
                directory.resolve("spare.yaml"),
                "{nodes: [{name: c, devices: [{id: gpu0, capacity: {gpu: 1}}]}, {name: d}], workloads: [{name: spare, only: [c, d]}]}");
        run("apply", spare.toString()).done();
        run("broken", "c", "gpu0").done();
        run("mended", "c", "gpu0").done();
        run("move", "spare").done();
        run("scale", "spare", "2").done();
        for (String command : List.of("stop", "start", "clear", "remove")) {
            run(command, "spare").done();
        }
        Path devices =
                Files.writeString(directory.resolve("devices.yaml"), "devices: [{nodes: [d], agent: /bin/true}]");
        installation.launch("fencer", "--devices=" + devices, as("fencer")).awaitOut("ready");
        assertThat(run("fence", "d").done().out()).contains("d is fenced");
    }

    private void noClientHasAnothersRights() throws IOException {
        assertThat(Client.plain("", "status", as("agent")).failure(3)).contains("denied access", "berth.journal");
        assertThat(Client.plain("note: hello", "apply", "-", as("status")).failure(3))
                .contains("denied access", "berth.requests");
        assertThat(Client.plain("", "ingest", "--once", as("apply")).failure(3))
                .contains("denied access", "berth.capacity");
    }

    private void grant(List<ManualRights> clients) throws Exception {
        clients.forEach(client -> client.commands().forEach(command -> userOfCommand.put(command, client.user())));
        List<AclBinding> acls =
                clients.stream().flatMap(client -> client.acls().stream()).toList();
        try (Admin admin = Admin.create(installation.connection.adminConfig())) {
            admin.alterUserScramCredentials(clients.stream()
                            .<UserScramCredentialAlteration>map(client -> new UserScramCredentialUpsertion(
                                    client.user(),
                                    new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096),
                                    BrokerProcess.PASSWORD))
                            .toList())
                    .all()
                    .get();
            admin.createAcls(acls).all().get();
            await().until(() ->
                    admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(acls));
        }
    }

    /** Runs a command of the table, in this JVM. */
    private Client.Reply run(String command, String... arguments) throws IOException {
        return Client.plain(
                "",
                Stream.of(Splitter.on(' ').splitToStream(command), Stream.of(arguments), Stream.of(as(command)))
                        .flatMap(words -> words)
                        .toArray(String[]::new));
    }

    private String as(String command) throws IOException {
        tried.add(command);
        return "--command-config=" + config(command);
    }

    private Path config(String command) throws IOException {
        return installation.configWith(installation.broker.clientSettings(
                requireNonNull(userOfCommand.get(command), command), BrokerProcess.PASSWORD));
    }
}
