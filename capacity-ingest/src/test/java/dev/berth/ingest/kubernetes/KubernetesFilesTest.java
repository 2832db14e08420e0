package dev.berth.ingest.kubernetes;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesFilesTest {
    private static final String NODE = """
            {"metadata": {"name": "a"}, "status": {"allocatable": {"cpu": "4", "pods": "9"}}}""";
    private static final String POD = """
            {"metadata": {"name": "web", "namespace": "n", "uid": "u", "resourceVersion": "9"},
             "spec": {"nodeName": "a", "containers": [{}]}}""";
    private static final String NODES = list("Node", NODE);
    private static final String PODS = list("Pod", POD);
    private static final String YAML_POD = """
            apiVersion: v1
            items:
            - metadata:
                name: web
                namespace: n
              spec:
                nodeName: a
            kind: PodList
            """;

    private final Importer importer = new KubernetesImporter();
    private final String plain = Imported.of(importer, piped(NODES + PODS)).steps();

    @TempDir
    Path folder;

    @Test
    void yamlScalarsAreKeptAsWritten() {
        Imported imported = Imported.of(importer, piped("""
                # a comment, and an empty document
                ---
                ---
                - &first
                  kind: Node
                  metadata: {name: 010, labels: {ssd: no, mode: 0755, since: 2024-01-02, v: 1.10, bare: }}
                  status: {allocatable: {cpu: 0.5, pods: 1e3}}
                - <<: *first
                  metadata: {name: b}
                """));

        assertThat(imported.inventory().nodes())
                .extracting(node -> node.name() + " " + node.labels())
                .containsExactly("010 {bare=, mode=0755, since=2024-01-02, ssd=no, v=1.10}", "b {}");
        assertThat(imported.inventory().nodes().get(1).capacity().thousandths())
                .containsEntry("cpu", 500L)
                .containsEntry("pods", 1_000_000L);
    }

    @Test
    void everyWrappingGivesTheSamePool() {
        for (String text : new String[] {
            "[" + NODE + "," + POD + "]",
            NODES + list("Pod", "").replace("[]", "null") + PODS + PODS,
            NODES + "\n---\n" + YAML_POD,
            "\ufeff" + ("---\n" + NODES + "\n---\n" + YAML_POD).replace("\n", "\r\n"),
            "# " + "\uD83D\uDE00".repeat(1 << 21) + "\n" + YAML_POD + "---\n" + NODES
        }) {
            assertThat(Imported.of(importer, piped(text)).steps()).isEqualTo(plain);
        }
        assertThat(Imported.of(importer, bytes((YAML_POD + "---\n" + NODES).getBytes(UTF_16)))
                        .steps())
                .isEqualTo(plain);
    }

    @Test
    void theLogsInADumpAreSkippedWhateverTheyHold() {
        String start = "\n==== START logs for container c of pod n/web ====\n";
        String log = start + PODS.replace("web", "logged")
                + "\n\u00ff\u001b[0m {==== END logs for container c of pod n/web ====\n";
        String events = list("Event", "{\"metadata\": {\"name\": \"e\"}}");

        Imported imported = Imported.of(
                importer,
                bytes((NODES + events + log + PODS + log + "Cluster info dumped to standard output\n")
                        .getBytes(ISO_8859_1)));
        assertThat(imported.steps()).isEqualTo(plain);
        assertThat(imported.warnings()).isEqualTo("Event: what is neither a node, a pod nor a DaemonSet is left out");
        assertThat(Imported.of(importer, piped(YAML_POD + log + "---\n" + NODES))
                        .steps())
                .isEqualTo(plain);
        assertThat(failure(importer, piped(NODES + start + "half a li"))).contains("cut off inside a pod's log");
    }

    @Test
    void badYamlIsNamed() {
        assertThat(failure(importer, piped("a: b\n  c: d"))).contains("line 2: not valid YAML");
        assertThat(failure(importer, piped(YAML_POD + YAML_POD))).contains("line 9", "Put a line of ---");
        assertThat(failure(importer, piped("a:\u00a0b\nc: d"))).contains("no-break space");
        assertThat(failure(importer, piped("spec:\n\u00a0\u00a0nodeName: a"))).contains("line 2", "no-break space");
        assertThat(failure(importer, piped("// exported\n" + NODES))).contains("line 1: not valid JSON");
        assertThat(failure(importer, piped("a: &a [*a]"))).contains("names no anchor");
        assertThat(failure(importer, piped("NAME STATUS\na Ready"))).contains("without a kind or a name");
        assertThat(failure(importer, piped("apiVersion: v1\nitems:\n- kind: Pod\n  metadata: {name: p}")))
                .contains("looks cut off");
        assertThat(failure(importer, piped(NODES + NODES.replace("4", "5")))).contains("listed twice");
        StringBuilder doubling = new StringBuilder("- &a0 []\n");
        for (int i = 1; i < 64; i++) {
            doubling.append("- &a%d [*a%d, *a%d]\n".formatted(i, i - 1, i - 1));
        }
        assertThat(failure(importer, piped(doubling.toString()))).contains("its aliases stand for more than");
    }

    @Test
    void whatWasPastedAlongIsNamed() {
        for (String line :
                new String[] {"```yaml", "me@host:~$ kubectl get nodes -o json", "Warning: v1 is deprecated"}) {
            assertThat(failure(importer, piped(line + "\n" + NODES + "\n" + PODS)))
                    .contains("it begins with \"" + line);
        }
    }

    @Test
    void anObjectThatIsCutOffInAnAmountIsRefused() throws IOException {
        String node = """
                apiVersion: v1
                kind: Node
                metadata:
                  name: a
                  uid: u
                status:
                  allocatable:
                    memory: 16384Mi
                  nodeInfo:
                    architecture: amd64""";
        String cut = node.substring(0, node.indexOf("84Mi"));
        write("a.yaml", cut);

        assertThat(failure(importer, Source.of(folder))).contains("a.yaml: Node a:", "looks cut off");
        assertThat(failure(importer, piped(node + """

                ---
                kind: Pod
                metadata: {name: p, uid: v}
                spec:
                  containers:
                  - resources:
                      requests:
                        cpu: 50"""))).contains("Pod p:", "looks cut off");
        for (String whole : new String[] {node, cut + "84Mi\n", cut.replace("  uid: u\n", "") + "84Mi"}) {
            assertThat(Imported.of(importer, piped(whole)).steps()).contains("memory: 16Gi");
        }
    }

    @Test
    void keywordsCountInAnyCase() {
        String cluster = """
                - kind: Node
                  metadata: {name: a}
                  spec: {taints: [{key: k, effect: NoExecute}, {key: soft, effect: PreferNoSchedule}]}
                  status: {allocatable: {cpu: 4, pods: 9}, conditions: [{type: Ready, status: "False"}]}
                - {kind: Pod, metadata: {name: done}, spec: {nodeName: a}, status: {phase: Succeeded}}
                - kind: Pod
                  metadata: {name: web}
                  spec:
                    nodeName: a
                    tolerations: [{operator: Exists, effect: NoExecute}]
                    initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1}}}]
                    containers: [{resources: {requests: {cpu: 1}}}]
                """;
        String lower = Pattern.compile(": [A-Z]\\w+")
                .matcher(cluster)
                .replaceAll(word -> word.group().toLowerCase(Locale.ROOT));

        assertThat(Imported.of(importer, piped(lower)).steps())
                .isEqualTo(Imported.of(importer, piped(cluster)).steps())
                .contains("mode: cordon", "demand: {cpu: 2,", "tolerates/k:NoExecute")
                .doesNotContain("done", "soft");
        assertThat(failure(importer, piped(cluster.replace("PreferNo", "Prefer No"))))
                .contains("Node a: a taint has the effect \"Prefer NoSchedule\"");
    }

    @Test
    void aBundleGivesItsObjectsOnceAndSaysWhatItSkips() throws IOException {
        write("cluster-resources/nodes.json", "[" + NODE + "]");
        write("cluster-resources/pods/n.json", PODS.replace("\"9\"", "\"8\"").replace("\"a\"", "\"\""));
        write("cluster-resources/pods/empty.json", "[]");
        write("cluster-resources/pods-errors.json", "{\"secret\": \"forbidden\"}");
        write("cluster-resources/nodes-errors.json", "null");
        write("cluster-resources/events/n.json", "[{\"involvedObject\": {\"kind\": \"Pod\", ");
        write(
                "custom-resources/nodes.longhorn.io/n.yaml",
                "{apiVersion: longhorn.io/v1, kind: Node, metadata: {name: x}}");
        write("namespaces/n/core/PODS.YAML", PODS);
        write("namespaces/n/pods/web/web/logs/current.log", "{");
        write("manifests/etcd.yaml", "{kind: Pod, metadata: {name: etcd}}");
        write("version.json", "{\"major\": 1}");
        Files.createSymbolicLink(folder.resolve("namespaces/loop"), folder);
        Files.createSymbolicLink(folder.resolve("again.json"), folder.resolve("cluster-resources/nodes.json"));
        Files.createSymbolicLink(folder.resolve("gone.log"), folder.resolve("nothing"));

        Imported imported = Imported.of(importer, Source.of(folder));

        assertThat(imported.steps()).isEqualTo(plain);
        assertThat(imported.warnings())
                .hasLineCount(5)
                .contains(
                        "events/n.json: it cannot be read",
                        "pods-errors.json: the bundle's collector reported errors",
                        "skipped 3 files",
                        "Node of longhorn.io/v1: what is neither",
                        "etcd.yaml: a manifest");
    }

    @Test
    void aBrokenFileOfNodesOrPodsIsNeverPassedOver() throws IOException {
        write("nodes.json", NODES);
        write("n/pods.yaml", "error: You must be logged in to the server");
        assertThat(Imported.of(importer, Source.of(folder)).warnings())
                .contains("n/pods.yaml: it is empty or holds something else");

        write("other.json", PODS.substring(0, 80));
        assertThat(failure(importer, Source.of(folder))).contains("other.json: line 1: not valid JSON");

        write("a/pods/n.json", "[{");
        assertThat(failure(importer, Source.of(folder))).contains("pods/n.json: line 1", "move it out of the folder");
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private static Source bytes(byte[] bytes) {
        return Source.of("dump", new ByteArrayInputStream(bytes));
    }

    private static String list(String kind, String item) {
        return "{\"kind\": \"" + kind + "List\", \"apiVersion\": \"v1\", \"items\": [" + item + "]}";
    }
}
