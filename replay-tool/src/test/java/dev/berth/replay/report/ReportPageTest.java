package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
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
                .containsExactly(address);
        assertThat(page().events("Runtime.exceptionThrown")).isEmpty();
        assertThat(page().events("Log.entryAdded")).isEmpty();
    }

    @Test
    void aClickOnTheEndOfAnEvictedBarLeadsToWhoAsked() throws Exception {
        open(SimulatedJournal.incident("evicted-by-priority"));

        clickBar("DummyVM5", "right - 3");

        assertThat(page().text("#explanation"))
                .contains(
                        "DummyVM5 was stopped on vmHost2 to make room for DummyVM4",
                        "night-shift",
                        "billing run is late",
                        "youngest",
                        "berth why DummyVM5 --at ");
    }

    @Test
    void aStartShowsEachWeighersScoreAsABar() throws Exception {
        open(SimulatedJournal.incident("asked-to-stack-got-spread"));

        clickBar("vm2", "left + 6");

        assertThat(page().text(".scores"))
                .startsWith("cpu1 1.0000")
                .contains("cpu2 -0.0090", "metric/io_ops 1 -1.0000");
        JsonNode widths = page().evaluate("[...document.querySelectorAll('.node .bar')].map(bar => bar.offsetWidth)");
        assertThat(widths.get(0).asInt()).isGreaterThan(20 * widths.get(1).asInt());
    }

    @Test
    void searchLeavesOnlyTheLanesAndDecisionsThatMatch() throws Exception {
        open(SimulatedJournal.history("a-busy-day"));

        page().click("#search");
        page().type("Kernel move search");
        page().click("#decisions button");

        assertThat(page().text("#found")).startsWith("1 OF ");
        assertThat(page().text("#explanation")).contains("search/1 moved from r1-host1 to r1-host2", "kernel upgrade");
        assertThat(texts("view.lanes.map(lane => lane.node)")).containsExactly("r1-host1", "r1-host2");
    }

    @Test
    void aDragZoomsAndEveryDecisionCanBeShown() throws Exception {
        open(SimulatedJournal.history("a-busy-day"));
        double wholeMs = page().evaluate("view.to - view.from").asDouble();

        page().drag(
                        300,
                        400,
                        page().evaluate("byId('axis').getBoundingClientRect().top + 5")
                                .asDouble());

        assertThat(page().evaluate("view.to - view.from").asDouble()).isLessThan(wholeMs / 4);
        assertThat(texts("data.decisions.map(it => (select(it, true), draw(), byId('explanation').innerText))"))
                .hasSizeGreaterThan(30)
                .allSatisfy(text -> assertThat(text).contains("Cause").doesNotContain("undefined", "NaN"));
    }

    @Test
    void theUseThatIsPlottedFollowsStartsResizesAndLimits() throws Exception {
        open("""
                policy: {overcommit: {cpu: 2}}
                nodes: [{name: a, capacity: {cpu: 5}, reserved: {cpu: 1}}]
                workloads: [{name: web, demand: {cpu: 1}}]
                ---
                workloads: [{name: web, demand: {cpu: 3}}]
                ---
                nodes: [{name: b, capacity: {cpu: 1}}]
                ---
                stop: [web]
                """);

        assertThat(texts("view.charts[0].points.map(useText)"))
                .containsExactly("0 of 8", "1 of 8", "3 of 8", "3 of 10", "0 of 10");
    }

    @Test
    void namesAndNotesStayText() throws Exception {
        open("""
                by: "<b id=injected>"
                note: "</script><!--<script> {{script}} \\u202e"
                nodes: [{name: "<img id=injected>", capacity: {__proto__: 1}}]
                workloads: [{name: "it's <i id=injected>", demand: {__proto__: 1}}]
                """);

        page().click("#decisions button");

        assertThat(page().text("#explanation"))
                .contains(
                        "it's <i id=injected> started on <img id=injected>",
                        "<b id=injected>: ",
                        "</script><!--<script> {{script}} \\u202e",
                        "berth why 'it'\\''s <i id=injected>'");
        assertThat(page().evaluate("document.querySelectorAll('#injected').length")
                        .asInt())
                .isZero();
    }

    @Test
    void aFailureShowsItsCauseAndItsOutputAsText() throws Exception {
        open("""
    nodes: [{name: a, confirms: true}]
    workloads: [{name: db}]
    ---
    acks: [{workload: db, instance: 0, outcome: failed, cause: "<b id=injected>", output: "</script>\\n\\e[2J<i id=injected>"}]
    """);

        page().click("#decisions li:nth-child(2) button");

        assertThat(page().text("#explanation")).contains("db failed on a", "on a (<b id=injected>)");
        assertThat(texts("[...document.querySelectorAll('.output')].map(it => it.textContent)"))
                .containsExactly("</script>", "\\u001b[2J<i id=injected>");
        assertThat(texts("[...document.querySelectorAll('#injected')]")).isEmpty();
    }

    @Test
    void aPoolWithNothingInItSaysSo() throws Exception {
        open("policy: {strategy: pack}");

        assertThat(page().text("#explanation")).isEqualTo("Nothing was decided in this time.");
    }

    private void open(String steps) throws Exception {
        Path own = Files.createTempDirectory(folder, "page");
        Timeline timeline = Timelines.read(
                SimulatedJournal.of(own, steps).journal(), null, new Moment.Seq(0), Moment.END, percent -> {});
        Path file = Files.writeString(own.resolve("report.html"), Page.of(timeline));
        address = file.toUri().toString();
        page().open(address);
    }

    private static void clickBar(String workload, String x) throws Exception {
        JsonNode point = page().evaluate("""
                {
                  const stay = data.stays.find(it => it.workload === '%s' && it.node), [left, right] = spanOf(stay);
                  return [%s, byId('lanes').getBoundingClientRect().top + rowY(stay)];
                }""".formatted(workload, x));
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
