package dev.berth.streams.http;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.devstack.junit.Chromium;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A scheduler without a token, as a browser meets it. */
@ExtendWith(KafkaExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HttpPagesTest {
    private Connection connection;
    private Path folder;
    private SchedulerService scheduler;
    private Api api;
    private @Nullable Chromium chromium;

    @BeforeAll
    void start(TestKafka kafka, @TempDir Path temporary) throws Exception {
        folder = temporary;
        if (Chromium.onPath().isPresent()) {
            chromium = new Chromium(Chromium.onPath().orElseThrow(), folder.resolve("profile"));
        }
        connection = new Connection(
                kafka.bootstrapServers(),
                kafka.registryUrl(),
                new Topics(kafka.topicPrefix()),
                Map.of("berth.partitions", "1"));
        scheduler = SchedulerService.start(new SchedulerSettings(connection, folder.resolve("state"), 0));
        assertThat(scheduler.awaitReady()).isTrue();
        api = new Api(scheduler.httpPort(), null);
        if (chromium != null) {
            chromium.connect(folder.resolve("profile"));
        }
    }

    @AfterAll
    void stop() {
        if (chromium != null) {
            chromium.close();
        }
        scheduler.close();
    }

    @Test
    @Order(1)
    void thePageFollowsAPoolFromItsFirstStep() throws Exception {
        page().open(api.url("/"));
        awaitText("body", "There is no pool yet");

        api.submit("a/b", """
                nodes: [{name: alder, capacity: {cpu: 4, memory: 16Gi}}]
                workloads: [{name: db, demand: {cpu: 3, memory: 4Gi}}, {name: '<img src=x>', demand: {cpu: 2}}]
                """);
        awaitText("#waiting", "<img src=x> waits for room");
        awaitText("#nodes", "alder 1 instance cpu 3 of 4 memory 4Gi of 16Gi");
        awaitText(".figures", "Waiting 1 1 for room cpu 75%");

        api.submit("a/b", "nodes: [{name: birch, capacity: {cpu: 8, memory: 16Gi}}, {name: alder, mode: drain}]");
        awaitText("#events", "db moved from alder to birch because alder was being drained");
        awaitText("#waiting", "Nothing waits");
        awaitText("#nodes", "alder drain");
        assertThat(page().events("Network.requestWillBeSent"))
                .allMatch(it -> it.at("/request/method").asText().equals("GET"));
        assertNothingWentWrong();
    }

    @Test
    void thePageShowsWhatHasGoneWrongAndTakesNoMarkupFromIt() throws Exception {
        Troubles.cause(api, "troubled");
        page().open(api.url("/?pool=troubled"));

        awaitText("#notices", "Waiting for fenced: db may still run on cedar, which is lost.");
        assertThat(page().text("#notices")).contains("send fenced: [cedar]", "nfs could not be stopped on alder");
        awaitText(".figures", "Running 1 instances 1 starting 1 stuck 1 unknown 2 failed");
        awaitText("#waiting", "cache waits because failures have banned it from birch (1 cpu) expected at");
        awaitText("#waiting", "UTC ship waits for render, which failed");
        awaitText("#workloads", "1 unknown cedar");
        assertThat(page().text("#workloads"))
                .contains(
                        "1 running 1 starting",
                        ": <b>exit code 3</b> loading <img src=x> no such file",
                        "umount hangs");
        assertThat(page().awaitText("#nodes", "alder 3 instances")).contains("birch suspect");
        page().evaluate("(it => (it.value = 'stuck', it.onchange()))(document.querySelector('#workloads select'))");
        await().pollInSameThread().until(() -> !page().text("#workloads").contains("cache"));
        assertThat(page().text("#workloads")).contains("nfs");
        assertNothingWentWrong();
    }

    @Test
    void aLongListIsPagedAndSearched() throws Exception {
        api.submit(
                "long",
                IntStream.range(10, 40)
                        .mapToObj(n -> "{name: n" + n + "}")
                        .collect(Collectors.joining(", ", "nodes: [", "]")));
        page().open(api.url("/?pool=long"));
        assertThat(page().awaitText("#nodes", "n21")).doesNotContain("n22");
        page().click("#nodes nav button:last-child");
        awaitText("#nodes", "Next n22");
        page().click("#nodes nav button:last-child");
        awaitText("#nodes", "Next n34");
        assertThat(page().text(":focus")).isEqualTo("Next");
        page().follow("#nodes", "n35");
        awaitText("h1", "n35");
        page().evaluate("history.back()");
        awaitText("#nodes", "Next n34");
        page().click("#search");
        page().type("33");
        awaitText("#nodes", "frozen n33 empty");
        awaitText("#waiting", "None matches");
        assertNothingWentWrong();
    }

    @Test
    void theApiPageSubmitsItsOwnExample() throws Exception {
        page().open(api.url("/docs/"));
        awaitText("body", "/v1/pools/{pool}/nodes");
        page().evaluate("document.querySelector('.opblock-post button').click()");
        awaitText("body", "Try it out");
        page().evaluate("document.querySelector('.try-out__btn').click()");
        awaitText("body", "Execute");
        page().evaluate("document.querySelector('.execute').click()");

        awaitText("body", "Server response");
        assertThat(api.read(Api.pool("example")).get("placed").asInt()).isEqualTo(2);
        assertNothingWentWrong();
    }

    @Test
    void aSchedulerThatHangsIsNotShownAsLive() throws Exception {
        api.submit("hung", "nodes: [{name: alder}]");
        page().open(api.url("/?pool=hung"));
        awaitText("#state", "live · #");

        page().evaluate("{ window.fetch = () => new Promise(() => {}); }");

        awaitText("#state", "not live");
        awaitText("#notices", "does not answer");
    }

    @Test
    @Order(2)
    void longAfterAnEvictionAndARestartThePagesSayWhoAskedAndWhatWouldHelp() throws Exception {
        api.submit("farm", """
                policy: {preemption: true, counters: {licence: 1}}
                nodes: [{name: alder, capacity: {cpu: 4}}, {name: roomy, capacity: {slot: 100000}}]
                workloads:
                  - {name: wiki, demand: {cpu: 2}}
                  - {name: reports, demand: {cpu: 2}}
                  - {name: solver-1, counters: {licence: 1}}
                  - {name: solver-2, counters: {licence: 1}}
                """);
        api.submit(
                "farm",
                "{by: night-shift, note: billing is late, workloads: [{name: billing, demand: {cpu: 2}, priority: 1}]}");
        api.submit("farm", "workloads: [{name: sweep, instances: 4000, demand: {slot: 1}}]");
        api.submit("farm", "remove: {workloads: [sweep, reports]}");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !api.get("/metrics").body().contains("berth_checkpoints_total{outcome=\"made\"} 0"));
        // An earlier test's page would go on asking.
        page().open("about:blank");
        scheduler.close();
        scheduler = SchedulerService.start(new SchedulerSettings(connection, folder.resolve("state"), api.port()));
        assertThat(scheduler.awaitReady()).isTrue();

        page().open(api.url("/?pool=farm"));
        assertThat(page().awaitText("#waiting", "solver-2")).doesNotContain("paused");
        page().click("#search");
        page().type("eviction");
        page().follow("#events", "reports was evicted from alder to make room for billing");

        assertThat(page().awaitText("#why", "reports was stopped on alder to make room for billing"))
                .contains(
                        "night-shift: submit billing, billing is late",
                        "the youngest of 2 at priority 0",
                        "With preemption=false, it stays on alder");
        awaitText("#timeline", "From ");
        page().click(".remedy button");
        awaitText(".remedy", "evictions 1 0");

        page().follow("#top", "Pool");
        page().follow("#waiting", "solver-2");
        awaitText("#why", "WHAT WOULD START IT With counters.licence=2, it starts on");
        assertNothingWentWrong();
    }

    @Test
    void aPageOnAnotherOriginCannotSubmit() throws Exception {
        Chromium page = page();
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", call -> {
            call.getResponseHeaders().add("Content-Type", "text/html");
            call.sendResponseHeaders(200, 0);
            call.close();
        });
        other.start();
        try {
            page.open("http://127.0.0.1:" + other.getAddress().getPort() + "/");
            String post = "fetch('" + api.url("/v1/steps?pool=foreign") + "', {method: 'POST', body: 'note: a',"
                    + " headers: {'Content-Type': 'application/yaml'}, mode: 'MODE'}).then(it => it.type, () => 'blocked')";

            assertThat(page.evaluate(post.replace("MODE", "cors")).asText()).isEqualTo("blocked");
            assertThat(page.evaluate(post.replace("MODE", "no-cors")).asText()).isEqualTo("opaque");
        } finally {
            other.stop(0);
        }
        assertThat(api.get(Api.pool("foreign")).status()).isEqualTo(404);
    }

    @Test
    void anotherOriginOrANameThatWasPointedHereIsRefused() throws Exception {
        for (String origin : new String[] {"null", "http://127.0.0.1:1", "https://other.example"}) {
            assertThat(Api.send(api.step("foreign", "note: a").header("Origin", origin))
                            .error(403))
                    .contains("another origin");
        }
        for (String request : new String[] {"POST /v1/steps HTTP/1.1", "GET /v1/pools HTTP/1.1"}) {
            String host = "127.0.0.1.other.example:" + api.port();
            assertThat(api.raw(request, "Host: " + host, "Origin: http://" + host))
                    .contains("403", "only to localhost");
        }
        String[] image = {"GET /v1/pools HTTP/1.1", "Host: localhost", "Sec-Fetch-Site: cross-site"};
        assertThat(api.raw(image[0], image[1], image[2])).contains("403", "another origin");
        assertThat(api.raw(image[0], image[1], image[2], "Sec-Fetch-User: ?1")).startsWith("HTTP/1.1 200");
        assertThat(api.raw("GET /v1/pools HTTP/1.1", "Host: localhost:1")).startsWith("HTTP/1.1 200");
        assertThat(api.raw("GET /v1/pools HTTP/1.1", "Host: [::1]")).startsWith("HTTP/1.1 200");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void thePageOutlastsItsSchedulerAndAsksForAToken() throws Exception {
        api.submit("kept", "nodes: [{name: alder}]");
        page().open(api.url("/?pool=kept"));
        awaitText("#nodes", "alder");
        scheduler.close();
        awaitText("body", "not live");

        String token = "a-token-for-tests-only";
        scheduler = SchedulerService.start(new SchedulerSettings(
                connection, folder.resolve("state"), new HttpSettings(HttpSettings.LOOPBACK, api.port(), token)));
        awaitText("body", "needs its token");
        assertThat(page().text("body")).doesNotContain("alder");
        page().click("#token");
        page().type(token);
        page().click("#sign-in button");
        awaitText("body", "alder");
    }

    private Chromium page() {
        assumeTrue(chromium != null, "there is no chromium on PATH, so the scheduler's pages are not tested");
        return requireNonNull(chromium);
    }

    private void awaitText(String selector, String text) throws Exception {
        page().awaitText(selector, text);
    }

    private void assertNothingWentWrong() {
        assertThat(page().events("Network.requestWillBeSent"))
                .map(request -> request.at("/request/url").asText())
                .allMatch(url -> url.startsWith(api.url("/")) || url.startsWith("data:"));
        assertThat(page().events("Runtime.exceptionThrown")).isEmpty();
        assertThat(page().events("Log.entryAdded")).isEmpty();
    }
}
