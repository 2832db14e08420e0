package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CIB was decided on Tuesday 2023-11-14, at 22:13:20 UTC. */
class DateRulesTest {
    private static final String ON_A = "<expression attribute='#uname' operation='eq' value='a'/>";
    private static final String TOMORROW =
            "<date_expression id='d' operation='in_range' start='2023-11-15 02:00:00' end='2023-11-15 04:00:00'/>";
    private static final String UNTIL_FRIDAY = "<date_expression id='d' operation='lt' end='2023-11-17 00:00:00Z'/>";

    private final Cib cib = new Cib();
    private String ofNodeA = "";

    @BeforeEach
    void twoResourcesPreferNodeA() {
        cib.resources.append(primitive("web", "")).append(primitive("db", ""));
        cib.constraints.append("<rsc_location id='home' rsc-pattern='.' node='a' score='10'/>");
        cib.runs("web", "a", START);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            operation='in_range' start='2023-11-15 02:00:00' end='2023-11-15 04:00:00'> | false | 2023-11-15T02:00:00Z | 2023-11-15T04:00:00Z
            operation='in_range' start='2023-11-15 02:00+01'><duration days='2'/>       | false | 2023-11-15T01:00:00Z | 2023-11-17T01:00:00Z
            operation='gt' start='2024-01-01'>                                          | false | 2024-01-01T00:00:00Z | 9999-12-31T23:59:59Z
            operation='lt' end='2024-01-01'>                                            | true  | 2000-01-01T00:00:00Z | 2024-01-01T00:00:00Z
            operation='date_spec'><date_spec weekdays='6-7'/>                           | false | 2023-11-18T00:00:00Z | 2023-11-20T00:00:00Z
            operation='date_spec'><date_spec hours='21-22'/>                            | true  | 2023-11-15T21:00:00Z | 2023-11-15T23:00:00Z
            operation='date_spec'><date_spec weekdays='2' hours='3' minutes='0-29'/>    | false | 2023-11-21T03:00:00Z | 2023-11-21T03:30:00Z
            """)
    void aStandbyOrABanOfEverythingBecomesAReservation(String date, boolean openNow, Instant from, Instant until) {
        String expression = "<date_expression id='d' " + date + "</date_expression>";
        ofNodeA = dated("instance_attributes", expression, "standby", "on");
        Imported standby = imported("UTC");
        ofNodeA = "";
        ban("web", ON_A + expression);
        ban("db", ON_A + expression);

        for (Imported imported : List.of(standby, imported("UTC"))) {
            assertThat(imported.warnings()).doesNotContain("judged once");
            assertThat(imported.steps()).doesNotContain("drain", "never");
            assertThat(imported.nodesOf("web").contains("a")).isEqualTo(!openNow);
            assertThat(at(imported, from.plusSeconds(1)).nodesOf("web"))
                    .hasSize(1)
                    .doesNotContain("a");
            assertThat(imported.inventory().reservations()).last().satisfies(last -> {
                assertThat(List.of(last.from(), last.until())).containsExactly(from, until);
                assertThat(last.nodes()).containsExactly("a");
                assertThat(last.every())
                        .isEqualTo(
                                date.contains("weekdays")
                                        ? Duration.ofDays(7)
                                        : date.contains("hours") ? Duration.ofDays(1) : null);
            });
        }
    }

    @Test
    void workReturnsWhenTheWindowCloses() {
        ofNodeA = dated("instance_attributes", UNTIL_FRIDAY, "standby", "on");

        assertThat(at(imported("UTC"), Instant.parse("2023-11-17T00:00:00Z")).nodesOf("web"))
                .containsExactly("a");
    }

    @Test
    void aBanOfOnlySomeResourcesReservesNothing() {
        ban("db", ON_A + TOMORROW);
        Imported imported = imported("UTC");

        assertThat(imported.warnings()).contains("d: a date rule is judged once");
        assertThat(at(imported, Instant.parse("2023-11-15T03:00:00Z")).stopsNothing())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"monthdays='1', UTC", "hours='2', Europe/Berlin"})
    void whatHasNoFixedPeriodIsJudgedOnce(String spec, String zone) {
        ofNodeA = dated(
                "instance_attributes",
                "<date_expression id='d' operation='date_spec'><date_spec " + spec + "/></date_expression>",
                "standby",
                "on");
        Imported imported = imported(zone);

        assertThat(imported.warnings()).contains("d: a date rule is judged once");
        assertThat(imported.inventory().reservations()).isEmpty();
    }

    @Test
    void aTimeWithoutAZoneIsInThatOfTheNodesAndABareDateInUtc() {
        ofNodeA = dated("instance_attributes", TOMORROW, "standby", "on");
        Imported imported = imported("Europe/Berlin");

        assertThat(imported.steps()).contains("from: \"2023-11-15T01:00:00Z\"");
        assertThat(imported.warnings()).contains("d: its times are read in the zone Europe/Berlin");

        ofNodeA = dated("instance_attributes", "<date_expression operation='gt' start='2024-01-01'/>", "standby", "on");
        assertThat(imported("Europe/Berlin").steps()).contains("from: \"2024-01-01T00:00:00Z\"");
    }

    @Test
    void whatMayStartOnlyAfterADateGetsNotBefore() {
        ban("db", UNTIL_FRIDAY);
        cib.resources.append("<group id='g'>" + dated("meta_attributes", UNTIL_FRIDAY, "target-role", "Stopped")
                + primitive("shop", "") + "</group>");
        Imported imported = imported("UTC");

        assertThat(imported.warnings()).doesNotContain("judged once");
        for (String name : List.of("db", "shop")) {
            assertThat(at(imported, Instant.parse("2023-11-16T23:59:59Z")).nodesOf(name))
                    .isEmpty();
            assertThat(at(imported, Instant.parse("2023-11-17T00:00:00Z")).nodesOf(name))
                    .hasSize(1);
        }
    }

    @Test
    void whatRunsThoughItIsBannedIsStoppedAsPacemakerWouldStopIt() {
        ban("web", UNTIL_FRIDAY);
        Imported imported = imported("UTC");

        assertThat(imported.nodesOf("web")).isEmpty();
        assertThat(imported.warnings()).contains("d: a date rule is judged once");
    }

    private void ban(String resource, String expressions) {
        cib.constraints.append("<rsc_location id='l' rsc='%s'><rule id='ban' score='-INFINITY'>%s</rule></rsc_location>"
                .formatted(resource, expressions));
    }

    private static String dated(String tag, String expression, String name, String value) {
        return "<%s><rule>%s</rule><nvpair name='%s' value='%s'/></%1$s>".formatted(tag, expression, name, value);
    }

    private Imported imported(String zone) {
        return Imported.of(
                new PacemakerImporter(
                        Clock.system(ZoneId.of(zone)), new PacemakerImporter.Choices(false, false, false)),
                Imported.piped(cib.xml().replace("uname='a'>", "uname='a'>" + ofNodeA)));
    }

    private static Imported at(Imported imported, Instant time) {
        return imported.then("advance: "
                + Duration.between(Instant.parse("2000-01-01T00:00:00Z"), time).toSeconds() + "s");
    }
}
