package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.json.DecisionView;
import dev.berth.devstack.junit.Chromium;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.journal.Moment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page of {@code berth report}, in a real browser. */
class ReportPageTest {

    private static Path folder = Path.of("");
    private static @Nullable Chromium chromium;

    private String address = "";

    @BeforeAll
    static void startBrowser(@TempDir Path temporary) throws Exception {
        assumeTrue(Chromium.onPath().isPresent(), "there is no chromium on PATH, so the report's page is not tested");
        folder = temporary;
        chromium = new Chromium(Chromium.onPath().orElseThrow(), folder.resolve("profile"));
        chromium.connect(folder.resolve("profile"));
    }

    @AfterAll
    static void stopBrowser() {
        if (chromium != null) {
            chromium.close();
        }
    }

    @AfterEach
    void loadedOnlyItselfAndNothingWentWrong() {
        assertThat(page().events("Network.requestWillBeSent"))
                .map(request -> request.at("/request/url").asText())
                .filteredOn(url -> !url.startsWith("data:"))
                .containsExactly(address);
        assertThat(page().events("Runtime.exceptionThrown")).isEmpty();
        assertThat(page().events("Log.entryAdded")).isEmpty();
    }

    @Test
    void aClickOnTheEndOfAnEvictedBarLeadsToWhoAskedAndBackReturns() throws Exception {
        open(SimulatedJournal.incident("evicted-by-priority"), "#view=timeline");

        clickWhereTipSays("DummyVM5: stop");

        assertThat(page().awaitText("#why", "DummyVM5 was stopped on vmHost2 to make room for DummyVM4"))
                .contains(
                        "night-shift",
                        "billing run is late",
                        "youngest",
                        "With preemption=false",
                        "berth why DummyVM5 --instance 0 --at ");
        page().evaluate("history.back()");
        page().awaitText(".tall", "Timeline");
    }

    @Test
    void aNodeShowsWhoHasEachDeviceAndWhichAreBroken() throws Exception {
        open("""
         nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}], brokenDevices: [gpu0]}]
         workloads: [{name: notebook, demand: {gpu: 0.5}}]
         """, "#node=a");

        assertThat(page().awaitText("#standing", "1 broken device")).contains("gpu0 broken", "notebook/0 0.5 gpu");
        page().follow("#standing", "notebook/0");
        page().awaitText(".heading", "notebook/0: gpu1 of a");
    }

    @Test
    void aGroupShowsEachDimensionWithItsLimitAndWhatItBorrows() throws Exception {
        open("""
         policy:
           groups:
             - {name: research, quota: {gpu: 1, cpu: 4}, limit: {gpu: 3}, acceptSurplus: true}
             - {name: students, quota: {gpu: 2}}
         nodes: [{name: a, capacity: {cpu: 16, gpu: 4}}]
         workloads:
           - {name: train, group: research, instances: 4, demand: {gpu: 1, cpu: 1}}
           - {name: notebook, group: students, demand: {cpu: 5}}
         """, "");

        assertThat(page().awaitText("#groups", "research"))
                .contains("3 of 4 cpu 3 of 1 gpu, limit 3 2 gpu 1 cpu, 1 gpu", "students 5 cpu, no quota 0 of 2 gpu");
    }

    @Test
    void aStartShowsEachWeighersScoreAsABar() throws Exception {
        open(SimulatedJournal.incident("asked-to-stack-got-spread"), "");

        page().follow("#workloads", "vm2");

        assertThat(page().awaitText(".scores", "cpu1 chosen 1.0000"))
                .contains("cpu2 -0.0090", "metric/io_ops 1 -1.0000");
        JsonNode widths = page().evaluate("[...document.querySelectorAll('.sum .bar')].map(bar => bar.offsetWidth)");
        assertThat(widths.get(0).asInt()).isGreaterThan(20 * widths.get(1).asInt());
    }

    @Test
    void aSearchFindsWordsAnywhereAndANodeHasItsPage() throws Exception {
        open(SimulatedJournal.history("a-busy-day"), "");

        page().click("#search");
        page().type("Kernel moved earch");

        page().awaitText("#waiting", "None matches");
        assertThat(texts("[...document.querySelectorAll('#events a')].map(it => it.innerText)"))
                .singleElement()
                .asString()
                .contains("search/1 moved from r1-host1 to r1-host2");
        page().follow("#events", "search/1");
        page().awaitText("#why", "kernel upgrade");
        page().follow("#why", "r1-host2");
        assertThat(page().awaitText("#workloads", "What runs here")).contains("search");
    }

    @Test
    void everyDecisionHasAnAddressAndFitsAPhone() throws Exception {
        Report report = open(SimulatedJournal.history("a-busy-day"), "");
        page().resize(360, 700);

        assertThat(report.timeline().decisions()).hasSizeGreaterThan(30);
        for (DecisionView decision : report.timeline().decisions()) {
            page().evaluate("location.hash = '" + decision.seq() + "'");
            page().awaitText(".heading", "#" + decision.seq() + " " + decision.workload());
            assertThat(page().awaitText("main", "WHAT LED TO IT")).doesNotContain("undefined", "NaN", "null");
            assertThat(page().evaluate("document.documentElement.scrollWidth").asInt())
                    .isLessThanOrEqualTo(360);
        }
    }

    @Test
    void theUseThatIsPlottedFollowsStartsResizesAndLimitsAndADragZooms() throws Exception {
        open("""
                policy: {overcommit: {cpu: 2}}
                nodes: [{name: a, capacity: {cpu: 5}, reserved: {cpu: 1}}]
                workloads: [{name: web, demand: {cpu: 1}}]
                ---
                {advance: 1h, workloads: [{name: web, demand: {cpu: 3}}]}
                ---
                {advance: 1h, nodes: [{name: b, capacity: {cpu: 1}}]}
                ---
                {advance: 1h, stop: [web]}
                """, "#view=timeline");

        assertThat(tips(0).fieldNames())
                .toIterable()
                .containsExactly("cpu: 1 of 8", "cpu: 3 of 8", "cpu: 3 of 10", "cpu: 0 of 10");
        page().drag(250, 300, tips(0).elements().next().get(1).asDouble());
        assertThat(tips(0).fieldNames()).toIterable().containsExactly("cpu: 1 of 8");
    }

    @Test
    void theTimelineDrawsHoldsAndCanGoByGroup() throws Exception {
        open("""
                policy: {holdAfter: 1h, groups: [{name: ml, acceptSurplus: true}]}
                nodes: [{name: a, capacity: {cpu: 4}}]
                workloads: [{name: web, kind: job, demand: {cpu: 1}, group: ml}]
                ---
                workloads: [{name: train, demand: {cpu: 4}, group: ml}]
                ---
                {advance: 3h, nodes: [{name: b}]}
                """, "#view=timeline");

        assertThat(tips(2).fieldNames())
                .toIterable()
                .contains("held for train", "a")
                .doesNotContain("ml");
        page().click(".switch + .switch button:last-child");
        assertThat(tips(2).fieldNames()).toIterable().contains("ml").doesNotContain("a");
    }

    @Test
    void holdsReservationsAndExpectedStartsAreShown() throws Exception {
        Report report = open(SimulatedJournal.history("in-time"), "#view=timeline");

        assertThat(report.timeline().holds()).hasSize(1);
        assertThat(tips(2).fieldNames()).toIterable().contains("held for wide", "reserved by firmware");
        page().evaluate("location.hash = ''");
        page().awaitText("#waiting", "expected at 2000-01-01 10:00:00 UTC");
        assertThat(page().text("body"))
                .contains("is held for wide from 2000-01-01 06:00:00 UTC", "firmware reserves b until");
        assertThat(page().awaitText("#nodes", "reserved")).containsOnlyOnce("reserved");
        page().follow("#waiting", "long");
        assertThat(page().awaitText("#why", "2000-01-01 10:00:00 UTC, on a")).contains("hosts confirm at once");
    }

    @Test
    void namesAndNotesStayText() throws Exception {
        open("""
                by: "<b id=injected>"
                note: "</script><!--<script> {{script}} \\u202e"
                nodes: [{name: "<img id=injected>", capacity: {__proto__: 1}}]
                workloads: [{name: "it's <i id=injected>&node=a", demand: {__proto__: 1}}]
                """, "");

        page().follow("#events", "started on");

        assertThat(page().awaitText("#why", "it's <i id=injected>&node=a went to <img id=injected>"))
                .contains(
                        "<b id=injected>: ",
                        "</script><!--<script> {{script}} \\u202e",
                        "berth why 'it'\\''s <i id=injected>&node=a'");
        assertThat(texts("[...document.querySelectorAll('#injected')]")).isEmpty();
    }

    @Test
    void aFailureShowsItsCauseAndItsOutputAsText() throws Exception {
        open("""
                nodes: [{name: a, confirms: true}]
                workloads: [{name: db}]
                ---
                acks: [{workload: db, instance: 0, outcome: failed, cause: "<b id=injected>", output: "</script>\\n\\e[2J<i id=injected>"}]
                """, "#workload=db");

        page().awaitText("#why", "on a (<b id=injected>)");
        assertThat(texts("[...document.querySelectorAll('#why .output div')].map(it => it.textContent)"))
                .containsExactly("</script>", "\\u001b[2J<i id=injected>");
        assertThat(texts("[...document.querySelectorAll('#injected')]")).isEmpty();
    }

    @Test
    void amountsAndPercentagesAreThoseOfStatus() throws Exception {
        open("""
                nodes: [{name: a, capacity: {cpu: 1000, memory: 16Gi, mebibytes: 2098176}}]
                workloads: [{name: web, demand: {cpu: 999, memory: 1536Mi}}]
                """, "");

        assertThat(page().text(".figures"))
                .contains("cpu 99% 999 of 1,000", "mebibytes 0% 0 of 2,098,176", "memory 9% 1.5Gi of 16Gi");
    }

    @Test
    void aClickOnAPrimarysBarLeadsToTheCandidates() throws Exception {
        open(SimulatedJournal.history("failover"), "#view=timeline");
        clickWhereTipSays("pg/1 (primary): promote");
        assertThat(page().awaitText("#why", "pg/1 was promoted on b")).contains("pg/1 on b: 150 = score 100 + 50");
        assertThat(page().awaitText(".heading", "primary on b")).doesNotContain("no primary");
        page().follow("#why", "b");
        page().awaitText("#standing", "master-pg = 100");
    }

    @Test
    void aPoolWithNothingInItSaysSo() throws Exception {
        open("policy: {strategy: pack}", "");

        assertThat(page().text("main")).contains("No nodes.", "No workloads.", "Nothing waits.");
    }

    @CanIgnoreReturnValue
    private Report open(String steps, String place) throws Exception {
        Path own = Files.createTempDirectory(folder, "page");
        Report report = new ReportBuilder(
                        SimulatedJournal.of(own, steps).history(),
                        Moment.START,
                        Moment.END,
                        Window.Size.OF_REPORT,
                        ReportBuilder.Work.USUAL)
                .build(percent -> {});
        address = Files.writeString(own.resolve("report.html"), Page.of(report))
                .toUri()
                .toString();
        page().resize(1400, 1000);
        page().open(address + place);
        page().awaitText("#state", "report");
        return report;
    }

    /** Moves the pointer all over one of the timeline's canvases. Gives each tip's first line, with the first point that shows it. */
    private static JsonNode tips(int canvas) throws Exception {
        page().awaitText("#timeline", "drag to zoom");
        return page().evaluate("""
                {
                  const canvas = document.querySelectorAll('canvas')[%d], box = canvas.getBoundingClientRect(), tips = {};
                  for (let clientY = box.top + 3; clientY < box.bottom; clientY += 10) {
                    for (let clientX = box.left + 3; clientX < box.right; clientX += 8) {
                      canvas.dispatchEvent(new PointerEvent('pointermove', {clientX, clientY}));
                      const line = document.querySelector('#tip div')?.textContent;
                      if (line) tips[line] ??= [clientX, clientY];
                    }
                  }
                  return tips;
                }""".formatted(canvas));
    }

    private static void clickWhereTipSays(String text) throws Exception {
        JsonNode point = tips(2).propertyStream()
                .filter(tip -> tip.getKey().startsWith(text))
                .findFirst()
                .orElseThrow()
                .getValue();
        page().drag(
                        point.get(0).asDouble(),
                        point.get(0).asDouble(),
                        point.get(1).asDouble());
    }

    private static List<String> texts(String expression) throws Exception {
        List<String> texts = new ArrayList<>();
        page().evaluate(expression).forEach(value -> texts.add(value.asText()));
        return texts;
    }

    private static Chromium page() {
        return requireNonNull(chromium);
    }
}
