package dev.berth.ingest.csv;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.table.DecimalMark;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvImportTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,cpu,ram,rack\nno,2.5,2048,1.10\n010,8,16384,\n",
                "\uFEFFName;CPU;RAM;Rack\r\nno;2,5;2048;1.10\r\n;;;\r\n010;8;16 384;\r\n",
                "Our racks\n\n\tNAME\tcpu\tram\track\n\t no \t2.5\t2048\t1.10\n\t010\t8\t1.6384E+04\t"
            })
    void aSpreadsheetGivesTheSameHoweverItIsSaved(String csv) {
        assertThat(Imported.of(importer(List.of("cpu", "memory=ram:MiB"), Map.of("rack", "rack")), piped(csv))
                        .steps())
                .endsWith("""
                  - {name: "no", capacity: {cpu: 2.5, memory: 2Gi}, labels: {rack: "1.10"}}
                  - {name: "010", capacity: {cpu: 8, memory: 16Gi}}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name;cpu/a;1.024        | line 2: cpu is "1.024", which is a fraction in some countries
            name,cpu/a,"1,024"      | Give --decimal point or --decimal comma
            name,cpu/a,1,5          | line 2 has 3 cells, and the header has 2
            name,cpu/a,-1           | which is negative
            name,cpu/a,N.A.         | which is not an amount
            name,cpu/a,1//a,2       | line 4: a is also on line 2
            name,cpu/a,1/Total,1    | line 3: "Total" looks like a summary
            name,cpu/"a/b",1        | line 2: a?b has a control character
            name,cpu/"a,1           | line 2: a quoted cell is not closed
            name,cpu,CPU/a,1,2      | two columns are called
            nmae,cpu/a,1            | Did you mean "nmae"?
            name,cores/a,1          | as in --amount memory=ram:Mi
            """)
    void aDoubtfulSpreadsheetIsRefusedWithItsCause(String csv, String message) {
        assertThat(failure(importer(List.of(), Map.of()), piped(csv.replace('/', '\n'))))
                .contains(message);
    }

    @Test
    void rowsWithATimeLimitAreJobs() {
        Importer jobs = new CsvImporter(
                CsvImporter.Rows.WORKLOADS,
                new Columns(
                        "name",
                        List.of(),
                        Map.of(),
                        Map.of(Columns.Field.TIME_LIMIT, "wall", Columns.Field.NOT_BEFORE, "from")),
                DecimalMark.UNKNOWN);

        assertThat(Imported.of(jobs, piped("name,cpu,wall,from\na,1,1h30m,2026-03-01 06:30+02:00\nb,1,,\n"))
                        .steps())
                .contains(
                        "timeLimit: 90m, notBefore: \"2026-03-01T04:30:00Z\"}",
                        "{name: b, kind: job, demand: {cpu: 1}}");
        assertThat(failure(jobs, piped("name,cpu,wall,from\na,1,1:30,\n")))
                .contains("line 2: wall is \"1:30\", which is not a duration");
        assertThat(failure(jobs, piped("name,cpu,wall,from\na,1,,2026-03-01\n")))
                .contains("not a time with its zone");
    }

    private static Importer importer(List<String> amounts, Map<String, String> labels) {
        Columns columns =
                new Columns("name", amounts.stream().map(Columns.Amount::parse).toList(), labels, Map.of());
        return new CsvImporter(CsvImporter.Rows.NODES, columns, DecimalMark.UNKNOWN);
    }

    @Test
    void aCountOfCardsIsSoManyDevicesAndAWorkloadChoosesAmongModels() {
        Columns.Amount memory = Columns.Amount.parse("gpuMemory=vram:Gi");
        Imported nodes = Imported.of(
                new CsvImporter(
                        CsvImporter.Rows.NODES,
                        new Columns("name", List.of(), Map.of(), Map.of(), "model", memory),
                        DecimalMark.UNKNOWN),
                piped(
                        "name,gpu,model,vram\na,2,T4,16\nb,1,it's node.labels,40\nc,0,,\nhalf,0.5,T4,16\nmilli,8000,T4,16\n"));
        Imported workloads = Imported.of(
                new CsvImporter(
                        CsvImporter.Rows.WORKLOADS,
                        new Columns("name", List.of(), Map.of(), Map.of(), "model", null),
                        DecimalMark.UNKNOWN),
                piped("name,gpu,model\nshares,0.6,T4\npicky,1,A10 | it's\u00a0node.labels\nnone,0,T4\n"));

        assertThat(nodes.steps())
                .contains(
                        "{id: gpu, count: 2, capacity: {gpu: 1, gpuMemory: 16Gi}, labels: {model: T4}}",
                        "{name: c, capacity: {gpu: 0}}",
                        "{name: milli, capacity: {gpu: 8000}}");
        assertThat(nodes.warnings())
                .contains("half: its gpu is no whole number", "milli: its cards stay one pooled amount: 8000 devices");
        assertThat(workloads.warnings()).contains("none: it demands no gpu");
        Imported both = nodes.then("remove: {nodes: [milli]}").then(workloads.steps());
        assertThat(both.nodesOf("shares")).containsExactly("a");
        assertThat(both.nodesOf("picky")).containsExactly("b");
    }
}
